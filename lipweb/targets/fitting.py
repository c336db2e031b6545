"""The intake check: patient and therapist look at the tracked contour together, on the therapist's screen."""

from typing import Any

from channels.db import database_sync_to_async
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from analysis.coaching.coach import Coach
from analysis.coaching.exercises import Exercise, Plan, plan_exercise
from lipweb.accounts.access import UserRequest
from lipweb.accounts.models import User
from lipweb.caseload.access import get_patient, is_treating
from lipweb.caseload.models import Patient
from lipweb.core.forms import posted
from lipweb.practice import screen
from lipweb.practice.consumers import PracticeConsumer
from lipweb.privacy import consent
from lipweb.targets import versions
from lipweb.targets.forms import FitForm
from lipweb.targets.models import FitCheck


def check(request: UserRequest, patient_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    if not may_check(request.user, patient.pk):
        messages.error(request, _("The patient must be in care, and must consent to the camera in their own account."))
        return redirect("targets:index", patient.pk)
    form = FitForm(posted(request), instance=FitCheck(patient=patient, author=request.user))
    if form.is_valid():
        width = form.cleaned_data["resting_width"]
        if form.save().fits and width and not patient.resting_widths.exists():
            versions.pin_width(patient, width, request.user)
        return redirect("targets:index", patient.pk)
    data = screen.screen_data(patient.language, _mirror(patient), socket=f"/ws/patients/{patient.pk}/fit/")
    return render(request, "targets/fit.html", {"patient": patient, "form": form, "data": data})


def may_check(therapist: User, patient_id: int) -> bool:
    """It is the patient's face before the camera, so it is their consent that counts."""
    return is_treating(therapist, patient_id) and consent.current(User.objects.get(pk=patient_id)) is not None


def _mirror(patient: Patient) -> Plan:
    return plan_exercise(Exercise.FREE, versions.current(patient).regroup(patient.language))


class FitConsumer(PracticeConsumer):
    """The mirror with the patient's targets. It saves nothing."""

    async def take_up(self, route: dict[str, Any]) -> bool:
        patient = await Patient.objects.aget(pk=route["patient_id"])
        self.coach, self.trials = Coach(await database_sync_to_async(_mirror)(patient)), []
        return True
