"""A corpus, and each of its recordings, in plots."""
