"""Goals, and their automatic status."""
