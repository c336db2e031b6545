"""The real size of a speaker's face."""

import math
from bisect import insort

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
        self._good: list[float] = []  # sorted
        self._poor: list[float] = []  # from blinks and coarse crops; used only while there is nothing better
        self.fixed_mm: float | None = None

    def add(self, face: Face, *, sharp: bool) -> None:
        if self._pupil_distance_mm is None:
            mm_per_px = IRIS_MM / face.iris_px
        else:
            mm_per_px = self._pupil_distance_mm / face.pupil_distance_px
        insort(self._good if sharp and face.eyes_open else self._poor, face.eye_width_px * mm_per_px)

    @property
    def eye_width_mm(self) -> float:
        if self.fixed_mm is not None:
            return self.fixed_mm
        widths = self._good or self._poor
        return (widths[len(widths) // 2] + widths[(len(widths) - 1) // 2]) / 2 if widths else math.nan
