"""Replace extractive notes that stood in for a model's."""
