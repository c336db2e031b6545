"""The ground-truth tab and the editor."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from lipweb.accounts.access import UserRequest
from lipweb.corpora.access import get_corpus
from lipweb.corpora.jobs import start_job
from lipweb.corpora.models import Corpus
from lipweb.dashboards.overview import measured_methods
from lipweb.dashboards.responses import csv_download, for_scripts
from lipweb.jobs.models import Job, State
from lipweb.truth import editing, importing, jobs
from lipweb.truth.forms import ImportForm, SampleForm
from lipweb.truth.marks import MARKED, WAITING, marks_of, outlines_by_recording
from lipweb.truth.models import Mark

MARKS_PER_PAGE = 20
KINDS = {
    "evaluation": MARKED & Q(for_fitting=False),
    "fitting": MARKED & Q(for_fitting=True),
    "waiting": WAITING,
    "skipped": Q(state=Mark.State.SKIPPED),
    "drawn": MARKED & Q(origin=Mark.Origin.EDITOR),
    "imported": ~Q(origin=Mark.Origin.EDITOR),
}


def index(request: UserRequest, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request, corpus_id)
    methods, sources = measured_methods(corpus), importing.sources(corpus)
    sample_form = SampleForm(request.POST if "sample" in request.POST else None, corpus)
    import_form = ImportForm(request.POST if "import" in request.POST else None, sources)
    if methods and sample_form.is_valid():
        start_job(jobs.SAMPLE, corpus, request.user, method=methods[0], **sample_form.cleaned_data)
        return redirect("truth:index", corpus.pk)
    if import_form.is_valid():
        start_job(jobs.IMPORT, corpus, request.user, **{"mask_value": None, **import_form.cleaned_data})
        return redirect("truth:index", corpus.pk)
    marks = marks_of(corpus)
    context = {
        "corpus": corpus,
        "sample_form": sample_form if methods else None,
        "import_form": import_form if sources else None,
        "counts": marks.aggregate(**{name: Count("pk", filter=kind) for name, kind in KINDS.items()}),
        "first_waiting": marks.filter(KINDS["waiting"]).first(),
        "page": Paginator(marks.defer("outline"), MARKS_PER_PAGE).get_page(request.GET.get("page")),
        "last_import": _last_import(corpus),
    }
    return render(request, "truth/index.html", context)


def _last_import(corpus: Corpus) -> dict[str, Any] | None:
    """What the last import left out, if anything."""
    job = Job.objects.filter(scope=corpus.scope, kind_name=jobs.IMPORT.name).first()
    if job is None or job.is_unfinished:
        return None
    if failed := job.pieces.filter(state=State.FAILED):
        return {"count": len(failed), "faults": [f"{piece}: {piece.error}" for piece in failed[:3]], "job": job}
    return job.pieces.filter(key="").values_list("result", flat=True).first()


@require_POST
def clear(request: HttpRequest, corpus_id: int) -> HttpResponse:
    """Removes only what can be had again: imports, and frames not yet marked."""
    marks = Mark.objects.filter(recording__corpus=get_corpus(request, corpus_id))
    kind = KINDS["imported"] if request.POST.get("kind") == "imported" else Q(state=Mark.State.WAITING)
    count = marks.filter(kind).delete()[0]
    messages.success(request, _("Frames removed: %(count)s.") % {"count": count})
    return redirect("truth:index", corpus_id)


def download(request: HttpRequest, corpus_id: int) -> HttpResponse:
    """A row per point, which can be imported again. Closed lips have one row with no point."""
    corpus = get_corpus(request, corpus_id)
    paths = dict(corpus.recordings.values_list("pk", "path"))
    rows = (
        [paths[recording_id], frame, *point]
        for recording_id, outlines in outlines_by_recording(marks_of(corpus).filter(origin=Mark.Origin.EDITOR)).items()
        for frame, outline in outlines.items()
        for point in ([("", "")] if outline is None else outline.round(2).tolist())
    )
    return csv_download("marks.csv", ["file", "frame", "x", "y"], rows)


def _get_mark(request: HttpRequest, corpus_id: int, mark_id: int) -> Mark:
    return get_object_or_404(marks_of(get_corpus(request, corpus_id)), pk=mark_id, recording__width__isnull=False)


@for_scripts
def editor(request: UserRequest, corpus_id: int, mark_id: int) -> HttpResponse:
    mark = _get_mark(request, corpus_id, mark_id)
    if request.method != "POST":
        return render(
            request, "truth/editor.html", {"corpus": mark.recording.corpus, "data": editing.editor_data(mark)}
        )
    editing.save_answer(mark, request.body, request.user)
    if following := editing.next_waiting(mark):
        return JsonResponse({"next": editing.editor_data(following)})
    messages.success(request, _("Saved. No frames are left to mark."))
    return JsonResponse({"finishedUrl": reverse("truth:index", args=[corpus_id])})


@for_scripts
def picture(request: HttpRequest, corpus_id: int, mark_id: int) -> HttpResponse:
    return HttpResponse(editing.picture_of(_get_mark(request, corpus_id, mark_id)), "image/jpeg")
