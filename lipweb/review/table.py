"""The CSV of a patient's trials."""

from collections.abc import Iterator
from typing import Any

from django.utils import timezone

from lipweb.caseload.models import Patient
from lipweb.practice.models import Trial

COLUMNS = {
    "session": "session_id",
    "day": "session__day",
    "language": "session__language",
    "exercise": "session__exercise",
    "probe": "session__probe",
    "feedback": "feedback_level",
    "target_set": "session__target_set",
    "trial": "number",
    "vowel": "ipa",
    "group": "group",
    "measured_outcome": "outcome",
    "therapist_outcome": "ruling",
    "a": "a",
    "b": "b",
    "distance_radii": "distance",
    "distance_widths": "gap",
    "group_made": "made",
    "duration_s": "duration_s",
    "measured_share": "measured_share",
    "method_version": "method_version",
}
TARGET_PARTS = ("a", "b", "a_radius", "b_radius", "axes")
HEADER = ["time", *COLUMNS, *(f"target_{part}" for part in TARGET_PARTS), "resting_width", "synthetic"]
DECIMALS = 4


def rows(patient: Patient) -> Iterator[list[Any]]:
    """`time` is in the reader's zone, with its offset. `day` is the patient's own."""
    trials = Trial.objects.filter(session__user_id=patient.pk).order_by("ended_at", "pk")
    zone, is_synthetic = timezone.get_current_timezone(), patient.is_synthetic
    for ended_at, target, calibration, *cells in trials.values_list(
        "ended_at", "target", "calibration", *COLUMNS.values()
    ).iterator():
        cells += [*map(target.get, TARGET_PARTS), calibration.get("resting_width"), is_synthetic]
        rounded = (round(cell, DECIMALS) if isinstance(cell, float) else cell for cell in cells)
        yield [ended_at.astimezone(zone).isoformat(timespec="seconds"), *rounded]
