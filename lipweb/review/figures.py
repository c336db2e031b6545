"""The numbers behind a patient's charts. They count therapists' rulings, and keep probes apart from practice."""

from collections import defaultdict
from dataclasses import asdict, dataclass, field
from datetime import date, timedelta
from statistics import fmean
from typing import Any

from django.db.models import Avg, Count, QuerySet, Sum
from django.utils.translation import gettext as _

from analysis.coaching.retest import retest_range
from analysis.coaching.trials import Outcome
from analysis.evaluating.shares import wilson
from analysis.phonetics.vowels import Target, vowel_set
from lipweb.accounts.days import local_date, week_start
from lipweb.caseload.models import Patient
from lipweb.practice import wording
from lipweb.practice.models import Probe, Session, Trial
from lipweb.practice.progress import ruled_as, ruled_counts
from lipweb.practice.target_sets import OWN, TargetSet, starter
from lipweb.targets import versions

SHAPES_SHOWN = 20  # of then, and of now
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


def sessions_of(patient: Patient) -> QuerySet[Session]:
    return Session.objects.filter(user_id=patient.pk, trial_count__gt=0)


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
    return [history for history in found.values() if history.days]


def _probe_gaps(trials: QuerySet[Trial], own: TargetSet) -> dict[str, tuple[list[float], list[float]]]:
    """Each day's mean distance, for baselines and for later probes.

    All are measured to today's target, so that moving a target toward the patient never looks like progress.
    """
    days = defaultdict(list)
    probed = _held(trials).exclude(session__probe="").filter(ipa__in=own.vowels).order_by("session__day")
    for ipa, day, probe, a, b in probed.values_list("ipa", "session__day", "session__probe", "a", "b"):
        days[ipa, day, probe != Probe.BASELINE].append(own.groups[own.vowels[ipa]].gap(a, b))
    gaps: dict[str, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
    for (ipa, _day, is_later), values in days.items():
        gaps[ipa][is_later].append(fmean(values))
    return gaps


def _held(trials: QuerySet[Trial]) -> QuerySet[Any]:
    return trials.filter(a__isnull=False).exclude(ruled_as(Outcome.UNMEASURED))


def time_charts(patient: Patient, history: VowelHistory) -> dict[str, Any]:
    """What the charts of accuracy and distance need."""
    days = [{**day, "interval": Rate.of([day]).interval} for day in history.days]
    goal = patient.goals.filter(ipa=history.ipa, dropped_at=None).last()
    changes = [day for day in target_changes(patient, history.ipa) if day >= history.days[0]["day"]]
    return {"days": days, "retest": history.retest, "changes": changes, "goal": goal and goal.percent / 100}


def target_changes(patient: Patient, ipa: str) -> list[date]:
    """Days on which the vowel's target, or the pinned resting width that scales it, became another."""
    base = starter(patient.language)
    last: Target | None = base.groups.get(base.vowels.get(ipa, ""))
    moments = list(patient.resting_widths.values_list("made_at", flat=True)[1:])
    for version in patient.target_versions.filter(ipa=ipa):
        if version.target != last:
            moments.append(version.made_at)
        last = version.target
    return sorted({local_date(patient.user, moment) for moment in moments})


def shape_charts(patient: Patient, history: VowelHistory) -> dict[str, Any]:
    """The first and the latest held shapes, and what was made instead. From probes, once there are two days of them."""
    on_probes = sum(bool(day["probe"]) for day in history.days) > 1
    trials, own = charted_trials(patient).filter(ipa=history.ipa), versions.current(patient)
    held = _held(trials.exclude(session__probe="") if on_probes else trials.filter(session__probe=""))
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


def weeks(patient: Patient, first: date, last: date) -> list[dict[str, Any]]:
    """Every week of the period, empty ones too, with all of the patient's sessions."""
    mondays = (week_start(first) + timedelta(weeks=n) for n in range((last - week_start(first)).days // 7 + 1))
    found: dict[date, Any] = {day: {"week": day, "days": 0, "trials": 0, "scored": 0, "seconds": 0} for day in mondays}
    by_day = sessions_of(patient).filter(day__range=(first, last)).values("day")
    for row in by_day.annotate(trials_n=Sum("trial_count"), scored=Sum("scored_count"), seconds=Sum("practised_s")):
        week = found[week_start(row["day"])]
        week["days"] += 1
        week["trials"] += row["trials_n"]
        week["scored"] += row["scored"]
        week["seconds"] += row["seconds"]
    return list(found.values())


def totals(by_week: list[dict[str, Any]]) -> dict[str, Any]:
    days, trials, scored, seconds = (sum(w[name] for w in by_week) for name in ("days", "trials", "scored", "seconds"))
    unmeasured = 1 - scored / trials if trials else None
    return {"days": days, "trials": trials, "minutes": round(seconds / 60), "unmeasured": unmeasured}
