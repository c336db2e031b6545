from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from analysis.coaching.feedback import Level
from analysis.coaching.schedules import Order
from lipweb.accounts.access import UserRequest
from lipweb.assignments import work
from lipweb.assignments.forms import AssignmentForm
from lipweb.assignments.models import Assignment
from lipweb.caseload.access import get_patient
from lipweb.caseload.models import Patient
from lipweb.core.forms import posted
from lipweb.practice.models import Probe

BASELINE_DAYS = 3  # the fewest that give a useful range of retest variation


def index(request: UserRequest, patient_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    found = work.progress_of(patient.assignments.all(), patient.today)
    current, past = ([one for one in found if one.is_finished == finished] for finished in (False, True))
    return render(request, "assignments/index.html", {"patient": patient, "current": current, "past": past})


def add_practice(request: UserRequest, patient_id: int) -> HttpResponse:
    return _edit(request, Assignment(patient=get_patient(request, patient_id), author=request.user))


def add_probe(request: UserRequest, patient_id: int) -> HttpResponse:
    probe = _usual_probe(get_patient(request, patient_id))
    probe.author = request.user
    return _edit(request, probe)


def edit(request: UserRequest, patient_id: int, assignment_id: int) -> HttpResponse:
    return _edit(request, get_object_or_404(get_patient(request, patient_id).assignments, pk=assignment_id))


@require_POST
def end(request: UserRequest, patient_id: int, assignment_id: int) -> HttpResponse:
    work.end(get_object_or_404(get_patient(request, patient_id).assignments, pk=assignment_id))
    return redirect("assignments:index", patient_id)


@require_POST
def start(request: UserRequest, assignment_id: int) -> HttpResponse:
    own = Assignment.objects.filter(patient_id=request.user.pk, patient__discharged_at=None)
    return redirect(work.start(get_object_or_404(own, pk=assignment_id)) or "core:home")


def _edit(request: UserRequest, assignment: Assignment) -> HttpResponse:
    form = AssignmentForm(posted(request), assignment)
    if form.is_valid():
        form.save()
        messages.success(request, _("It is on the patient's home page."))
        return redirect("assignments:index", assignment.patient_id)
    context = {"patient": assignment.patient, "form": form, "seconds_between": work.BETWEEN_TRIALS_S}
    return render(request, "assignments/edit.html", context)


def _usual_probe(patient: Patient) -> Assignment:
    """A baseline first. After that a weekly progress probe just like the last, so that the two can be compared."""
    probe = Assignment(patient=patient, level=Level.NONE, order=Order.RANDOM)
    if last := patient.assignments.exclude(probe="").order_by("pk").last():
        probe.probe, probe.days_per_week = Probe.PROGRESS, 1
        probe.items, probe.repeats, probe.hold_s = last.items, last.repeats, last.hold_s
    else:
        probe.probe, probe.days_per_week, probe.days_in_all = Probe.BASELINE, BASELINE_DAYS, BASELINE_DAYS
    return probe
