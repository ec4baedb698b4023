"""Tell a person's words, and who said them, from what machines added."""
