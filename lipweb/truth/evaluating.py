"""The evaluation job: measure each marked recording with every method, and set the values beside the truth."""

import math
from bisect import bisect_right
from typing import Any, NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from analysis.corpus.records import Token
from analysis.errors import InputError
from analysis.measuring.registry import is_fittable
from analysis.pipeline.tracks import Frames
from lipweb.corpora.correcting import ensure_track
from lipweb.corpora.fitting import ensure_fit
from lipweb.corpora.methods import base_name
from lipweb.corpora.models import Recording, Speaker
from lipweb.corpora.subjects import corpus_of, recording_of, recording_parts
from lipweb.corpora.tracks import load_track
from lipweb.dashboards.wording import listed
from lipweb.jobs.kinds import Part
from lipweb.jobs.models import Job, State
from lipweb.jobs.work import Work
from lipweb.truth.marks import marks_of, usable
from lipweb.truth.models import Evaluation, Mark

SAME_FRAME_S = 0.001
# A method with no round-lips detector has no such column, and it is then left out.
COLUMNS = ("time_s", "status", "state", "a_px", "b_px", "mm_per_px", "eye_width_mm", "roll_deg", "round")


class Row(NamedTuple):
    """One marked frame. `readings` has, for each method, the fields of `accuracy.Readings`, or None for each."""

    recording_id: int
    path: str
    time_s: float
    speaker: str
    viseme: str
    a_px: float
    b_px: float
    mm_per_px: float
    eye_width_px: float
    readings: list[list[float | None]]


def plan_fits(job: Job) -> list[Part]:
    """Fitting comes first, or two workers would each fit the same speaker."""
    corpus = corpus_of(job)
    if not any(is_fittable(base_name(method)) for method in job.params["methods"]):
        return []
    speakers = corpus.speakers.filter(pk__in=usable(marks_of(corpus)).values("recording__speaker"))
    return [Part(speaker.pk, speaker.name) for speaker in speakers.order_by("name")]


def fit(work: Work) -> None:
    for method in work.params["methods"]:
        ensure_fit(Speaker.objects.get(pk=work.key), method, work)


def plan(job: Job) -> list[Part]:
    corpus = corpus_of(job)
    marked = corpus.recordings.measurable().filter(pk__in=usable(marks_of(corpus)).values("recording"))
    return recording_parts(marked.only("corpus", "path", "duration_s").order_by("path"))


def compare(work: Work) -> None:
    recording = recording_of(work)
    tracks = _tracks(recording, work)
    tokens = recording.tokens
    rows = [_row(mark, tracks, tokens) for mark in usable(recording.marks.order_by("time_s"))]
    with work.saving():
        work.result = [row for row in rows if row]


def _tracks(recording: Recording, work: Work) -> list[Frames | None]:
    """A method that cannot run on this recording, as without imported landmarks, has measured none of its frames."""
    tracks: list[Frames | None] = []
    faults = []
    for method in work.params["methods"]:
        try:
            tracks.append(load_track(ensure_track(recording, method, work), COLUMNS))
        except InputError as error:
            tracks.append(None)
            faults.append(error)
    if len(faults) == len(tracks):
        raise faults[0]
    return tracks


def _frame(track: Frames | None, time_s: float) -> np.void | None:
    if track is None or not len(track):
        return None
    frame = track[min(int(np.searchsorted(track["time_s"], time_s - SAME_FRAME_S)), len(track) - 1)]
    return frame if frame["status"] == "ok" and abs(frame["time_s"] - time_s) <= SAME_FRAME_S else None


def _row(mark: Mark, tracks: list[Frames | None], tokens: list[Token]) -> Row | None:
    frames = [_frame(track, mark.time_s) for track in tracks]
    if (seen := next((frame for frame in frames if frame is not None), None)) is None:
        return None
    mm_per_px, recording = float(seen["mm_per_px"]), mark.recording
    a_px, b_px = mark.truth.size_px(roll_deg=float(seen["roll_deg"]), mm_per_px=mm_per_px)
    numbers = listed([a_px, b_px, mm_per_px, seen["eye_width_mm"] / mm_per_px], 5)
    where = (recording.pk, recording.path, mark.time_s, recording.speaker.name, _viseme_at(tokens, mark.time_s))
    return Row._make([*where, *numbers, [_readings(frame) for frame in frames]])


def _readings(frame: np.void | None) -> Any:
    if frame is None:
        return [None] * 4
    says_round = frame["round"] if "round" in (frame.dtype.names or ()) else math.nan
    return listed([frame["a_px"], frame["b_px"], frame["state"] == "closed", says_round], 3)


def _viseme_at(tokens: list[Token], time_s: float) -> str:
    after = bisect_right(tokens, time_s, key=lambda token: token.start_s)
    return tokens[after - 1].viseme if after and time_s < tokens[after - 1].end_s else ""


def finish(work: Work) -> None:
    from analysis.pipeline import METHOD_VERSION

    corpus = corpus_of(work.job)
    results = work.job.pieces.filter(state=State.DONE).exclude(key="").order_by("pk").values_list("result", flat=True)
    table = [row for rows in results for row in rows or ()]
    if not table:
        raise InputError(_("No marked frame could be measured. Mark frames that show the whole face."))
    marks = marks_of(corpus)
    fields = {
        "corpus": corpus,
        "methods": work.params["methods"],
        "method_version": METHOD_VERSION,
        "frames": len(table),
        "left_for_fitting": marks.filter(state=Mark.State.MARKED, for_fitting=True).count(),
        "left_unplaced": max(usable(marks).count() - len(table), 0),
        "table": table,
    }
    with work.saving():
        Evaluation.objects.update_or_create(job=work.job, defaults=fields)
