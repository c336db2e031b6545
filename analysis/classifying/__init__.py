"""Vowels and visemes from lips: what is kept of each token, and the classifiers that learn from it."""
