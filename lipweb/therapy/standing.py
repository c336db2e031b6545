"""How each patient is doing. It takes the same few queries for any caseload, and reads no trials."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext as _

from lipweb.accounts.days import local_date
from lipweb.assignments.models import Assignment
from lipweb.caseload.models import Patient
from lipweb.caseload.today import week_from
from lipweb.goals.models import TROUBLES, Goal, Status
from lipweb.practice.models import Session
from lipweb.privacy import consent
from lipweb.privacy.models import DeletionRequest
from lipweb.targets.models import FitCheck

WEEK_DAYS = 7
MOST_UNMEASURED_SHARE = 0.3
LEAST_TRIALS_TO_JUDGE = 10


@dataclass
class Standing:
    """`patient` carries the annotations of `_annotated`. `days` are those of its last seven that had practice."""

    patient: Any
    today: date
    days: dict[date, dict[str, Any]] = field(default_factory=dict)
    assignments: list[Assignment] = field(default_factory=list)
    goals: list[Goal] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)

    @property
    def week(self) -> list[tuple[date, bool]]:
        return week_from(self.today - timedelta(days=WEEK_DAYS - 1), self.days)

    @property
    def days_asked(self) -> int:
        return max((assignment.days_per_week for assignment in self.assignments), default=0)

    @property
    def minutes(self) -> int:
        return round(self.total("seconds") / 60)

    def total(self, name: str) -> float:
        return float(sum(day[name] for day in self.days.values()))


def standings(patients: QuerySet[Patient]) -> list[Standing]:
    """Those who need attention come first."""
    found = {patient.pk: Standing(patient, patient.today) for patient in _annotated(patients)}
    ids = patients.values("pk")
    for row in _recent_days(ids):
        standing = found.get(row["user_id"])
        if standing and (standing.today - row["day"]).days < WEEK_DAYS:
            standing.days[row["day"]] = row
    assignments, goals = defaultdict(list), defaultdict(list)
    for assignment in _running_assignments(ids):
        assignments[assignment.patient_id].append(assignment)
    for goal in Goal.objects.filter(patient__in=ids, dropped_at=None):
        goals[goal.patient_id].append(goal)
    for pk, standing in found.items():
        standing.assignments, standing.goals = assignments[pk], goals[pk]
        for goal in standing.goals:
            goal.patient = standing.patient
        standing.concerns = [] if standing.patient.is_discharged else list(_concerns(standing))
    return sorted(found.values(), key=lambda standing: not standing.concerns)


def _annotated(patients: QuerySet[Patient]) -> QuerySet[Any]:
    practised = Session.objects.filter(user_id=OuterRef("pk"), trial_count__gt=0).order_by("-day")
    return (
        patients.select_related("user")
        .annotate(
            last_day=Subquery(practised.values("day")[:1]),
            has_consent=Exists(consent.standing().filter(user_id=OuterRef("pk"))),
            asks_deletion=Exists(DeletionRequest.objects.filter(user_id=OuterRef("pk"))),
            fits=Subquery(FitCheck.objects.filter(patient=OuterRef("pk")).reverse().values("fits")[:1]),
        )
        .order_by(Lower("user__name"), "user__username")
    )


def _recent_days(ids: QuerySet[Any, Any]) -> QuerySet[Any, Any]:
    earliest = timezone.now().date() - timedelta(days=WEEK_DAYS)  # a day more, for those west of Greenwich
    recent = Session.objects.filter(user_id__in=ids, day__gte=earliest, trial_count__gt=0).values("user_id", "day")
    return recent.annotate(tried=Sum("trial_count"), scored=Sum("scored_count"), seconds=Sum("practised_s"))


def _running_assignments(ids: QuerySet[Any, Any]) -> list[Assignment]:
    running = Assignment.objects.filter(patient__in=ids, ended_at=None)
    done = Count("sessions__session__day", filter=Q(sessions__session__is_complete=True), distinct=True)
    limited = running.exclude(days_in_all=None).annotate(done=done).filter(done__lt=F("days_in_all"))
    return [*running.filter(days_in_all=None), *limited]


def _concerns(standing: Standing) -> Iterator[str]:
    patient = standing.patient
    if patient.asks_deletion:
        yield _("Asks for deletion")
    if not patient.has_consent:
        yield _("No camera consent")
    if patient.fits is False:
        yield _("Contour does not fit")
    if not standing.assignments:
        yield _("No vowels assigned")
    elif _has_had_a_week(standing) and 2 * len(standing.days) < standing.days_asked:
        counts = {"done": len(standing.days), "asked": standing.days_asked}
        yield _("Practised %(done)d of %(asked)d days") % counts if standing.days else _("No practice for a week")
    tried = standing.total("tried")
    if tried >= LEAST_TRIALS_TO_JUDGE and 1 - standing.total("scored") / tried > MOST_UNMEASURED_SHARE:
        yield _("Many trials not measurable")
    for goal in standing.goals:
        status: Status = goal.status
        if status in TROUBLES:
            yield _("Goal for /%(ipa)s/: %(status)s") % {"ipa": goal.ipa, "status": status.label.lower()}


def _has_had_a_week(standing: Standing) -> bool:
    since = local_date(standing.patient.user, min(assignment.made_at for assignment in standing.assignments))
    return (standing.today - since).days >= WEEK_DAYS
