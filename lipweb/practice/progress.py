"""Figures for the summary and progress pages. The database does the counting, so a long history stays quick."""

from typing import Any

from django.db.models import Count, Q, QuerySet
from django.db.models.functions import TruncDate

from analysis.coaching.trials import Outcome
from analysis.phonetics.vowels import VowelSet
from lipweb.practice.models import Trial

SHAPES_SHOWN = 150  # more points than this hide one another


def counts(prefix: str = "") -> dict[str, Count]:
    """Aggregates over trials, reached through `prefix`. Trials that could not be measured are not `scored`."""
    outcome = f"{prefix}outcome"
    return {
        "hits": Count(outcome, filter=Q(**{outcome: Outcome.HIT})),
        "misses": Count(outcome, filter=Q(**{outcome: Outcome.MISS})),
        "unmeasured": Count(outcome, filter=Q(**{outcome: Outcome.UNMEASURED})),
        "scored": Count(outcome, filter=~Q(**{outcome: Outcome.UNMEASURED})),
    }


def ruled_as(outcome: Outcome) -> Q:
    return Q(ruling=outcome) | Q(ruling="", outcome=outcome)


def ruled_counts() -> dict[str, Count]:
    """As `counts`, but with a therapist's ruling in place of the measured outcome where there is one."""
    return {
        "hits": Count("pk", filter=ruled_as(Outcome.HIT)),
        "scored": Count("pk", filter=~ruled_as(Outcome.UNMEASURED)),
        "tried": Count("pk"),
    }


def by_vowel(trials: QuerySet[Trial], vowels: VowelSet) -> list[dict[str, Any]]:
    """In the set's own order."""
    rows = {row["ipa"]: row for row in trials.values("ipa").annotate(**counts())}
    return [{**rows[vowel.ipa], "example": vowel.example} for vowel in vowels.vowels if vowel.ipa in rows]


def by_day(trials: QuerySet[Trial]) -> list[dict[str, Any]]:
    """Days are those of the active time zone."""
    return [dict(row) for row in trials.values(day=TruncDate("ended_at")).annotate(**counts()).order_by("day")]


def plane(trials: QuerySet[Trial]) -> dict[str, Any]:
    """The latest held shapes, and the latest target of each practice group among them."""
    rows = list(trials.order_by("-ended_at").values("ipa", "group", "outcome", "a", "b", "target")[:SHAPES_SHOWN])
    groups: dict[str, Any] = {}
    for row in rows:
        group = groups.setdefault(row["group"], {"target": row["target"], "vowels": [], "shapes": []})
        if row["ipa"] not in group["vowels"]:
            group["vowels"].append(row["ipa"])
        if row["a"] is not None:
            group["shapes"].append({"ipa": row["ipa"], "a": row["a"], "b": row["b"], "outcome": row["outcome"]})
    return dict(sorted(groups.items()))
