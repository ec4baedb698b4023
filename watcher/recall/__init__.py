"""Find earlier talk."""
