"""What is due today, and starting it."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain
from random import Random

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from analysis.coaching.exercises import Exercise, Plan, plan_series
from analysis.coaching.feedback import Level
from analysis.coaching.schedules import Order, schedule
from analysis.phonetics.vowels import vowel_set
from lipweb.accounts.days import week_start
from lipweb.assignments.models import AssignedSession, Assignment
from lipweb.caseload.models import Patient
from lipweb.caseload.today import Task
from lipweb.practice import sessions
from lipweb.practice.models import Session
from lipweb.practice.target_sets import OWN, TargetSet
from lipweb.targets import versions

BETWEEN_TRIALS_S = 3.5  # the rest, and getting into shape; only for the estimate shown to people


@dataclass(frozen=True)
class Progress:
    """An assignment with the days on which it was done to the end, seen from `today`. Weeks start on Monday."""

    assignment: Assignment
    days: set[date]
    today: date

    @property
    def this_week(self) -> int:
        return sum(day >= week_start(self.today) for day in self.days)

    @property
    def is_finished(self) -> bool:
        return bool(self.assignment.ended_at) or 0 < (self.assignment.days_in_all or 0) <= len(self.days)

    @property
    def is_due(self) -> bool:
        return not self.is_finished and self.today not in self.days and self.this_week < self.assignment.days_per_week

    @property
    def minutes(self) -> int:
        return max(1, round(self.assignment.trials * (self.assignment.hold_s + BETWEEN_TRIALS_S) / 60))


def progress_of(assignments: QuerySet[Assignment], today: date) -> list[Progress]:
    days = defaultdict(set)
    done = AssignedSession.objects.filter(assignment__in=assignments, session__is_complete=True)
    for assignment_id, day in done.values_list("assignment_id", "session__day"):
        days[assignment_id].add(day)
    return [Progress(assignment, days[assignment.pk], today) for assignment in assignments]


def todays_work(patient: Patient, today: date) -> list[Task]:
    found = progress_of(patient.assignments.filter(ended_at=None), today)
    shown = [one for one in found if one.is_due or today in one.days or not (one.is_finished or one.assignment.probe)]
    return [_task(one, patient.language) for one in shown]


def _task(progress: Progress, language: str) -> Task:
    assignment, examples = progress.assignment, {vowel.ipa: vowel.example for vowel in vowel_set(language).vowels}
    vowels = ", ".join(f"/{ipa}/ {examples[ipa]}" for ipa in dict.fromkeys(chain(*assignment.items)))
    figures = {"minutes": progress.minutes, "done": progress.this_week, "wanted": assignment.days_per_week}
    if assignment.probe:
        title, detail = _("Check: %s") % vowels, _("No mirror and no hints. About %(minutes)d min.")
    else:
        title, detail = _("Practise %s") % vowels, _("About %(minutes)d min. %(done)d of %(wanted)d days this week.")
    url = reverse("assignments:start", args=[assignment.pk]) if _may_start(progress) else ""
    return Task(title, url, detail % figures, assignment.message, done=not progress.is_due, post=bool(url))


def _may_start(progress: Progress) -> bool:
    """Extra practice is welcome. An extra probe would be a second go at the test."""
    return progress.is_due or not (progress.assignment.probe or progress.is_finished)


def plan_for(assignment: Assignment, targets: TargetSet, chance: Random) -> Plan:
    order = schedule(assignment.items, assignment.repeats, Order(assignment.order), chance)
    plan = plan_series(targets.regroup(assignment.patient.language), order, Level(assignment.level), assignment.hold_s)
    return replace(plan, resting_width=targets.resting_width)


@transaction.atomic
def start(assignment: Assignment) -> Session | None:
    """Today's unfinished session, or a new one. None if there is nothing to start."""
    patient = assignment.patient
    if not _may_start(progress_of(patient.assignments.filter(pk=assignment.pk), patient.today)[0]):
        return None
    if session := Session.objects.filter(assigned__assignment=assignment, day=patient.today, ended_at=None).first():
        if session.trials.exists():
            return session
        session.delete()  # never begun, so it may as well have the latest targets
    plan = plan_for(assignment, versions.current(patient), Random())
    session = sessions.start(
        patient.user, patient.language, Exercise.ASSIGNED, plan, target_set=OWN, probe=assignment.probe
    )
    assignment.sessions.create(session=session)
    return session


def end(assignment: Assignment) -> None:
    assignment.ended_at = assignment.ended_at or timezone.now()
    assignment.save(update_fields=["ended_at"])
