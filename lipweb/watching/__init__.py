"""The therapist's end of live watching. The learner's is `lipweb.practice.sharing`."""
