"""A recording a few seconds at a time, so that an hour costs a page no more than a sentence does."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from analysis.arrays import Floats
from analysis.corpus.views import Window, face_window, whole_window
from analysis.pipeline.tracks import Frames, frame_type
from analysis.tracking.lips import RING
from lipweb.corpora.models import Recording, Track
from lipweb.corpora.tracks import load_track
from lipweb.dashboards.wording import listed, note_for

PART_S = 5.0  # a sentence, with its phones still legible; converting it takes about a second
FACE_SIDE, WHOLE_SIDE = 448, 768  # pixels, at most
OVERVIEW_POINTS = 1200  # about one for each pixel across the page
VALUES = ("a_mm", "b_mm", "raw_a_mm", "raw_b_mm")
_COLUMNS = ("time_s", "status", "state", *VALUES, "eye_width_mm", "mm_per_px", "contour", "lips")


def frame_times(recording: Recording, track: Track | None) -> Floats:
    """Until a recording is measured, its frames are taken to be evenly spaced."""
    if track:
        return np.asarray(load_track(track, ["time_s"])["time_s"])
    rate_hz = recording.rate_hz or 1
    return np.arange(max(round((recording.duration_s or 0) * rate_hz), 1)) / rate_hz


def count_parts(times_s: Floats) -> int:
    return int(times_s[-1] // PART_S) + 1


@dataclass
class Part:
    recording: Recording
    track: Track | None
    index: int
    is_whole: bool  # whether to show the whole picture, and not only the face

    @cached_property
    def _all_times_s(self) -> Floats:
        return frame_times(self.recording, self.track)

    @cached_property
    def rows(self) -> slice:
        """A part that falls in a gap between frames holds the frame before the gap."""
        start, stop = np.searchsorted(self._all_times_s, [self.index * PART_S, (self.index + 1) * PART_S]).tolist()
        return slice(min(start, stop - 1), stop)

    @property
    def times_s(self) -> Floats:
        return self._all_times_s[self.rows]

    @cached_property
    def frames(self) -> Frames:
        if self.track is None:
            return np.empty(0, frame_type())
        return load_track(self.track, _COLUMNS, start=self.rows.start, stop=self.rows.stop)

    @cached_property
    def window(self) -> Window:
        face = None if self.is_whole else face_window(self.frames, FACE_SIDE)
        size = self.recording.width or 2, self.recording.height or 2
        return face or whole_window(*size, min(WHOLE_SIDE, max(size)))

    def as_json(self) -> dict[str, Any]:
        """The type `Part` of frontend/dashboards/player.js, but for the picture's address."""
        frames, start_s = self.frames, self.index * PART_S
        end_s = float(self._all_times_s[-1]) + 1 / (self.recording.rate_hz or 1)
        return {
            "index": self.index,
            "span": [start_s, start_s + PART_S if self.index else min(PART_S, end_s)],
            "size": [self.window.width, self.window.height],
            "firstFrame": self.rows.start,
            "times": listed(self.times_s, 4),
            "notes": [note_for(state or status) for state, status in frames[["state", "status"]].tolist()],
            "values": {name: listed(frames[name]) for name in VALUES},
            "contours": {
                "corrected": self._outlines(frames["contour"]),
                "raw": self._outlines(frames["lips"][:, RING:]),
            },
        }

    def _outlines(self, points: Floats) -> list[list[float]]:
        placed = self.window.from_frame(points.astype(float)).round(1)
        return [[] if math.isnan(outline[0, 0]) else outline.ravel().tolist() for outline in placed]


def aperture_overview(track: Track) -> dict[str, Any]:
    """The greatest B in each stretch, so that no opening drops out of the picture."""
    frames = load_track(track, ["time_s", "b_mm"])
    starts = np.arange(0, len(frames), math.ceil(len(frames) / OVERVIEW_POINTS))
    return {
        "span": [0, float(frames["time_s"][-1])],
        "times": listed(frames["time_s"][starts]),
        "b_mm": listed(np.fmax.reduceat(frames["b_mm"], starts), 1),
    }


def frame_number(recording: Recording, track: Track | None, time_s: float) -> int:
    return int(np.abs(frame_times(recording, track) - time_s).argmin())


def frame_at(track: Track, time_s: float) -> np.void:
    """The frame nearest to a time, with all of its columns."""
    index = frame_number(track.recording, track, time_s)
    frame: np.void = load_track(track, start=index, stop=index + 1)[0]
    return frame
