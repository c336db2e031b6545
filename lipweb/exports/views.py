import asyncio
import mimetypes
from collections.abc import AsyncIterator
from pathlib import Path

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from lipweb.accounts.access import UserRequest
from lipweb.core.forms import posted
from lipweb.corpora.access import get_corpus, get_recording
from lipweb.corpora.jobs import start_job
from lipweb.dashboards.overview import measured_methods
from lipweb.exports.forms import ExportForm
from lipweb.exports.jobs import EXPORT
from lipweb.exports.models import Export

EXPORTS_PER_PAGE = 20
CHUNK_BYTES = 2**20


def index(request: UserRequest, corpus_id: int, recording_id: int | None = None) -> HttpResponse:
    corpus = get_corpus(request, corpus_id)
    recording = None if recording_id is None else get_recording(request, corpus_id, recording_id)
    methods = measured_methods(corpus)
    form = ExportForm(posted(request), corpus, methods, recording)
    if form.is_valid():
        start_job(EXPORT, corpus, request.user, **form.cleaned_data)
        return redirect(request.path)
    page = Paginator(corpus.exports.all(), EXPORTS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"corpus": corpus, "recording": recording, "form": form if methods else None, "page": page}
    return render(request, "exports/index.html", context)


def _get_export(request: HttpRequest, corpus_id: int, export_id: int) -> Export:
    return get_object_or_404(get_corpus(request, corpus_id).exports, pk=export_id)


@never_cache
def download(request: HttpRequest, corpus_id: int, export_id: int) -> StreamingHttpResponse:
    export = _get_export(request, corpus_id, export_id)
    if not export.location.is_file():
        raise Http404
    headers = {"Content-Disposition": content_disposition_header(True, export.name), "Content-Length": export.size}
    content_type = mimetypes.guess_type(export.name)[0] or "application/octet-stream"
    return StreamingHttpResponse(_chunks(export.location), content_type, headers=headers)


async def _chunks(path: Path) -> AsyncIterator[bytes]:
    """Under ASGI, Django would read a FileResponse whole before sending any of it."""
    with path.open("rb") as file:
        while chunk := await asyncio.to_thread(file.read, CHUNK_BYTES):
            yield chunk


@require_POST
def delete(request: HttpRequest, corpus_id: int, export_id: int) -> HttpResponse:
    export = _get_export(request, corpus_id, export_id)
    export.location.unlink(missing_ok=True)
    export.delete()
    return redirect("exports:index", corpus_id)
