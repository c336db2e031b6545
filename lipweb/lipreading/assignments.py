"""Drills that a therapist has assigned, as part of a patient's day."""

from datetime import date, timedelta

from django.db.models import Count, F
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import ngettext

from lipweb.accounts.days import local_date
from lipweb.caseload.models import Patient
from lipweb.caseload.today import Task
from lipweb.lipreading.models import Assignment, Run
from lipweb.lipreading.sources import sources


def days_done(assignment: Assignment, today: date) -> set[date]:
    """The days since Monday, where the patient is, on which they answered all of its questions."""
    recent = assignment.runs.filter(ended_at__gte=timezone.now() - timedelta(days=8))
    whole = recent.annotate(answered=Count("questions")).filter(answered=F("length"))
    days = {local_date(assignment.patient.user, moment) for moment in whole.values_list("ended_at", flat=True)}
    return {day for day in days if day >= today - timedelta(days=today.weekday())}


def todays_work(patient: Patient, today: date) -> list[Task]:
    tasks = []
    for assignment in patient.lipreading_assignments.filter(ended_at=None, source__in=sources()):
        done = days_done(assignment, today)
        if today in done or len(done) < assignment.days_per_week:
            url = reverse("lipreading:start_assigned", args=[assignment.pk])
            detail = ngettext("%d question", "%d questions", assignment.length) % assignment.length
            tasks.append(Task(str(assignment), url, detail, assignment.message, done=today in done, post=True))
    return tasks


def start(assignment: Assignment) -> Run:
    """Goes on with a run that was left unfinished."""
    fields = {"user": assignment.patient.user, "show": assignment.show, "length": assignment.length}
    return assignment.runs.filter(ended_at=None).first() or assignment.runs.create(**assignment.setup, **fields)
