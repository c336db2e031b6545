"""The list of recordings, each one's settings, and starting their correction."""

from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, OuterRef, Q, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from lipweb.accounts.access import UserRequest
from lipweb.core.forms import posted
from lipweb.corpora import jobs
from lipweb.corpora.access import get_corpus, get_recording
from lipweb.corpora.forms import CorrectionForm, RecordingForm
from lipweb.corpora.models import Corpus, Track

RECORDINGS_PER_PAGE = 50


def index(request: HttpRequest, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request, corpus_id)
    search = request.GET.get("q", "").strip()
    track = Track.objects.filter(recording=OuterRef("pk"), method=corpus.method)
    recordings = (
        corpus.recordings.filter(Q(path__icontains=search) | Q(speaker__name__icontains=search))
        .select_related("speaker")
        .defer("token_rows", "aligned", "source_fields")
        .annotate(frames=Subquery(track.values("frames")), measured_frames=Subquery(track.values("measured_frames")))
        .order_by("path")
    )
    context = {
        "corpus": corpus,
        "search": search,
        "page": Paginator(recordings, RECORDINGS_PER_PAGE).get_page(request.GET.get("page")),
        "form": CorrectionForm(None, corpus),
        "measurable": corpus.recordings.measurable().count(),
        "methods": Track.objects.filter(recording__corpus=corpus).values("method").annotate(count=Count("pk")),
    }
    return render(request, "corpora/recordings.html", context)


@require_POST
@transaction.atomic
def correct(request: UserRequest, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request, corpus_id)
    form = CorrectionForm(request.POST, corpus)
    if form.is_valid():
        Corpus.objects.filter(pk=corpus.pk).update(method=form.cleaned_data["method"])
        jobs.start_job(jobs.CORRECT, corpus, request.user, method=form.cleaned_data["method"])
    return redirect("corpora:recordings", corpus.pk)


def settings(request: UserRequest, corpus_id: int, recording_id: int) -> HttpResponse:
    recording = get_recording(request, corpus_id, recording_id)
    form = RecordingForm(posted(request), recording)
    if form.is_valid():
        with transaction.atomic():
            form.save()
            jobs.start_job(jobs.CHECK, recording.corpus, request.user)
        return redirect("corpora:recording_settings", corpus_id, recording_id)
    context = {
        "corpus": recording.corpus,
        "recording": recording,
        "form": form,
        "tracks": recording.tracks.defer("token_values").order_by("method"),
        "problems": recording.corpus.problems.filter(path__in=[recording.path, *recording.source.annotations]),
    }
    return render(request, "corpora/recording_settings.html", context)
