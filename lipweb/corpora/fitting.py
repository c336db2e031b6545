"""The correction job's first stage: fit a method to each speaker, where it takes a fit."""

from contextlib import suppress
from typing import Any

from analysis.errors import InputError
from analysis.measuring.registry import is_fittable
from lipweb.core.discovery import app_modules
from lipweb.corpora import methods, tracks
from lipweb.corpora.models import Speaker, SpeakerFit
from lipweb.corpora.subjects import corpus_of
from lipweb.jobs.kinds import Part
from lipweb.jobs.models import Job
from lipweb.jobs.work import Work


def plan(job: Job) -> list[Part]:
    method = job.params["method"]
    speakers = corpus_of(job).speakers.order_by("name")
    return [Part(speaker.pk, speaker.name) for speaker in speakers if _due(speaker, method)]


def run(work: Work) -> None:
    ensure_fit(Speaker.objects.get(pk=work.key), work.params["method"], work)


def stored_fit(speaker: Speaker, method: str) -> dict[str, Any] | None:
    """What `make_method` takes, if the method has been fitted to this speaker."""
    return speaker.fits.filter(method=method).values_list("fit", flat=True).first()


def ensure_fit(speaker: Speaker, method: str, work: Work) -> None:
    """Fit now, unless the stored fit still stands. Doing so twice stores the same."""
    if not (fingerprint := _due(speaker, method)):
        return
    from analysis.pipeline.fitting import fit_speaker

    marks, recordings = _marks(speaker), []
    for recording in methods.suited(speaker.recordings.select_related("corpus"), method):
        with suppress(InputError):  # measuring that recording reports it
            recordings.append(methods.readable(recording, method, marks.get(recording.pk)))
    fit = fit_speaker(methods.base_name(method), recordings, on_error=lambda *_: None, on_progress=work.report)
    SpeakerFit.objects.update_or_create(
        speaker=speaker, method=method, defaults={"fingerprint": fingerprint, "fit": fit}
    )


def _due(speaker: Speaker, method: str) -> str | None:
    """The fingerprint of the fit that has to be made, if one has.

    A new fit means measuring the speaker again. So new recordings call for one only as their number doubles, and
    not at all past the number that fitting looks at.
    """
    if not is_fittable(methods.base_name(method)):
        return None
    from analysis.pipeline import METHOD_VERSION
    from analysis.pipeline.fitting import MOST_RECORDINGS

    recordings = methods.suited(speaker.recordings.all(), method)
    marks = {
        recording: {frame: outline is not None and outline.tolist() for frame, outline in frames.items()}
        for recording, frames in _marks(speaker).items()
    }
    readings = sorted(map(repr, recordings.order_by().values_list("field_order", "pixel_aspect").distinct()))
    doublings = min(recordings.count(), MOST_RECORDINGS).bit_length()
    fingerprint = tracks.fingerprint(METHOD_VERSION, marks, readings, doublings)
    return None if speaker.fits.filter(method=method, fingerprint=fingerprint).exists() else fingerprint


def _marks(speaker: Speaker) -> dict[int, Any]:
    """Marked outlines by recording id and frame, from whichever app keeps them in a module `marks`."""
    return {key: marks for module in app_modules("marks") for key, marks in module.fitting_marks(speaker).items()}
