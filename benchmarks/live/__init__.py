"""Benchmarks of the practice socket. Run each as `python -m benchmarks.live.NAME`."""
