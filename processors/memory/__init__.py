"""Blocks in Markdown, and the memory files that hold them."""
