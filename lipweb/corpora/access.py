"""Corpora belong to the site's admins. To anyone else they do not exist."""

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from lipweb.corpora.models import Corpus, Recording


def get_corpus(request: HttpRequest, corpus_id: int) -> Corpus:
    if not getattr(request.user, "is_admin", False):
        raise Http404
    return get_object_or_404(Corpus, pk=corpus_id)


def get_recording(request: HttpRequest, corpus_id: int, recording_id: int) -> Recording:
    return get_object_or_404(get_corpus(request, corpus_id).recordings.select_related("speaker"), pk=recording_id)
