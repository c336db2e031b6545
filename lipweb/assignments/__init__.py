"""The practice and the probes that a therapist sets, and today's share of them."""
