"""What the method takes from one frame: a line of luminance, the DCT of the lips, and eight landmarks."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from analysis.arrays import Floats
from analysis.measuring.liu.contours import LOWER_MIDDLE, UPPER_MIDDLE
from analysis.measuring.liu.splines import smoother
from analysis.measuring.method import Mouth
from analysis.tracking.lips import BOTTOM, LEFT, RIGHT, RING, TOP

MM_PER_PX = 0.5
SMOOTHING_P = 0.01
LINE_PX = 160  # from above the upper lip to the chin, on the widest opening
LINE_WIDTH_PX = 3
ABOVE_LIPS_PX = 16  # rows are counted from this far above the upper lip, so that they move with the head
REGION_PX = (110, 75)
DCT_SIDE = 10

# The tracker's points that stand where the 68-point scheme has its eight inner points.
EIGHT = RING + np.array([0, 3, 5, 7, 10, 13, 15, 17])


class Sight(NamedTuple):
    """Lengths and points are nominal millimetres in the mouth's view; rows are places on the line of luminance."""

    luminance: Floats
    derivative: Floats
    dct: Floats
    eight: Floats
    first_row_mm: float
    outer_lower_mm: float
    outer_width_mm: float

    @property
    def raw_b_mm(self) -> float:
        return float(self.eight[LOWER_MIDDLE, 1] - self.eight[UPPER_MIDDLE, 1])

    @property
    def inner_lower_row(self) -> float:
        return self.row(float(self.eight[LOWER_MIDDLE, 1]))

    def row(self, y_mm: float) -> float:
        return (y_mm - self.first_row_mm) / MM_PER_PX


def look(mouth: Mouth) -> Sight:
    points, view = mouth.points, mouth.view._replace(step=mouth.view.step * MM_PER_PX)
    first_row = points[TOP, 1] / MM_PER_PX - ABOVE_LIPS_PX
    line_view = view.centred(points[RING + BOTTOM, 0] / MM_PER_PX, first_row + (LINE_PX - 1) / 2)
    luminance = cv2.cvtColor(line_view.sample(mouth.patch, LINE_WIDTH_PX, LINE_PX), cv2.COLOR_RGB2GRAY).mean(axis=1)
    region = cv2.cvtColor(view.sample(mouth.patch, *REGION_PX), cv2.COLOR_RGB2GRAY).astype(np.float32)
    dct = (_cosines(REGION_PX[1]) @ region @ _cosines(REGION_PX[0]).T).ravel()
    return Sight(
        luminance=luminance,
        derivative=_differentiator() @ luminance,
        dct=dct / max(float(dct[0]), 1.0),  # relative to the mean level, so that a template outlasts a change of light
        eight=points[EIGHT],
        first_row_mm=float(first_row * MM_PER_PX),
        outer_lower_mm=float(points[BOTTOM, 1]),
        outer_width_mm=float(points[RIGHT, 0] - points[LEFT, 0]),
    )


def smoothed(luminance: Floats) -> Floats:
    return smoother(LINE_PX, SMOOTHING_P) @ luminance


@cache
def _differentiator() -> Floats:
    """Smooths, differentiates and smooths again (section 6.1)."""
    smooth = smoother(LINE_PX, SMOOTHING_P)
    return np.asarray(smooth @ np.gradient(smooth, axis=0))


@cache
def _cosines(length: int) -> Floats:
    """The first rows of the orthonormal DCT-II."""
    rows = np.cos(np.pi / length * np.outer(np.arange(DCT_SIDE), np.arange(length) + 0.5)) * np.sqrt(2 / length)
    rows[0] /= np.sqrt(2)
    return np.asarray(rows, np.float32)
