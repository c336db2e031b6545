from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from lipweb.accounts.access import UserRequest
from lipweb.caseload.access import get_patient
from lipweb.core.forms import posted
from lipweb.privacy.models import Action
from lipweb.reports import drafting
from lipweb.reports.forms import NoteForm, PeriodForm
from lipweb.reports.models import Report


def index(request: UserRequest, patient_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    form = PeriodForm(posted(request), Report(patient=patient, author=request.user))
    if form.is_valid():
        drafting.draft(form.instance).save()
        return redirect("reports:edit", patient.pk, form.instance.pk)
    reports = patient.reports.defer("figures").select_related("author").reverse()
    return render(request, "reports/index.html", {"patient": patient, "form": form, "reports": reports})


def edit(request: UserRequest, patient_id: int, report_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    form = NoteForm(posted(request), instance=get_object_or_404(patient.reports, pk=report_id))
    if form.is_valid():
        form.instance.author = request.user  # it is printed over their name
        return redirect(form.save())
    return render(request, "reports/edit.html", {"patient": patient, "form": form})


def show(request: UserRequest, patient_id: int, report_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id, Action.EXPORTED)  # the server cannot know whether it is printed
    report = get_object_or_404(patient.reports, pk=report_id)
    return render(request, "reports/report.html", {"patient": patient, "report": report})


@require_POST
def delete(request: UserRequest, patient_id: int, report_id: int) -> HttpResponse:
    get_object_or_404(get_patient(request, patient_id).reports, pk=report_id).delete()
    return redirect("reports:index", patient_id)
