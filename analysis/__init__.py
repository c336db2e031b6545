"""Lip measurement, coaching and evaluation on plain arrays and records. Nothing here imports Django."""
