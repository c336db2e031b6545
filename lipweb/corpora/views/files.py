"""Adding and removing files, and the check report."""

import io
import json
import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from analysis.errors import InputError
from lipweb.accounts.access import UserRequest
from lipweb.corpora import editing, jobs, uploads
from lipweb.corpora.access import get_corpus
from lipweb.jobs.errors import describe
from lipweb.jobs.models import Job

PROBLEMS_PER_PAGE = 25
MAX_INTEGER = 2**53  # what JavaScript can count to
_CHUNK = re.compile(r"\d{1,15}-\d{1,15}-\d{1,15}", re.ASCII)


def index(request: HttpRequest, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request, corpus_id)
    page = Paginator(corpus.problems.order_by("path", "pk"), PROBLEMS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "corpus": corpus,
        "page": page,
        "stored": corpus.files.aggregate(count=Count("pk"), size=Sum("size", default=0)),
        "recordings": corpus.recordings.filter(is_unreadable=False).aggregate(
            count=Count("pk"), speakers=Count("speaker", distinct=True), tokens=Sum("token_count", default=0)
        ),
        "last_check": Job.objects.filter(scope=corpus.scope, kind_name__in=(jobs.CHECK.name, jobs.DEMO.name)).first(),
        "waiting": corpus.uploads.count(),
        "limits": {"chunkBytes": uploads.CHUNK_BYTES, "maxChunks": uploads.MAX_CHUNKS, "maxOffers": uploads.MAX_OFFERS},
    }
    return render(request, "corpora/files.html", context)


def errors_as_json(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def respond(*args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return view(*args, **kwargs)
        except (InputError, OSError) as error:
            return JsonResponse({"error": describe(error)}, status=400 if isinstance(error, InputError) else 507)

    return respond


@require_POST
@errors_as_json
def begin_uploads(request: HttpRequest, corpus_id: int) -> HttpResponse:
    """Takes a list of [path, size, modified_ms]. Answers, for each, null or where to go on from."""
    corpus = get_corpus(request, corpus_id)
    begun = uploads.begin(corpus, _offers(request.body))
    taken = set(corpus.files.filter(path__in=[item.path for item in begun if item]).values_list("path", flat=True))
    answers = [
        item and {"id": item.pk, "received": item.received, "complete": item.is_complete, "taken": item.path in taken}
        for item in begun
    ]
    return JsonResponse({"uploads": answers})


@require_http_methods(["PUT"])
@errors_as_json
def put_chunks(request: HttpRequest, corpus_id: int) -> HttpResponse:
    """The body is one chunk, or those of many small files end to end. `?chunks=ID-OFFSET-LENGTH,...` lists them."""
    corpus = get_corpus(request, corpus_id)
    listed, body = _chunks(request.GET.get("chunks", "")), request.read(uploads.CHUNK_BYTES + 1)
    if len(body) > uploads.CHUNK_BYTES or len(body) != sum(length for _id, _offset, length in listed):
        raise InputError(_("The chunk is too large, or was cut short. Reload the page and try again."))
    begun = corpus.uploads.in_bulk([upload_id for upload_id, *_rest in listed])
    answers, stream = [], io.BytesIO(body)
    for upload_id, offset, length in listed:
        if (upload := begun.get(upload_id)) is None:
            raise InputError(_("The upload was ended on another page. Add the files again."))
        received = uploads.write_chunk(upload, offset, stream.read(length))
        answers.append({"received": received, "complete": upload.is_complete})
    return JsonResponse({"uploads": answers})


@require_POST
def check(request: UserRequest, corpus_id: int) -> HttpResponse:
    """Take in the files that have arrived whole. With `discard`, forget the rest."""
    corpus = get_corpus(request, corpus_id)
    if "discard" in request.POST:
        uploads.discard(list(corpus.uploads.filter(is_complete=False)))
    jobs.start_job(jobs.CHECK, corpus, request.user)
    return redirect("corpora:files", corpus.pk)


@require_POST
@transaction.atomic
def remove(request: UserRequest, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request, corpus_id)
    editing.remove_file(corpus, request.POST.get("path", ""))
    jobs.start_job(jobs.CHECK, corpus, request.user)
    return redirect("corpora:files", corpus.pk)


@require_POST
def dismiss(request: HttpRequest, corpus_id: int, problem_id: int) -> HttpResponse:
    get_corpus(request, corpus_id).problems.filter(pk=problem_id).delete()
    return redirect("corpora:files", corpus_id)


def _offers(body: bytes) -> list[uploads.Offer]:
    try:
        offers = [uploads.Offer(str(path), int(size), int(modified_ms)) for path, size, modified_ms in json.loads(body)]
    except (TypeError, ValueError, OverflowError):
        raise InputError(_("The list of files could not be read. Reload the page and try again.")) from None
    if len(offers) > uploads.MAX_OFFERS or any(abs(offer.modified_ms) > MAX_INTEGER for offer in offers):
        raise InputError(_("The list of files is too long, or its dates are wrong."))
    return offers


def _chunks(text: str) -> list[tuple[int, ...]]:
    entries = text.split(",")
    if len(entries) > uploads.MAX_CHUNKS or not all(map(_CHUNK.fullmatch, entries)):
        raise InputError(_("The list of chunks could not be read. Reload the page and try again."))
    return [tuple(map(int, entry.split("-"))) for entry in entries]
