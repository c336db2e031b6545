"""Today's work on a patient's home page. An app adds to it by naming a function in `todays_work` on its AppConfig."""

from dataclasses import dataclass
from typing import Any

from django.apps import apps
from django.utils.module_loading import import_string

from lipweb.accounts.access import UserRequest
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
    return {"patient": patient, "tasks": tasks(patient)}
