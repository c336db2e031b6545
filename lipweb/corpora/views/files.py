"""Adding and removing files, and the check report."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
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
        "limits": {"chunkBytes": uploads.CHUNK_BYTES, "maxOffers": uploads.MAX_OFFERS},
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
def put_chunk(request: HttpRequest, corpus_id: int, upload_id: int, offset: int) -> HttpResponse:
    upload = get_object_or_404(get_corpus(request, corpus_id).uploads, pk=upload_id)
    chunk = request.read(uploads.CHUNK_BYTES + 1)
    if len(chunk) > uploads.CHUNK_BYTES:
        raise InputError(_("The chunk is too large. Reload the page and try again."))
    return JsonResponse({"received": uploads.write_chunk(upload, offset, chunk), "complete": upload.is_complete})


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
