from tests.access.cast import PATIENT, THERAPIST
from tests.access.rules.review import arguments  # noqa: F401

RULES = {
    **{f"assignments:{name}": THERAPIST for name in ("index", "add_practice", "add_probe", "edit", "end")},
    "assignments:start": PATIENT,
}
