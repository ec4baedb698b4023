"""Find the items worth keeping in a run of turns."""
