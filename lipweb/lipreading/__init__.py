"""Lipreading drills and experiments, and the corpora released for them."""
