"""What a new episode is told of the earlier ones."""
