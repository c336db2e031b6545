"""The lip switch: its page, its socket and each user's phrase board."""
