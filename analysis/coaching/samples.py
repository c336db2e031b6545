"""The live mouth as coaching sees it: smoothed, and in the learner's own resting widths."""

from dataclasses import dataclass
from math import cos, radians, sin
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats
from analysis.coaching.smoothing import Smoother
from analysis.pipeline.records import Measurement, Status

# After a longer break in measuring, what the lips did before says nothing about what they do now.
MAX_GAP_S = 0.35


class Shape(NamedTuple):
    """A and B in resting widths."""

    a: float
    b: float


class Pose(NamedTuple):
    """Where the opening lies in the frame, and how many pixels a resting width takes there."""

    x_px: float
    y_px: float
    width_px: float
    roll_deg: float


@dataclass(frozen=True, slots=True)
class Sample:
    time_s: float
    shape: Shape
    corners: float  # distance between the mouth's corners
    contour: Floats  # (32, 2), about the opening's centre, along the eye line
    pose: Pose


class Sampler:
    """Turns one learner's measurements, in time order, into samples."""

    def __init__(self) -> None:
        self._smoother = Smoother()
        self._last_s = -np.inf

    def sample(self, measured: Measurement, resting_width: float) -> Sample | None:
        """None when the frame has no value. `resting_width` is a share of the width across the eyes."""
        if measured.status != Status.OK or measured.contour is None:
            return None
        if measured.time_s - self._last_s > MAX_GAP_S:
            self._smoother = Smoother()
        self._last_s = measured.time_s

        centre = measured.contour.mean(axis=0)
        roll = radians(measured.roll_deg)
        level = (measured.contour - centre) @ np.array([[cos(roll), -sin(roll)], [sin(roll), cos(roll)]])
        lengths_mm = (measured.a_mm, measured.b_mm, measured.outer_width_mm)
        values_mm = np.concatenate((lengths_mm, level.ravel() * measured.mm_per_px))
        values = self._smoother.smooth(values_mm / measured.eye_width_mm) / resting_width
        a, b, corners = values[:3].tolist()
        width_px = resting_width * measured.eye_width_mm / measured.mm_per_px
        pose = Pose(float(centre[0]), float(centre[1]), float(width_px), float(measured.roll_deg))
        return Sample(measured.time_s, Shape(a, b), corners, values[3:].reshape(-1, 2), pose)
