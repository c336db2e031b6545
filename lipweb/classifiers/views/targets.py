"""Previewing, publishing and withdrawing sets of targets."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from analysis.classifying.targets import LEAST_TOKENS
from lipweb.classifiers.forms import PublishForm, SpeakersForm
from lipweb.classifiers.publishing import Preview, offer
from lipweb.core.forms import posted
from lipweb.corpora.access import get_corpus


def index(request: HttpRequest, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request, corpus_id)
    filters = SpeakersForm(request.GET, corpus)
    preview = Preview(corpus, filters.recordings if filters.is_valid() else corpus.recordings.none())
    form = PublishForm(posted(request), corpus, preview.digest)
    if preview.can_publish and form.is_valid():
        preview.publish(form.cleaned_data["name"])
        messages.success(request, _("Published. Learners and therapists can now pick these targets."))
        return redirect("classifiers:targets", corpus.pk)
    context = {
        "corpus": corpus,
        "filters": filters,
        "preview": preview,
        "form": form,
        "least_tokens": LEAST_TOKENS,
        "published": [(one, offer(one)) for one in corpus.published_targets.all()],
    }
    return render(request, "classifiers/targets.html", context)


@require_POST
def withdraw(request: HttpRequest, corpus_id: int, published_id: int) -> HttpResponse:
    get_object_or_404(get_corpus(request, corpus_id).published_targets, pk=published_id).delete()
    return redirect("classifiers:targets", corpus_id)
