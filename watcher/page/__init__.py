"""One self-contained HTML page of what is remembered."""
