"""Training and comparing classifiers on a corpus, labelling with them, and publishing practice targets."""
