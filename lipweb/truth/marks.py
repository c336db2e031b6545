"""Choosing frames to mark, and storing marks."""

import random
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from django.db.models import F, Q, QuerySet

from analysis.arrays import Floats
from analysis.evaluating.sampling import Candidates, spread_sample
from analysis.evaluating.truth import Truth
from lipweb.corpora.models import Corpus, Recording, Speaker, Track
from lipweb.corpora.tracks import load_track
from lipweb.truth.models import TIME_DECIMALS, Mark

FRAMES_PER_PICK = 100  # of a speaker's frames looked through for each one wanted, which is enough to meet rare shapes
TRACKS_PER_PICK = 10  # likewise for stills

# A mark made under another field order is of another instant, and has to be made again.
MARKED = Q(state=Mark.State.MARKED, field_order=F("recording__field_order"))
WAITING = ~MARKED & ~Q(state=Mark.State.SKIPPED)


class Sighting(NamedTuple):
    frame: int
    time_s: float
    truth: Truth


def marks_of(corpus: Corpus) -> QuerySet[Mark]:
    heavy = ("recording__token_rows", "recording__aligned")
    return Mark.objects.filter(recording__corpus=corpus).select_related("recording").defer(*heavy).order_by("pk")


def usable(marks: QuerySet[Mark]) -> QuerySet[Mark]:
    """Those that an evaluation may use."""
    return marks.filter(MARKED, for_fitting=False)


def outlines_by_recording(marks: QuerySet[Mark]) -> dict[int, dict[int, Floats | None]]:
    """Outlines by recording id and frame, with None for closed lips. Marks that give only sizes are left out."""
    found: dict[int, dict[int, Floats | None]] = {}
    for mark in marks.filter(MARKED).filter(Q(outline__isnull=False) | Q(b=0)).order_by("recording", "frame"):
        found.setdefault(mark.recording_id, {})[mark.frame] = mark.truth.outline
    return found


def fitting_marks(speaker: Speaker) -> dict[int, dict[int, Floats | None]]:
    return outlines_by_recording(marks_of(speaker.corpus).filter(recording__speaker=speaker, for_fitting=True))


def choose_frames(speaker: Speaker, method: str, count: int, *, for_fitting: bool) -> list[Mark]:
    """Unsaved marks on up to `count` of the speaker's measured frames, spread over lip shapes."""
    taken = list(Mark.objects.filter(recording__speaker=speaker).values_list("recording", "time_s"))
    tracks = Track.objects.filter(recording__speaker=speaker, method=method, measured_frames__gt=0)
    tracks = tracks.exclude(recording__kind="still", recording__marks__isnull=False)
    rows = list(tracks.order_by("pk").values_list("pk", "measured_frames"))
    random.Random(len(taken)).shuffle(rows)
    enough = int(np.searchsorted(np.cumsum([frames for _, frames in rows]), count * FRAMES_PER_PICK)) + 1
    ids = [pk for pk, _ in rows[: min(max(enough, count), count * TRACKS_PER_PICK)]]
    found = [_candidates(track) for track in tracks.filter(pk__in=ids).select_related("recording__corpus")]
    numbers, *columns = np.concatenate([np.empty((5, 0)), *found], axis=1)
    frames = Candidates(*columns)
    return [
        Mark(
            recording_id=int(frames.recording[index]),
            frame=int(numbers[index]),
            time_s=round(float(frames.time_s[index]), TIME_DECIMALS),
            for_fitting=for_fitting,
        )
        for index in spread_sample(frames, count, taken=taken, seed=len(taken))
    ]


def _candidates(track: Track) -> Floats:
    frames = load_track(track, ["frame", "time_s", "a_mm", "b_mm"])
    frames = frames[np.isfinite(frames["b_mm"])]
    ids = np.full(len(frames), track.recording_id)
    return np.array([frames["frame"], ids, frames["time_s"], frames["a_mm"], frames["b_mm"]])


def add_marks(recording: Recording, truths: Iterable[Sighting], *, origin: str, for_fitting: bool = False) -> int:
    """Store truth by time, and count it. It replaces earlier imports, but never what was marked in the editor."""
    drawn = set(recording.marks.filter(MARKED, origin=Mark.Origin.EDITOR).values_list("time_s"))
    marks = {}
    for frame, time_s, truth in truths:
        mark = Mark(
            recording=recording, time_s=round(float(time_s), TIME_DECIMALS), origin=origin, for_fitting=for_fitting
        )
        mark.frame, mark.truth = frame, truth
        if (mark.time_s,) not in drawn:
            marks[mark.time_s] = mark
    replaced = ("frame", "field_order", "state", "origin", "for_fitting", "outline", "a", "b", "unit")
    Mark.objects.bulk_create(
        marks.values(), update_conflicts=True, unique_fields=("recording", "time_s"), update_fields=replaced
    )
    return len(marks)
