"""The work that spans the features: the pass, flush, forget, undo and upkeep."""
