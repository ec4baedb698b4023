"""Which sessions there are, where they are kept, and whose they are."""
