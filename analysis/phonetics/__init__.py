"""Vowel inventories, visemes and label alphabets."""
