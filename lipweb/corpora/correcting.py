"""The correction job: measure each recording with one method."""

from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from analysis.errors import InputError
from lipweb.corpora import report, tracks
from lipweb.corpora.models import Recording, Track
from lipweb.corpora.subjects import corpus_of, recording_of, recording_parts
from lipweb.jobs.kinds import Part
from lipweb.jobs.models import Job
from lipweb.jobs.work import Work


def plan(job: Job) -> list[Part]:
    """Every recording whose track is missing, or would now come out otherwise."""
    corpus, method = corpus_of(job), job.params["method"]
    made = dict(Track.objects.filter(recording__corpus=corpus, method=method).values_list("recording", "fingerprint"))
    recordings = corpus.recordings.measurable().defer("token_rows", "aligned").order_by("path")
    return recording_parts(item for item in recordings if made.get(item.pk) != _planned_track(item, method).fingerprint)


def run(work: Work) -> None:
    save = _measure(recording_of(work), work.params["method"], work)
    with work.saving():
        save()


def ensure_track(recording: Recording, method: str, work: Work) -> Track:
    """For other jobs' pieces: the recording's up-to-date track, measured now if need be."""
    wanted = _planned_track(recording, method).fingerprint
    if track := recording.tracks.filter(method=method, fingerprint=wanted).first():
        return track
    save = _measure(recording, method, work)
    with transaction.atomic():
        return save()


def _planned_track(recording: Recording, method: str) -> Track:
    from analysis.pipeline import METHOD_VERSION

    parameters: dict[str, Any] = {**recording.reader_options, "mm_per_px": recording.source_fields["mm_per_px"]}
    fingerprint = tracks.fingerprint(recording.sha256, method, METHOD_VERSION, parameters)
    return Track(
        recording=recording, method=method, version=METHOD_VERSION, parameters=parameters, fingerprint=fingerprint
    )


def _measure(recording: Recording, method: str, work: Work) -> Callable[[], Track]:
    """Measures the recording, and gives a function that stores the result."""
    from analysis.pipeline import measure

    track, length_s = _planned_track(recording, method), recording.duration_s or float("inf")
    measured = measure(
        recording.location, method, **track.parameters, on_progress=lambda time_s: work.report(time_s / length_s)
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
