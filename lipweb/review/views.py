from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from analysis.coaching import traces
from lipweb.accounts.access import UserRequest
from lipweb.caseload.access import get_patient
from lipweb.core.forms import posted
from lipweb.dashboards.responses import csv_download
from lipweb.practice import wording
from lipweb.practice.models import Trace, Trial
from lipweb.privacy.models import Action
from lipweb.review import effort, figures, shapes, table
from lipweb.review.forms import NoteForm, RulingForm
from lipweb.review.models import OUTCOMES, Note, Ruling
from lipweb.targets import versions

SESSIONS_PER_PAGE = 25


def charts(request: UserRequest, patient_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    histories = figures.vowel_histories(patient, versions.current(patient))
    chosen = next((one for one in histories if one.ipa == request.GET.get("vowel")), next(iter(histories), None))
    data = chosen and figures.time_charts(patient, chosen) | shapes.shape_charts(patient, chosen)
    context = {"patient": patient, "histories": histories, "chosen": chosen, "data": data}
    return render(request, "review/charts.html", context)


def sessions(request: UserRequest, patient_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    found = effort.sessions_of(patient).order_by("-started_at")
    found = found.exclude(probe="") if "probes" in request.GET else found
    page = Paginator(found.annotate(note_count=Count("notes")), SESSIONS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "review/sessions.html", {"patient": patient, "page": page})


def session(request: UserRequest, patient_id: int, session_id: UUID) -> HttpResponse:
    patient = get_patient(request, patient_id)
    found = get_object_or_404(effort.sessions_of(patient), pk=session_id)
    form = NoteForm(posted(request), instance=Note(session=found, author=request.user))
    if form.is_valid():
        form.save()
        return redirect(f"{request.path}#notes")
    trials, cues = found.trials.order_by("number").prefetch_related("rulings__author"), wording.cues()
    context = {
        "patient": patient,
        "session": found,
        "rows": [(trial, OUTCOMES[trial.ruled], OUTCOMES[trial.outcome], cues.get(trial.cue)) for trial in trials],
        "outcomes": OUTCOMES,
        "notes": found.notes.select_related("author"),
        "form": form,
    }
    return render(request, "review/session.html", context)


def replay(request: UserRequest, patient_id: int, trial_id: int) -> HttpResponse:
    trial = _get_trial(request, patient_id, trial_id)
    stored = Trace.objects.filter(trial=trial).first()
    frames = zip(*traces.decode(bytes(stored.data)), strict=True) if stored else ()
    shown = [
        {"time_s": time_s, "shape": shape.tolist(), "contour": (contour.ravel() * 1000).round().tolist()}
        for time_s, shape, contour in frames
    ]
    return JsonResponse({"target": trial.target, "frames": shown})


@require_POST
def overrule(request: UserRequest, patient_id: int, trial_id: int) -> HttpResponse:
    trial = _get_trial(request, patient_id, trial_id)
    form = RulingForm(request.POST, instance=Ruling(trial=trial, author=request.user))
    if form.is_valid():
        form.overrule()
    else:
        messages.error(request, _("Choose a score, and keep the reason short."))
    return redirect(reverse("review:session", args=[patient_id, trial.session_id], fragment=f"trial-{trial.pk}"))


def trials_csv(request: UserRequest, patient_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id, Action.EXPORTED)
    return csv_download(f"patient-{patient.pk}-trials.csv", table.HEADER, table.rows(patient))


def _get_trial(request: UserRequest, patient_id: int, trial_id: int) -> Trial:
    return get_object_or_404(Trial, pk=trial_id, session__user_id=get_patient(request, patient_id).pk)
