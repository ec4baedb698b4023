"""Look after old transcripts."""
