"""One speaker over time."""
