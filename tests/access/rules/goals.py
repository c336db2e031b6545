from tests.access.cast import THERAPIST

RULES = {"goals:index": THERAPIST, "goals:edit": THERAPIST}


def arguments(cast):
    return {"goal_id": cast.patient.goals.create(ipa="u", due_on=cast.patient.today).pk}
