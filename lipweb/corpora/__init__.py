"""A lab's recordings and labels, from upload to corrected tracks. See docs/corpora.md."""
