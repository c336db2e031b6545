from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from lipweb.accounts.access import UserRequest
from lipweb.assignments import work
from lipweb.caseload.access import get_patient
from lipweb.caseload.models import Patient
from lipweb.core.forms import posted
from lipweb.goals import judging
from lipweb.goals.forms import DueForm, GoalForm
from lipweb.goals.models import Goal
from lipweb.practice.models import Probe


def index(request: UserRequest, patient_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    form = GoalForm(posted(request), patient, request.user)
    if form.is_valid():
        form.set_goal()
        messages.success(request, _("The goal is set."))
        return redirect("goals:index", patient.pk)
    goals = sorted(patient.goals.all(), key=lambda goal: not goal.is_open)
    context = {"patient": patient, "form": form, "goals": goals, "starved": _starved(patient, goals)}
    return render(request, "goals/index.html", context)


def edit(request: UserRequest, patient_id: int, goal_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    goal = get_object_or_404(patient.goals, pk=goal_id, dropped_at=None, met_on=None)
    if "drop" in request.POST:
        patient.goals.filter(pk=goal.pk).update(dropped_at=timezone.now())
        return redirect("goals:index", patient.pk)
    form = DueForm(posted(request), instance=goal)
    if form.is_valid():
        judging.refresh(form.save())
        return redirect("goals:index", patient.pk)
    return render(request, "goals/edit.html", {"patient": patient, "goal": goal, "form": form})


def _starved(patient: Patient, goals: list[Goal]) -> list[Goal]:
    """Open goals that no assignment gives enough trials at their cue level, so that they can never be met."""
    found = work.progress_of(patient.assignments.exclude(probe=Probe.BASELINE), patient.today)
    running = [one.assignment for one in found if not one.is_finished]
    return [
        goal
        for goal in goals
        if goal.is_open
        and not any(one.level == goal.level and one.trials_of(goal.ipa) >= goal.least_trials for one in running)
    ]
