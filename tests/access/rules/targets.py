from tests.access.cast import THERAPIST, THERAPISTS
from tests.access.rules.review import arguments  # noqa: F401

RULES = {
    **{f"targets:{name}": THERAPIST for name in ("index", "apply_set", "adopt", "pin_width", "fit")},
    "targets:model": THERAPISTS,
    "ws/patients/<int:patient_id>/fit/": THERAPIST,
}
