"""The files that are derived from the items: long-term memory and progress."""
