"""The list of corpora, and each one's own settings."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from analysis.phonetics.alphabets import alphabets
from lipweb.accounts.access import UserRequest, admin_required
from lipweb.core.forms import posted
from lipweb.core.navigation import links
from lipweb.corpora import editing, jobs
from lipweb.corpora.access import get_corpus
from lipweb.corpora.forms import CorpusForm, LabelsForm
from lipweb.corpora.models import Corpus

CORPORA_AT_HOME = 3


def home_card(request: HttpRequest) -> dict[str, Any]:
    return {"corpora": Corpus.objects.order_by("-pk")[:CORPORA_AT_HOME], "has_demo": _has_demo()}


@admin_required
def index(request: HttpRequest) -> HttpResponse:
    readable = Count("recordings", filter=Q(recordings__is_unreadable=False))
    corpora = Corpus.objects.annotate(recording_count=readable).order_by("-pk")
    return render(request, "corpora/index.html", {"corpora": corpora, "has_demo": _has_demo()})


@admin_required
def create(request: HttpRequest) -> HttpResponse:
    form = CorpusForm(posted(request))
    if form.is_valid():
        return redirect("corpora:files", form.save().pk)
    return render(request, "corpora/create.html", {"form": form})


@admin_required
@require_POST
def load_demo(request: UserRequest) -> HttpResponse:
    return redirect(_first_tab_url(request, jobs.load_demo(request.user)))


def first_tab(request: HttpRequest, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request, corpus_id)
    if not corpus.recordings.exists():
        return redirect("corpora:files", corpus.pk)
    return redirect(_first_tab_url(request, corpus))


def settings(request: UserRequest, corpus_id: int) -> HttpResponse:
    form = CorpusForm(posted(request), instance=get_corpus(request, corpus_id))
    if form.is_valid():
        with transaction.atomic():
            corpus = form.save(commit=False)
            corpus.save(update_fields=form.changed_data)
            if "language" in form.changed_data:
                Corpus.objects.filter(pk=corpus.pk).update(alphabet="", overrides={})
                jobs.start_job(jobs.CHECK, corpus, request.user)
        messages.success(request, _("The settings are saved."))
        return redirect("corpora:settings", corpus.pk)
    return render(request, "corpora/settings.html", {"corpus": get_corpus(request, corpus_id), "form": form})


def labels(request: UserRequest, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request, corpus_id)
    form = LabelsForm(posted(request), corpus)
    if form.is_valid():
        with transaction.atomic():
            form.save()
            jobs.start_job(jobs.CHECK, corpus, request.user)
        return redirect("corpora:labels", corpus.pk)
    return render(request, "corpora/labels.html", {"corpus": corpus, "form": form, **_label_counts(corpus)})


@require_POST
def delete(request: HttpRequest, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request, corpus_id)
    editing.delete_corpus(corpus)
    messages.success(request, _("%(name)s and its files are deleted.") % {"name": corpus})
    return redirect("corpora:index")


def _first_tab_url(request: HttpRequest, corpus: Corpus) -> str:
    return links("corpus_tabs", request, corpus.pk)[0]["url"]


def _has_demo() -> bool:
    return Corpus.objects.filter(is_synthetic=True).exists()


def _label_counts(corpus: Corpus) -> dict[str, Any]:
    summary = corpus.label_summary
    counts = dict(summary.get("vowels", []))
    return {
        "summary": summary,
        "alphabets": [(alphabets()[code].name, count) for code, count in summary.get("alphabets", [])],
        "vowels": [(vowel, counts[vowel.ipa]) for vowel in corpus.vowels.vowels if vowel.ipa in counts],
        "machine_aligned": corpus.recordings.filter(machine_aligned=True).count(),
    }
