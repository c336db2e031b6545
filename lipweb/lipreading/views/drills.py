"""The learner's pages. Neither they nor their addresses hold an answer before it is given."""

import json
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from analysis.errors import InputError
from analysis.lipreading.experiments import ANSWER_LIMIT_S, GAP_S, PLAYS
from lipweb.accounts.access import UserRequest
from lipweb.caseload.models import Patient
from lipweb.core.forms import posted
from lipweb.dashboards.responses import for_scripts
from lipweb.lipreading import assignments, results, runs
from lipweb.lipreading.forms import DrillForm
from lipweb.lipreading.models import Assignment, Experiment, Question, Run

DRILLS_PER_PAGE = 10


def index(request: UserRequest) -> HttpResponse:
    own, drills = request.user.lipreading_runs, results.drills_of(request.user)
    own_language = Patient.objects.filter(user=request.user).values_list("language", flat=True).first()
    language = own_language or get_language() or ""
    form = DrillForm(posted(request), language=language, like=drills.first())
    if form.is_valid():
        return redirect(own.create(**form.drill()))
    context = {
        "form": form,
        "page": Paginator(drills, DRILLS_PER_PAGE).get_page(request.GET.get("page")),
        "invitations": Experiment.objects.filter(is_open=True).exclude(runs__user=request.user).defer("items"),
        "parts": own.exclude(experiment=None).select_related("experiment").order_by("-started_at"),
    }
    return render(request, "lipreading/index.html", context)


@require_POST
def start_assigned(request: UserRequest, assignment_id: int) -> HttpResponse:
    own = Assignment.objects.filter(patient__user=request.user, patient__discharged_at=None, ended_at=None)
    return redirect(assignments.start(get_object_or_404(own, pk=assignment_id)))


def _get_run(request: UserRequest, run_id: UUID) -> Run:
    return get_object_or_404(request.user.lipreading_runs.select_related("experiment"), pk=run_id)


def _get_question(request: UserRequest, run_id: UUID, position: int) -> Question:
    return get_object_or_404(_get_run(request, run_id).questions, position=position)


@never_cache
def run_page(request: UserRequest, run_id: UUID) -> HttpResponse:
    run = _get_run(request, run_id)
    if run.experiment and (run.ended_at or not run.experiment.is_open):
        return render(request, "lipreading/thanks.html", {"run": run, "has_answers": run.questions.exists()})
    if run.ended_at:
        looks = results.by_look(run)
        totals = {name: sum(look[name] for look in looks) for name in ("right", "answered")}
        context = {"run": run, "looks": looks, "confusions": results.confusions(run.questions.all()), **totals}
        return render(
            request, "lipreading/summary.html", {**context, "by_sight": runs.is_by_sight(run.show, run.sound)}
        )
    timing = {"plays": PLAYS, "gapS": GAP_S, "limitS": ANSWER_LIMIT_S} if run.experiment else None
    return render(request, "lipreading/run.html", {"run": run, "timing": timing})


@require_POST
def stop(request: UserRequest, run_id: UUID) -> HttpResponse:
    run = _get_run(request, run_id)
    runs.stop(run)
    return redirect(run if run.pk else "lipreading:index")


@require_POST
@for_scripts
def next_question(request: UserRequest, run_id: UUID) -> HttpResponse:
    """The type `Question` of frontend/lipreading/stage.js, or null at the end."""
    run = _get_run(request, run_id)
    if (question := runs.next_question(run)) is None:
        return JsonResponse(None, safe=False)
    urls = {name: reverse(f"lipreading:{name}", args=[run.pk, question.position]) for name in ("clip", "answer")}
    choices = [_choice(label, run) for label in sorted(question.offered)]
    return JsonResponse({"position": question.position, "show": question.show, "choices": choices, **urls})


def _choice(label: str, run: Run) -> dict[str, Any]:
    example = results.example(label, run.kind, run.language)
    return {"label": label, "text": results.written(label, run.kind), "example": example}


@require_GET
@for_scripts
def clip(request: UserRequest, run_id: UUID, position: int) -> HttpResponse:
    return HttpResponse(runs.clip(_get_question(request, run_id, position)), "video/mp4")


@require_POST
@for_scripts
def answer(request: UserRequest, run_id: UUID, position: int) -> HttpResponse:
    """A participant is told nothing, since the same item comes again in other views."""
    question = _get_question(request, run_id, position)
    try:
        sent = json.loads(request.body)
        picked, response_ms = str(sent["picked"]), None if sent.get("responseMs") is None else int(sent["responseMs"])
    except (ValueError, TypeError, KeyError, OverflowError):
        raise InputError(_("The answer could not be read. Reload the page.")) from None
    runs.answer(question, picked, response_ms)
    told = () if question.run.experiment else ("outcome", "said", "picked")
    return JsonResponse({name: getattr(question, name) for name in told})
