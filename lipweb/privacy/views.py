from io import BytesIO
from typing import Any

from django.contrib import messages
from django.contrib.auth import logout
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from lipweb.accounts.access import UserRequest, role_required
from lipweb.accounts.models import Role
from lipweb.caseload import team
from lipweb.caseload.access import patients_of
from lipweb.caseload.models import Care, Patient
from lipweb.core.forms import posted
from lipweb.privacy import audit, consent, records
from lipweb.privacy.forms import ConsentForm, PasswordForm
from lipweb.privacy.models import Action, DeletionRequest


def index(request: UserRequest) -> HttpResponse:
    context = {
        "consent": consent.current(request.user),
        "earlier": request.user.consents.exclude(withdrawn_at=None),
        "team": _team(request).select_related("therapist"),
        "deletion": DeletionRequest.objects.filter(user=request.user).first(),
        "page": audit.log_page(request.user, request.GET.get("page")),
    }
    return render(request, "privacy/index.html", context)


def give_consent(request: UserRequest) -> HttpResponse:
    is_minor = Patient.objects.filter(user=request.user, is_minor=True).exists()
    form = ConsentForm(posted(request), is_minor=is_minor)
    if form.is_valid():
        consent.give(request.user, form.cleaned_data["guardian"])
        back = request.GET.get("next", "")
        is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
        return redirect(back if is_ours else "privacy:index")
    return render(request, "privacy/consent.html", {"form": form, "is_minor": is_minor})


@require_POST
def withdraw_consent(request: UserRequest) -> HttpResponse:
    consent.withdraw(request.user)
    messages.success(request, _("lipweb will not use your camera until you agree again."))
    return redirect("privacy:index")


@require_POST
def remove_therapist(request: UserRequest, care_id: int) -> HttpResponse:
    care = get_object_or_404(_team(request), pk=care_id)
    team.remove(care.patient, care.therapist, by=request.user)
    messages.success(request, _("%(name)s can no longer see your data.") % {"name": care.therapist})
    return redirect("privacy:index")


def download(request: UserRequest) -> HttpResponse:
    audit.record_request(request, request.user.pk, Action.EXPORTED)
    archive = BytesIO()
    records.write_archive(request.user, archive)
    headers = {"Content-Disposition": 'attachment; filename="lipweb-my-data.zip"'}
    return HttpResponse(archive.getvalue(), "application/zip", headers=headers)


@role_required(Role.LEARNER)
def ask_deletion(request: UserRequest) -> HttpResponse:
    """A clinic may have to keep a record elsewhere first, so a patient's deletion waits for it. Others' is at once."""
    form, in_care = _password_form(request), Patient.objects.filter(user=request.user).exists()
    if not form.is_valid():
        return render(request, "privacy/ask_deletion.html", {"form": form, "in_care": in_care})
    if in_care:
        DeletionRequest.objects.get_or_create(user=request.user)
        return redirect("privacy:index")
    records.erase(request.user)
    logout(request)
    messages.success(request, _("Your account and all of its data are deleted."))
    return redirect("accounts:login")


@require_POST
def cancel_deletion(request: UserRequest) -> HttpResponse:
    DeletionRequest.objects.filter(user=request.user).delete()
    return redirect("privacy:index")


def delete(request: UserRequest, user_id: int) -> HttpResponse:
    asked, form = get_object_or_404(_deletion_requests(request), pk=user_id), _password_form(request)
    if form.is_valid():
        records.erase(asked.user)
        messages.success(request, _("The account and all of its data are deleted."))
        return redirect("core:home")
    return render(request, "privacy/delete.html", {"form": form, "asked": asked})


def requests_card(request: UserRequest) -> dict[str, Any]:
    return {"requests": _deletion_requests(request)}


def _deletion_requests(request: UserRequest) -> QuerySet[DeletionRequest]:
    """An admin can act on any, and learns only the name."""
    asked = DeletionRequest.objects.select_related("user").order_by("made_at")
    return asked if request.user.is_admin else asked.filter(user__patient__in=patients_of(request.user))


def _team(request: UserRequest) -> QuerySet[Care]:
    return Care.objects.filter(patient_id=request.user.pk)


def _password_form(request: UserRequest) -> PasswordForm:
    return PasswordForm(posted(request), request.user, request.META.get("REMOTE_ADDR", ""))
