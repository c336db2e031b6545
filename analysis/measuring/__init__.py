"""Landmarks and pixels in; A, B and lip state out. One module per method."""
