"""Our blocks in other people's Markdown files."""
