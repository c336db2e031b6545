from tests.access.cast import THERAPIST

RULES = {f"caseload:{name}": THERAPIST for name in ("manage", "share", "unshare", "discharge", "password")}


def arguments(cast):
    return {"care_id": cast.patient.team.get().pk}
