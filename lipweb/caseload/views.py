"""A patient's details, team, password and discharge."""

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from lipweb.accounts.access import UserRequest
from lipweb.accounts.forms import ResetPasswordForm
from lipweb.accounts.models import Role
from lipweb.accounts.passwords import reset
from lipweb.caseload import team
from lipweb.caseload.access import get_patient
from lipweb.caseload.forms import ColleagueForm, DetailsForm
from lipweb.core.forms import posted
from lipweb.privacy import audit, consent
from lipweb.privacy.changes import access_changed


def manage(request: UserRequest, patient_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    form = DetailsForm(posted(request), patient)
    if form.is_valid():
        form.save()
        access_changed(patient.pk)
        messages.success(request, _("The details are saved."))
        return redirect("caseload:manage", patient.pk)
    context = {
        "patient": patient,
        "form": form,
        "colleague_form": ColleagueForm(None, patient),
        "team": patient.team.select_related("therapist"),
        "consent": consent.current(patient.user),
        "page": audit.log_page(patient.user, request.GET.get("page")),
    }
    return render(request, "caseload/manage.html", context)


@require_POST
@transaction.atomic
def share(request: UserRequest, patient_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    form = ColleagueForm(request.POST, patient)
    if not form.is_valid():
        messages.error(request, _("Choose a colleague from the list."))
        return redirect("caseload:manage", patient.pk)
    names = {"patient": patient, "colleague": form.cleaned_data["colleague"]}
    team.add(patient, names["colleague"], by=request.user)
    if "hand_over" in request.POST:
        team.remove(patient, request.user, by=request.user)
        messages.success(request, _("%(patient)s is handed over to %(colleague)s.") % names)
        return redirect("therapy:caseload")
    messages.success(request, _("%(colleague)s can now work with %(patient)s.") % names)
    return redirect("caseload:manage", patient.pk)


@require_POST
@transaction.atomic
def unshare(request: UserRequest, patient_id: int, care_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    care = get_object_or_404(patient.team, pk=care_id)
    if patient.team.count() == 1:
        messages.error(request, _("A patient needs a therapist. Hand them over, or discharge them."))
        return redirect("caseload:manage", patient.pk)
    team.remove(patient, care.therapist, by=request.user)
    return redirect("therapy:caseload") if care.therapist == request.user else redirect("caseload:manage", patient.pk)


@require_POST
def discharge(request: UserRequest, patient_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    team.set_discharged(patient, discharged="readmit" not in request.POST)
    return redirect(patient)


def reset_password(request: UserRequest, patient_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    if patient.is_discharged or patient.user.role != Role.LEARNER:  # never a way into a colleague's account
        raise Http404
    form = ResetPasswordForm(patient.user, posted(request))
    if form.is_valid():
        reset(form, by=request.user)
        messages.success(request, _("%(name)s has a new password.") % {"name": patient})
        return redirect("caseload:manage", patient.pk)
    return render(request, "caseload/password.html", {"form": form, "patient": patient})
