from lipweb.privacy.models import DeletionRequest
from tests.access.cast import ADMIN, LEARNERS, LOGGED_IN, PATIENT, THERAPIST

RULES = {
    "privacy:index": LOGGED_IN,
    "privacy:consent": LOGGED_IN,
    "privacy:withdraw": LOGGED_IN,
    "privacy:remove_therapist": PATIENT,
    "privacy:download": LOGGED_IN,
    "privacy:ask_deletion": LEARNERS,
    "privacy:cancel_deletion": LOGGED_IN,
    "privacy:delete": THERAPIST | ADMIN,
}


def arguments(cast):
    return {"care_id": cast.patient.team.get().pk, "user_id": DeletionRequest.objects.create(user=cast.patient.user).pk}
