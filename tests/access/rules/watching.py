from tests.access.cast import THERAPIST

RULES = {"watching:watch": THERAPIST, "ws/patients/<int:patient_id>/live/": THERAPIST}
