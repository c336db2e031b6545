"""Every page, job and command, on small and on large input."""
