"""What items mean to each other: repeats, replacements, and which are current."""
