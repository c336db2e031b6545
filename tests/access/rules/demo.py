from lipweb.accounts.models import User
from lipweb.demo import caseload
from tests.access.cast import ADMIN

RULES = {"demo:load": ADMIN, "demo:remove": ADMIN, "demo:enter": ADMIN}


def arguments(cast):
    cast.request.getfixturevalue("monkeypatch").setattr(caseload, "STORIES", ())  # the patients take seconds to make
    User.objects.create_user(caseload.ENTRANCES["therapist"], role="therapist")
    return {"role": "therapist"}
