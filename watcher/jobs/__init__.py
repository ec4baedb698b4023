"""The steps of a pass and the one-off commands, one to a file."""
