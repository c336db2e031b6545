"""A patient's targets."""

from dataclasses import asdict, replace
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from analysis.coaching.trials import Outcome
from lipweb.accounts.access import UserRequest
from lipweb.caseload.access import get_patient
from lipweb.caseload.models import Patient
from lipweb.core.forms import posted
from lipweb.practice import target_sets, wording
from lipweb.practice.models import Trial
from lipweb.practice.target_sets import TargetSet
from lipweb.targets import versions
from lipweb.targets.forms import TargetForm

SHAPES_SHOWN = 40
VERSIONS_SHOWN = 20


def index(request: UserRequest, patient_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    own, latest = versions.current(patient), versions.latest(patient)
    ipa = request.GET.get("vowel") or next(iter(own.vowels))
    if ipa not in own.vowels:
        raise Http404
    group = own.vowels[ipa]
    form = TargetForm(posted(request), own.groups[group])
    if form.is_valid():
        source = _("Set by hand") if form.has_changed() else target_sets.starter(patient.language).name
        versions.confirm(patient, group, form.target(), source, request.user)
        messages.success(request, _("The target is confirmed. Earlier trials keep their scores."))
        return _back_to(patient, ipa)
    recent = list(_held(patient).filter(ipa__in=own.members(group)).order_by("-ended_at")[:SHAPES_SHOWN])
    groups = [_group_row(own, name, latest) for name in own.groups]
    context = {
        "patient": patient,
        "form": form,
        "groups": groups,
        "chosen": next(row for row in groups if row["key"] == group),
        "best": min(recent, key=lambda trial: own.groups[group].distance(trial.a, trial.b), default=None),
        "history": patient.target_versions.filter(ipa=ipa).select_related("author").reverse()[:VERSIONS_SHOWN],
        "sets": target_sets.offered(request.user, patient.language).values(),
        "width": patient.resting_widths.last(),
        "measured_width": versions.measured_width(patient),
        "fit": patient.fit_checks.last(),
        "plane": {
            "chosen": group,
            "groups": {name: {"target": asdict(own.groups[name]), "vowels": own.members(name)} for name in own.groups},
            "shapes": [(trial.a, trial.b) for trial in recent],
        },
    }
    return render(request, "targets/index.html", context)


@require_POST
def apply_set(request: UserRequest, patient_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    if chosen := target_sets.offered(request.user, patient.language).get(request.POST.get("set", "")):
        versions.apply(patient, chosen, request.user)
        messages.success(request, _("The targets are set. Check and confirm each one that a goal depends on."))
    else:
        messages.error(request, _("That set is no longer offered. Choose another."))
    return redirect("targets:index", patient.pk)


@require_POST
def adopt(request: UserRequest, patient_id: int, trial_id: int) -> HttpResponse:
    """Centre the target on a shape that the patient held. Its tolerance stays."""
    patient = get_patient(request, patient_id)
    own = versions.current(patient)
    trial = get_object_or_404(_held(patient), pk=trial_id, ipa__in=own.vowels)
    group, source = own.vowels[trial.ipa], _("The patient's attempt of %(day)s") % {"day": trial.session.day}
    target = replace(own.groups[group], a=round(trial.a, 3), b=round(trial.b, 3))
    versions.confirm(patient, group, target, source, request.user)
    messages.success(request, _("That attempt is now the target."))
    return _back_to(patient, trial.ipa)


@require_POST
def pin_width(request: UserRequest, patient_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    if share := versions.measured_width(patient):
        versions.pin_width(patient, share, request.user)
    return redirect("targets:index", patient.pk)


def _held(patient: Patient) -> QuerySet[Any]:
    trials = Trial.objects.filter(session__user=patient.user, session__language=patient.language, a__isnull=False)
    return trials.exclude(ruling=Outcome.UNMEASURED)


def _group_row(own: TargetSet, group: str, latest: dict[str, Any]) -> dict[str, Any]:
    vowels = own.members(group)
    is_confirmed = all(ipa in latest and latest[ipa].confirmed_at for ipa in vowels)
    return {"key": group, "name": wording.group_name(group), "vowels": vowels, "is_confirmed": is_confirmed}


def _back_to(patient: Patient, ipa: str) -> HttpResponse:
    return redirect(reverse("targets:index", args=[patient.pk], query={"vowel": ipa}))
