"""A run is its corpus's, and so the admins'."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from lipweb.classifiers.models import Run
from lipweb.corpora.access import get_corpus


def get_run(request: HttpRequest, corpus_id: int, run_id: int) -> Run:
    return get_object_or_404(get_corpus(request, corpus_id).classifier_runs, pk=run_id)
