"""The correction job: measure each recording with one method."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from analysis.errors import InputError
from analysis.measuring.registry import is_fittable
from lipweb.corpora import fitting, methods, report, tracks
from lipweb.corpora.models import Recording, SpeakerFit, Track
from lipweb.corpora.subjects import corpus_of, recording_of, recording_parts
from lipweb.jobs.kinds import Part
from lipweb.jobs.models import Job
from lipweb.jobs.work import Work

Fit = dict[str, Any] | None


def plan(job: Job) -> Iterator[Part]:
    """Every recording whose track is missing, or would now come out otherwise."""
    corpus, method = corpus_of(job), job.params["method"]
    made = dict(Track.objects.filter(recording__corpus=corpus, method=method).values_list("recording", "fingerprint"))
    fits = SpeakerFit.objects.filter(speaker__corpus=corpus, method=method).values_list("speaker", "fit")
    digests = {speaker: _digest(fit) for speaker, fit in fits}
    for recording in methods.suited(corpus.recordings.all(), method):
        if made.get(recording.pk) != _planned_track(recording, method, digests.get(recording.speaker_id)).fingerprint:
            yield from recording_parts([recording])


def run(work: Work) -> None:
    recording, method = recording_of(work), work.params["method"]
    save = _measure(recording, method, _fit(recording, method), work)
    with work.saving():
        save()


def ensure_track(recording: Recording, method: str, work: Work) -> Track:
    """For other jobs' pieces: the recording's up-to-date track, fitted and measured now if need be."""
    fitting.ensure_fit(recording.speaker, method, work)
    fit = _fit(recording, method)
    wanted = _planned_track(recording, method, _digest(fit)).fingerprint
    if track := recording.tracks.filter(method=method, fingerprint=wanted).first():
        return track
    save = _measure(recording, method, fit, work)
    with transaction.atomic():
        return save()


def _fit(recording: Recording, method: str) -> Fit:
    return fitting.stored_fit(recording.speaker, method) if is_fittable(methods.base_name(method)) else None


def _digest(fit: Fit) -> str | None:
    return tracks.fingerprint(fit) if fit else None


def _planned_track(recording: Recording, method: str, fit_digest: str | None) -> Track:
    from analysis.pipeline import METHOD_VERSION

    parameters = {
        **recording.reader_options,
        "mm_per_px": recording.source_fields["mm_per_px"],
        "speaker_fit": fit_digest,
        "landmarks": methods.landmarks_digest(recording, method),
    }
    fingerprint = tracks.fingerprint(recording.sha256, method, METHOD_VERSION, parameters)
    return Track(
        recording=recording, method=method, version=METHOD_VERSION, parameters=parameters, fingerprint=fingerprint
    )


def _measure(recording: Recording, method: str, fit: Fit, work: Work) -> Callable[[], Track]:
    """Measures the recording, and gives a function that stores the result.

    Where fitting to the speaker failed, the method is fitted to this recording alone.
    """
    from analysis.pipeline import measure
    from analysis.pipeline.fitting import fitted_method

    track, source = _planned_track(recording, method, _digest(fit)), methods.readable(recording, method)
    if source.outside_lips:
        with source.open():  # refuses landmarks that are another video's
            pass
    measured = measure(
        source.path,
        fitted_method(methods.base_name(method), source, fit),
        **recording.reader_options,
        mm_per_px=track.parameters["mm_per_px"],
        outside_lips=source.outside_lips,
        on_progress=lambda time_s: work.report(time_s / (recording.duration_s or math.inf)),
    )
    draft = tracks.write_draft(measured.frames, work.scratch)

    def save() -> Track:
        now = Recording.objects.select_related("corpus").filter(pk=recording.pk).first()
        if now is None or now.reader_options != recording.reader_options:
            raise InputError(_("It was changed or removed while it was being measured."))
        track.recording = now
        tracks.save_track(track, measured.frames, draft)
        report.note(now, report.Step.MEASURE, measured.warning or _nothing_measured(track))
        return track

    return save


def _nothing_measured(track: Track) -> str:
    if track.measured_frames or not track.frames:
        return ""
    reason = max(track.status_counts, key=track.status_counts.get).replace("_", " ")
    return _("Nothing could be measured (%(reason)s). Use a well-lit view of the whole face.") % {"reason": reason}
