"""Lipreading drills and Czap's intelligibility test: their items, clips, choices and scores."""
