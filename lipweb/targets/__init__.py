"""A patient's own targets and resting width, and the therapist's model of each vowel."""
