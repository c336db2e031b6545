from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from lipweb.accounts.access import UserRequest, admin_required
from lipweb.accounts.models import User
from lipweb.accounts.synthetic import is_synthetic
from lipweb.demo import caseload
from lipweb.privacy import consent


@admin_required
@require_POST
def load(request: UserRequest) -> HttpResponse:
    caseload.load(request.user.time_zone)
    messages.success(request, _("The synthetic caseload is loaded. Enter it from the card below."))
    return redirect("core:home")


@admin_required
@require_POST
def remove(request: UserRequest) -> HttpResponse:
    caseload.remove()
    messages.success(request, _("The synthetic caseload is removed."))
    return redirect("core:home")


@require_POST
def enter(request: UserRequest, role: str) -> HttpResponse:
    """The admin's own login ends, so that someone who is handed the demo has no way back into it."""
    if not (request.user.is_admin or is_synthetic(request.user)):
        raise Http404
    user = get_object_or_404(User, username=caseload.ENTRANCES.get(role), role=role, is_active=True)
    consent.withdraw(user)  # a real face needs its owner's consent, not a made-up one or the last visitor's
    login(request, user)
    return redirect("therapy:caseload" if user.is_therapist else "core:home")


def admin_card(request: UserRequest) -> dict[str, Any]:
    return {"is_loaded": caseload.is_loaded()}


def inside_card(request: UserRequest) -> dict[str, Any]:
    return {"is_inside": is_synthetic(request.user)}
