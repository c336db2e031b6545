"""A corpus's measurements as files for other programs."""
