"""Who tries each route. A rule is the set of those who get in."""

from dataclasses import dataclass
from typing import Any

NOBODY = frozenset()
VISITOR = frozenset({"visitor"})  # not logged in
PATIENT = frozenset({"patient"})
THERAPIST = frozenset({"therapist"})  # the patient's own
ADMIN = frozenset({"admin"})
LEARNERS = PATIENT | {"another patient"}
THERAPISTS = THERAPIST | {"another therapist"}
LOGGED_IN = LEARNERS | THERAPISTS | ADMIN
ANYONE = LOGGED_IN | VISITOR


@dataclass
class Cast:
    """What a rules file's `arguments(cast)` builds on. Everyone has consented to the camera."""

    patient: Any  # a Patient, whose account is `.user`
    therapist: Any
    admin: Any
    request: Any  # pytest's, for `getfixturevalue`
