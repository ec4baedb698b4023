"""Embeddings, with `recall.semantic`. Only `encoder` and `vectors` import the extra's libraries, and late."""
