"""A synthetic caseload, for trying the therapist's and the learner's pages on a new installation."""
