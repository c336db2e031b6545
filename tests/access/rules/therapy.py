from tests.access.cast import THERAPIST, THERAPISTS

RULES = {"therapy:caseload": THERAPISTS, "therapy:patient": THERAPIST}
