"""Terms, dates and ranking for finding earlier talk."""
