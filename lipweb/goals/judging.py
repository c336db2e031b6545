"""Brings a goal's status up to date from the trials. It is worked out afresh each time, so an overruling counts."""

from bisect import bisect_right
from collections import defaultdict
from datetime import date, datetime
from typing import Any

from django.db.models import Q

from analysis.coaching import mastery
from analysis.coaching.exercises import Exercise
from analysis.coaching.feedback import Level
from lipweb.caseload.models import Patient
from lipweb.goals.models import Goal
from lipweb.practice.models import Probe, Trial
from lipweb.practice.progress import ruled_counts


def after_trial(trial: Trial, **others: Any) -> None:
    session = trial.session
    goals = Goal.objects.filter(patient_id=session.user_id, ipa=trial.ipa, level=session.feedback_level)
    for goal in goals.filter(dropped_at=None):
        refresh(goal)


def after_target_change(patient: Patient, **others: Any) -> None:
    for goal in patient.goals.filter(dropped_at=None):
        refresh(goal)


def refresh(goal: Goal) -> None:
    versions = list(goal.patient.target_versions.filter(ipa=goal.ipa))
    changes = sorted(row.made_at for row in (*versions, *goal.patient.resting_widths.all()))
    version_times = [version.made_at for version in versions]

    def is_confirmed(moment: datetime) -> bool:
        place = bisect_right(version_times, moment)
        return place > 0 and versions[place - 1].confirmed_at is not None

    days: dict[tuple[date, int], list[mastery.Tally]] = defaultdict(list)
    baselines = []
    for row in _sessions(goal):
        started_at = row["session__started_at"]
        tally = mastery.Tally(row["session__day"], row["hits"], row["scored"], bisect_right(changes, started_at))
        if row["session__probe"] == Probe.BASELINE:
            baselines.append(tally)
        elif is_confirmed(started_at):
            days[tally.day, tally.pin].append(tally)
    # A day's sessions count as one, or three goes in ten minutes would meet a goal.
    tallies = [pooled for day in days.values() if (pooled := _pooled(day))]
    goal.restarted_at = changes[-1] if changes and changes[-1] > goal.made_at else None
    baseline = None if goal.restarted_at else _pooled(baselines)
    goal.run, goal.met_on, goal.latest_share, goal.trend = mastery.judge(
        goal.criterion, tallies, len(changes), baseline
    )
    goal.is_confirmed = bool(versions and versions[-1].confirmed_at)
    goal.save(update_fields=["run", "met_on", "latest_share", "trend", "is_confirmed", "restarted_at"])


def _sessions(goal: Goal) -> Any:
    """Assigned sessions at the goal's cue level since it was set, and for a goal on probes the baselines too."""
    wanted = Q(session__started_at__gte=goal.made_at, session__feedback_level=goal.level)
    if goal.level == Level.NONE:
        wanted |= Q(session__probe=Probe.BASELINE)
    trials = Trial.objects.filter(
        wanted, session__user_id=goal.patient_id, session__exercise=Exercise.ASSIGNED, ipa=goal.ipa
    )
    by_session = trials.values("session_id", "session__started_at", "session__day", "session__probe")
    return by_session.annotate(**ruled_counts()).order_by("session__started_at")


def _pooled(tallies: list[mastery.Tally]) -> mastery.Tally | None:
    scored = sum(tally.scored for tally in tallies)
    return tallies[-1]._replace(hits=sum(tally.hits for tally in tallies), scored=scored) if scored else None
