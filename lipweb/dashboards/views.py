from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from lipweb.corpora.access import get_corpus, get_recording
from lipweb.corpora.models import Recording, Track
from lipweb.dashboards.overview import measured_methods, overview_of, speaker_rows
from lipweb.dashboards.parts import PART_S, Part, aperture_overview, count_parts, frame_times
from lipweb.dashboards.responses import choice_in, for_scripts, number_in
from lipweb.dashboards.tiers import labels_between

SPEAKERS_PER_PAGE = 25


def corpus(request: HttpRequest, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request, corpus_id)
    methods, speakers = measured_methods(corpus), list(corpus.speakers.order_by("name"))
    method, group_by = choice_in(request, "method", methods), choice_in(request, "by", ["vowel", "viseme"])
    speaker = next((found for found in speakers if str(found.pk) == request.GET.get("speaker")), None)
    overview = overview_of(corpus, method, speaker)
    page = Paginator(speakers, SPEAKERS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "corpus": corpus,
        "methods": methods,
        "method": method,
        "speakers": speakers,
        "speaker": speaker,
        "group_by": group_by,
        "overview": overview,
        "page": page,
        "speaker_rows": speaker_rows(list(page), method),
        "figures": {**overview.figures(group_by), "recordingUrl": recording_url_pattern(corpus_id), "method": method},
    }
    return render(request, "dashboards/corpus.html", context)


def recording_url_pattern(corpus_id: int) -> str:
    return reverse("dashboards:recording", args=[corpus_id, 0])


def recording(request: HttpRequest, corpus_id: int, recording_id: int) -> HttpResponse:
    recording = get_recording(request, corpus_id, recording_id)
    if recording.width is None:
        return redirect("corpora:recording_settings", corpus_id, recording_id)
    track, ids = _track(request, recording), [corpus_id, recording_id]
    query = {"method": track.method if track else ""}
    parts = count_parts(frame_times(recording, track))
    data = {
        "isStill": recording.kind == "still",
        "startS": number_in(request, "t"),
        "partS": PART_S,
        "parts": parts,
        "overview": aperture_overview(track) if track and parts > 1 else None,
        "partUrl": reverse("dashboards:part", args=ids, query=query),
        "labelsUrl": reverse("dashboards:labels", args=ids),
        "luminanceUrl": reverse("dashboards:luminance", args=ids, query=query),
    }
    neighbours = recording.corpus.recordings.measurable().order_by("path").only("corpus", "path")
    context = {
        "corpus": recording.corpus,
        "recording": recording,
        "track": track,
        "methods": _methods(recording),
        "data": data,
        "previous": neighbours.filter(path__lt=recording.path).last(),
        "next": neighbours.filter(path__gt=recording.path).first(),
    }
    return render(request, "dashboards/recording.html", context)


@for_scripts
def part(request: HttpRequest, corpus_id: int, recording_id: int) -> HttpResponse:
    address = reverse("dashboards:picture", args=[corpus_id, recording_id], query=request.GET)
    return JsonResponse({**_part(request, corpus_id, recording_id).as_json(), "picture": address})


@for_scripts
def picture(request: HttpRequest, corpus_id: int, recording_id: int) -> HttpResponse:
    from lipweb.dashboards.pictures import part_response

    return part_response(request, _part(request, corpus_id, recording_id))


@for_scripts
def labels(request: HttpRequest, corpus_id: int, recording_id: int) -> HttpResponse:
    recording, start_s = get_recording(request, corpus_id, recording_id), int(number_in(request, "part")) * PART_S
    return JsonResponse({"labels": labels_between(recording, start_s, start_s + PART_S)})


@for_scripts
def luminance(request: HttpRequest, corpus_id: int, recording_id: int) -> HttpResponse:
    from lipweb.dashboards.luminance import luminance_figure

    if (track := _track(request, get_recording(request, corpus_id, recording_id))) is None:
        raise Http404
    return JsonResponse(luminance_figure(track, number_in(request, "t")))


def _methods(recording: Recording) -> list[str]:
    names = recording.tracks.values_list("method", flat=True)
    return sorted(names, key=lambda name: (name != recording.corpus.method, name))


def _track(request: HttpRequest, recording: Recording) -> Track | None:
    method = choice_in(request, "method", _methods(recording))
    return recording.tracks.filter(method=method, frames__gt=0).defer("token_values").first()


def _part(request: HttpRequest, corpus_id: int, recording_id: int) -> Part:
    recording = get_recording(request, corpus_id, recording_id)
    if recording.width is None:
        raise Http404
    return Part(
        recording, _track(request, recording), int(number_in(request, "part")), request.GET.get("view") == "whole"
    )
