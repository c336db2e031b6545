from tests.access.cast import THERAPIST
from tests.therapy import history

RULES = {f"review:{name}": THERAPIST for name in ("charts", "sessions", "session", "replay", "overrule", "csv")}


def arguments(cast):
    assignment = history.assign(cast.patient)
    session = history.do(assignment, [history.ROUND])
    return {"assignment_id": assignment.pk, "session_id": session.pk, "trial_id": session.trials.get().pk}
