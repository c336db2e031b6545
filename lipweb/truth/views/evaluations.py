"""Starting an evaluation, and its report."""

from collections.abc import Iterable
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from analysis.evaluating.accuracy import Errors, Readings
from lipweb.accounts.access import UserRequest
from lipweb.core.forms import posted
from lipweb.corpora.access import get_corpus
from lipweb.corpora.jobs import start_job
from lipweb.dashboards.responses import choice_in, csv_download
from lipweb.dashboards.views import recording_url_pattern
from lipweb.truth import jobs
from lipweb.truth.forms import EvaluationForm
from lipweb.truth.marks import marks_of, usable
from lipweb.truth.models import Evaluation
from lipweb.truth.reports import QUANTITIES, Report

EVALUATIONS_PER_PAGE = 20


def index(request: UserRequest, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request, corpus_id)
    form, frames = EvaluationForm(posted(request), corpus), usable(marks_of(corpus)).count()
    if frames and form.is_valid():
        start_job(jobs.EVALUATE, corpus, request.user, methods=form.chosen)
        return redirect("truth:evaluations", corpus.pk)
    page = Paginator(corpus.evaluations.defer("table"), EVALUATIONS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "truth/evaluations.html", {"corpus": corpus, "form": form, "frames": frames, "page": page})


def _get_evaluation(request: HttpRequest, corpus_id: int, evaluation_id: int) -> Evaluation:
    return get_object_or_404(get_corpus(request, corpus_id).evaluations, pk=evaluation_id)


def report(request: HttpRequest, corpus_id: int, evaluation_id: int) -> HttpResponse:
    evaluation = _get_evaluation(request, corpus_id, evaluation_id)
    found, quantity = Report(evaluation), choice_in(request, "quantity", [*QUANTITIES])
    context = {
        "corpus": evaluation.corpus,
        "evaluation": evaluation,
        "report": found,
        "quantities": QUANTITIES,
        "quantity": quantity,
        "overall": [("", found.errors(quantity))],
        "by_speaker": found.grouped("speaker", quantity),
        "by_viseme": found.grouped("viseme", quantity),
        "table_2": found.paper_table("b"),
        "table_3": found.paper_table("a_round"),
        "figures": {**found.figures(quantity), "recordingUrl": recording_url_pattern(corpus_id)},
    }
    return render(request, "truth/report.html", context)


def summary_csv(request: HttpRequest, corpus_id: int, evaluation_id: int) -> HttpResponse:
    evaluation = _get_evaluation(request, corpus_id, evaluation_id)
    header = ["quantity", "by", "group", "method", *Errors._fields]
    return _download(evaluation, "summary", header, Report(evaluation).summary_rows())


def frames_csv(request: HttpRequest, corpus_id: int, evaluation_id: int) -> HttpResponse:
    evaluation = _get_evaluation(request, corpus_id, evaluation_id)
    known = ["file", "time_s", "speaker", "viseme", "true_a_px", "true_b_px", "mm_per_px", "eye_width_px"]
    return _download(evaluation, "frames", [*known, "method", *Readings._fields], Report(evaluation).frame_rows())


def _download(evaluation: Evaluation, name: str, header: list[str], rows: Iterable[list[Any]]) -> HttpResponse:
    marked_rows = ([*row, evaluation.corpus.is_synthetic] for row in rows)
    return csv_download(f"evaluation-{evaluation.pk}-{name}.csv", [*header, "synthetic"], marked_rows)


@require_POST
def delete(request: HttpRequest, corpus_id: int, evaluation_id: int) -> HttpResponse:
    _get_evaluation(request, corpus_id, evaluation_id).delete()
    return redirect("truth:evaluations", corpus_id)
