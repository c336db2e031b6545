"""The therapist's two daily pages: the whole caseload, and one patient at a glance."""
