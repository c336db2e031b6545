"""Live vowel practice: the socket, saved sessions and trials, and the pages around them."""
