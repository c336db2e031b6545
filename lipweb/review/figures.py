"""Each vowel's accuracy and distance over time. They count therapists' rulings, and keep probes apart from practice."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from statistics import fmean
from typing import Any

from django.db.models import Avg, QuerySet
from django.utils.translation import gettext as _

from analysis.coaching.feedback import Level
from analysis.coaching.retest import retest_range
from analysis.coaching.trials import Outcome
from analysis.evaluating.shares import wilson
from analysis.phonetics.vowels import vowel_set
from lipweb.accounts.days import local_date
from lipweb.caseload.models import Patient
from lipweb.practice.models import Probe, Trial
from lipweb.practice.progress import ruled_as, ruled_counts
from lipweb.practice.target_sets import OWN, TargetSet

RECENT_PRACTICE_DAYS = 3


@dataclass(frozen=True)
class Rate:
    hits: int
    scored: int

    @property
    def share(self) -> float | None:
        return self.hits / self.scored if self.scored else None

    @property
    def interval(self) -> list[float]:
        return wilson(self.hits / self.scored, self.scored) if self.scored else []

    @classmethod
    def of(cls, days: list[dict[str, Any]]) -> "Rate":
        return cls(sum(day["hits"] for day in days), sum(day["scored"] for day in days))


@dataclass
class VowelHistory:
    """`days` has a row for each day and kind: practice, or a kind of probe."""

    ipa: str
    example: str
    days: list[dict[str, Any]] = field(default_factory=list)
    changes: list[date] = field(default_factory=list)  # of its target, since its first trial
    retest: tuple[float, float] | None = None  # of the mean distance to today's target
    probe_gap: float | None = None  # the latest probe's, to the same

    @property
    def baseline(self) -> Rate:
        return Rate.of([day for day in self.days if day["probe"] == Probe.BASELINE])

    @property
    def latest_probe(self) -> Rate:
        return Rate.of([day for day in self.days if day["probe"] not in ("", Probe.BASELINE)][-1:])

    @property
    def practice(self) -> Rate:
        return Rate.of([day for day in self.days if not day["probe"]][-RECENT_PRACTICE_DAYS:])

    @property
    def change(self) -> str:
        """How the latest probe compares with the patient's own variation at baseline; "" if that is unknown."""
        if self.retest is None or self.probe_gap is None:
            return ""
        return "closer" if self.probe_gap < self.retest[0] else "further" if self.probe_gap > self.retest[1] else "same"

    @property
    def change_words(self) -> str:
        words = {"closer": _("Really closer"), "further": _("Further off"), "same": _("Within retest variation")}
        return words.get(self.change, _("Needs two baseline days") if self.retest is None else _("Needs a later probe"))


def charted_trials(patient: Patient, until: date = date.max) -> QuerySet[Trial]:
    """Those judged by the patient's own targets. Practice on other sets would not be comparable."""
    return Trial.objects.filter(
        session__user_id=patient.pk,
        session__language=patient.language,
        session__target_set=OWN,
        session__day__lte=until,
    )


def vowel_histories(patient: Patient, own: TargetSet, until: date = date.max) -> list[VowelHistory]:
    """For each vowel that has trials, in the language's order."""
    found = {vowel.ipa: VowelHistory(vowel.ipa, vowel.example) for vowel in vowel_set(patient.language).vowels}
    trials = charted_trials(patient, until)
    mean_gap = Avg("gap", filter=~ruled_as(Outcome.UNMEASURED))
    rows = trials.values_list("ipa", "session__day", "session__probe").annotate(**ruled_counts(), mean_gap=mean_gap)
    for ipa, day, probe, hits, scored, tried, gap in rows.order_by("session__day"):
        found[ipa].days.append({"day": day, "probe": probe, "hits": hits, "scored": scored, "tried": tried, "gap": gap})
    for ipa, (baselines, later) in _probe_gaps(trials, own).items():
        found[ipa].retest, found[ipa].probe_gap = retest_range(baselines), later[-1] if later else None
    histories, changes = [history for history in found.values() if history.days], _target_changes(patient)
    for history in histories:
        history.changes = sorted(day for day in changes[history.ipa] if history.days[0]["day"] <= day <= until)
    return histories


def _probe_gaps(trials: QuerySet[Trial], own: TargetSet) -> dict[str, tuple[list[float], list[float]]]:
    """Each day's mean distance, for baselines and for later probes.

    All are measured to today's target and width, so that moving a target toward the patient never looks like progress.
    """
    days: dict[str, dict[tuple[date, bool], list[float]]] = defaultdict(lambda: defaultdict(list))
    probed = held_shapes(trials).exclude(session__probe="").filter(ipa__in=own.vowels).order_by("session__day")
    columns = ("ipa", "session__day", "session__probe", "a", "b", "calibration__resting_width")
    for ipa, day, probe, a, b, width in probed.values_list(*columns):
        scale = width / (own.resting_width or width)
        days[ipa][day, probe == Probe.BASELINE].append(own.groups[own.vowels[ipa]].gap(a * scale, b * scale))
    return {ipa: _day_means(by_day) for ipa, by_day in days.items()}


def _day_means(days: dict[tuple[date, bool], list[float]]) -> tuple[list[float], list[float]]:
    """A probe that was broken off varies more than a whole one, and so is left out."""
    least = max((len(gaps) for (_day, is_baseline), gaps in days.items() if is_baseline), default=0) / 2
    means = [(is_baseline, fmean(gaps)) for (_day, is_baseline), gaps in days.items() if len(gaps) >= least]
    return [mean for is_baseline, mean in means if is_baseline], [
        mean for is_baseline, mean in means if not is_baseline
    ]


def held_shapes(trials: QuerySet[Trial]) -> QuerySet[Any]:
    return trials.filter(a__isnull=False).exclude(ruled_as(Outcome.UNMEASURED))


def time_charts(patient: Patient, history: VowelHistory) -> dict[str, Any]:
    """What the charts of accuracy and distance need."""
    days = [{**day, "interval": Rate.of([day]).interval} for day in history.days]
    goals = {
        "probes" if goal.level == Level.NONE else "practice": goal.percent / 100
        for goal in patient.goals.filter(ipa=history.ipa, dropped_at=None)
    }
    return {"days": days, "retest": history.retest, "changes": history.changes, "goals": goals}


def _target_changes(patient: Patient) -> dict[str, set[date]]:
    """By vowel, the days on which its target, or the pinned resting width that scales it, became another."""
    last = {vowel.ipa: vowel.target for vowel in vowel_set(patient.language).vowels}
    repinned = [local_date(patient.user, width.made_at) for width in patient.resting_widths.all()[1:]]
    changes = {ipa: set(repinned) for ipa in last}
    for version in patient.target_versions.all():
        if version.target != last[version.ipa]:
            changes[version.ipa].add(local_date(patient.user, version.made_at))
        last[version.ipa] = version.target
    return changes
