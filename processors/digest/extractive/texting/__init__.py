"""People who text send one thought in pieces, and put a slip right in the next message."""
