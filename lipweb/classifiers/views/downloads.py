"""A run's files."""

from collections.abc import Iterable
from io import BytesIO
from typing import Any

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from lipweb.classifiers import labelling
from lipweb.classifiers.access import get_run
from lipweb.classifiers.models import Prediction, Run
from lipweb.dashboards.responses import csv_download

TOKEN_COLUMNS = {
    "task": "result__task",
    "split": "result__summary__split",
    "file": "recording__path",
    "speaker": "recording__speaker__name",
    **{name: name for name in ("start_s", "fold", "true", "predicted")},
}


def scores_csv(request: HttpRequest, corpus_id: int, run_id: int) -> HttpResponse:
    from analysis.evaluating.experiments import TABLE_HEADER, table_rows

    run = get_run(request, corpus_id, run_id)
    rows = (row for result in run.results.order_by("-task") for row in table_rows(result.task, result.report))
    return _csv(run, "scores", TABLE_HEADER, rows)


def tokens_csv(request: HttpRequest, corpus_id: int, run_id: int) -> HttpResponse:
    run = get_run(request, corpus_id, run_id)
    found = Prediction.objects.filter(result__run=run).order_by("-result__task", "recording__path", "start_s")
    return _csv(run, "tokens", TOKEN_COLUMNS, found.values_list(*TOKEN_COLUMNS.values()))


def model(request: HttpRequest, corpus_id: int, run_id: int) -> FileResponse:
    run = get_run(request, corpus_id, run_id)
    if not run.has_model or not run.model_location.exists():
        raise Http404
    return FileResponse(run.model_location.open("rb"), as_attachment=True, filename=_name(run, "model.npz"))


def textgrids(request: HttpRequest, corpus_id: int, run_id: int, job_id: int) -> FileResponse:
    run = get_run(request, corpus_id, run_id)
    archive = labelling.archive(get_object_or_404(labelling.jobs_of(run), pk=job_id))
    return FileResponse(BytesIO(archive), as_attachment=True, filename=_name(run, "textgrids.zip"))


def _name(run: Run, ending: str) -> str:
    return f"{'synthetic-' * run.corpus.is_synthetic}{run.design.classifier}-{run.pk}-{ending}"


def _csv(run: Run, name: str, header: Iterable[str], rows: Iterable[Iterable[Any]]) -> HttpResponse:
    marked = ([str(run), *row, run.corpus.is_synthetic] for row in rows)
    return csv_download(_name(run, f"{name}.csv"), ["classifier", *header, "synthetic"], marked)
