"""Read a session's entries from files and databases."""
