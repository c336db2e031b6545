"""Where on the A-B plane a patient's attempts at one vowel fell."""

from collections import defaultdict
from dataclasses import asdict
from typing import Any

from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from analysis.coaching.trials import Outcome
from lipweb.caseload.models import Patient
from lipweb.practice import wording
from lipweb.practice.models import Trial
from lipweb.practice.progress import ruled_as
from lipweb.practice.target_sets import TargetSet
from lipweb.review.figures import VowelHistory, charted_trials, held_shapes
from lipweb.targets import versions

SHAPES_SHOWN = 20  # of then, and of now


def shape_charts(patient: Patient, history: VowelHistory) -> dict[str, Any]:
    """The first and the latest held shapes, and what was made instead. From probes, once there are two days of them."""
    on_probes = sum(bool(day["probe"]) for day in history.days) > 1
    trials, own = charted_trials(patient).filter(ipa=history.ipa), versions.current(patient)
    held = held_shapes(trials.exclude(session__probe="") if on_probes else trials.filter(session__probe=""))
    shapes, shown = held.order_by("ended_at").values("a", "b", "target"), min(SHAPES_SHOWN, (held.count() + 1) // 2)
    then, now = list(shapes[:shown]), list(shapes.reverse()[:shown])
    return {
        "onProbes": on_probes,
        "then": then,
        "now": now,
        "target": asdict(own.groups[own.vowels[history.ipa]]),
        "instead": _made_instead(trials, own),
    }


def _made_instead(trials: QuerySet[Trial], own: TargetSet) -> list[dict[str, Any]]:
    counts: dict[str, dict[str, Any]] = defaultdict(lambda: {"practice": 0, "probe": 0})
    misses = trials.filter(ruled_as(Outcome.MISS)).values_list("made", "session__probe")
    for made, probe, tried, held in misses.annotate(tried=Count("pk"), held=Count("a")):
        vowels = " ".join(f"/{ipa}/" for ipa in own.members(made))
        name = f"{wording.group_name(made)} {vowels}" if made else _("Between the targets")
        for label, number in ((name, held), (_("No steady shape"), tried - held)):
            if number:
                counts[label]["probe" if probe else "practice"] += number
    rows = [{"name": name, **numbers} for name, numbers in counts.items()]
    return sorted(rows, key=lambda row: -row["practice"] - row["probe"])
