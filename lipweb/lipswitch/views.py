from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from lipweb.accounts.access import UserRequest
from lipweb.accounts.models import User
from lipweb.caseload.access import get_patient
from lipweb.core.forms import posted
from lipweb.lipswitch.forms import BoardForm
from lipweb.lipswitch.models import Board
from lipweb.privacy.consent import camera_consent_required


@camera_consent_required
def switch(request: UserRequest) -> HttpResponse:
    return render(request, "lipswitch/switch.html")


def own_board(request: UserRequest) -> HttpResponse:
    return _edit(request, request.user, "lipswitch/board.html")


def patient_board(request: UserRequest, patient_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    return _edit(request, patient.user, "lipswitch/patient.html", patient=patient)


def _edit(request: UserRequest, owner: User, template: str, **context: object) -> HttpResponse:
    form = BoardForm(posted(request), Board.of(owner))
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved. The lip switch uses this board the next time it is opened."))
        return redirect(request.path)
    return render(request, template, {"form": form, "board": Board.of(owner), **context})
