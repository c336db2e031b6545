"""The real size of a speaker's face."""

import math
from bisect import insort
from dataclasses import replace

from analysis.errors import InputError
from analysis.tracking.face import Face

IRIS_MM = 11.7  # nearly the same in everyone from about two years of age
PUPIL_DISTANCES_MM = (35.0, 85.0)  # from an infant's to past any adult's


class Scale:
    """Estimates the distance between the outer eye corners as the median over key frames."""

    def __init__(self, pupil_distance_mm: float | None = None) -> None:
        least, most = PUPIL_DISTANCES_MM
        if pupil_distance_mm is not None and not least <= pupil_distance_mm <= most:
            raise InputError(f"The pupil distance must be in millimetres, from {least:g} to {most:g}.")
        self._pupil_distance_mm = pupil_distance_mm
        # Sorted. The poor ones come from blinks and coarse crops, and count only while there is nothing better.
        self._good: list[float] = []
        self._poor: list[float] = []
        self._eye_shares: list[float] = []
        self.fixed_mm: float | None = None

    def add(self, face: Face, *, sharp: bool) -> Face:
        """Learns from a key frame, and returns its face with this speaker's usual eye width for its breadth."""
        if self._pupil_distance_mm is None:
            mm_per_px = IRIS_MM / face.iris_px
        else:
            mm_per_px = self._pupil_distance_mm / face.pupil_distance_px
        if sharp and face.eyes_open:
            insort(self._good, face.eye_width_px * mm_per_px)
            insort(self._eye_shares, face.eye_width_px / face.breadth_px)
        else:
            insort(self._poor, face.eye_width_px * mm_per_px)
        return replace(face, eye_width_px=face.breadth_px * _median(self._eye_shares)) if self._eye_shares else face

    @property
    def eye_width_mm(self) -> float:
        return _median(self._good or self._poor) if self.fixed_mm is None else self.fixed_mm


def _median(ordered: list[float]) -> float:
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2 if ordered else math.nan
