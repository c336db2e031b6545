"""Today's work on a patient's home page. An app adds to it by naming a function in `todays_work` on its AppConfig."""

from collections.abc import Container
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.apps import apps
from django.utils.module_loading import import_string

from lipweb.accounts.access import UserRequest
from lipweb.accounts.days import week_start
from lipweb.caseload.models import Patient


@dataclass(frozen=True)
class Task:
    """`message` is the therapist's. With `post`, the button posts to `url` instead of linking to it."""

    title: str
    url: str
    detail: str = ""
    message: str = ""
    done: bool = False
    post: bool = False


def tasks(patient: Patient) -> list[Task]:
    """What is still to do comes first."""
    sources = [import_string(path) for app in apps.get_app_configs() if (path := getattr(app, "todays_work", ""))]
    return sorted((task for source in sources for task in source(patient, patient.today)), key=lambda task: task.done)


def home_card(request: UserRequest) -> dict[str, Any]:
    patient = Patient.objects.filter(user=request.user, discharged_at=None).exclude(team=None).first()
    if patient is None:
        return {}
    days = set(patient.user.practice_sessions.filter(trial_count__gt=0).values_list("day", flat=True))
    return {"patient": patient, "tasks": tasks(patient), "streak": streak(days, patient.today)}


def streak(days: set[date], today: date) -> dict[str, Any]:
    """It counts weeks with any practice, so a day off costs nothing. Nor does a week that is not over yet."""
    mondays, monday = {week_start(day) for day in days}, week_start(today)
    latest, weeks = monday if monday in mondays else monday - timedelta(weeks=1), 0
    while latest - timedelta(weeks=weeks) in mondays:
        weeks += 1
    return {"weeks": weeks, "days": week_from(monday, days)}


def week_from(first: date, practised: Container[date]) -> list[tuple[date, bool]]:
    return [(day, day in practised) for day in (first + timedelta(days=offset) for offset in range(7))]
