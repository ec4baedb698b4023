"""What the gateways have in common: foreign JSON, foreign SQLite files, and running their commands."""
