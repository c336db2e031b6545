"""A method's A and B against ground truth, in the terms of Liu, Feng and Beautemps (2017)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats

MISTAKE_MM = 1.0  # the paper's two pixels
CLOSED_MM, OPEN_MM = 0.5, 2.0  # between these, a marker cannot tell an opening from the line where the lips meet
ROUND_EYE_WIDTHS = 0.4  # an opening narrower than this share of the distance between the outer eye corners: 36 mm
AGREEMENT_SD = 1.96  # Bland and Altman's limits hold 95% of differences

Flags = NDArray[np.bool_]


class Readings(NamedTuple):
    """A method's values on the marked frames; NaN where it gave none. `closed` and `round` are 1 or 0.

    `round` is NaN throughout for a method with no detector of its own.
    """

    a_px: Floats
    b_px: Floats
    closed: Floats
    round: Floats


class Errors(NamedTuple):
    """Method minus truth, over the `measured` of `frames` frames. Shares are from 0 to 1, and NaN when of nothing."""

    frames: int
    measured: int
    rmse_px: float
    bias_px: float
    sd_px: float
    total_px: float
    rmse_mm: float
    bias_mm: float
    sd_mm: float
    total_mm: float
    mean_absolute_mm: float
    over_1mm: float
    corrected: float  # of the baseline's mistakes; a frame left unmeasured is not corrected
    spoilt: float  # of the frames that the baseline had right, those that are now mistakes


class Detection(NamedTuple):
    positives: int
    negatives: int
    missed: float  # of the positives; the paper's error rate
    false_alarms: float  # of the negatives
    wrong: float  # of both


@dataclass(frozen=True)
class Comparison:
    """One entry per marked frame."""

    speaker: NDArray[Any]
    viseme: NDArray[Any]  # "" outside a labelled vowel
    a_px: Floats
    b_px: Floats
    mm_per_px: Floats
    eye_width_px: Floats
    methods: dict[str, Readings]
    baseline: str

    @property
    def is_open(self) -> Flags:
        return np.asarray(self.b_px * self.mm_per_px > OPEN_MM)

    @property
    def is_closed(self) -> Flags:
        return np.asarray(self.b_px * self.mm_per_px < CLOSED_MM)

    @property
    def is_round(self) -> Flags:
        return np.asarray(self.is_open & (self.a_px < ROUND_EYE_WIDTHS * self.eye_width_px))

    def frames_for(self, quantity: str) -> Flags:
        """`b` is judged on all frames, `a` on open lips, and `a_round` on round lips alone."""
        return {"b": np.ones(len(self.b_px), bool), "a": self.is_open, "a_round": self.is_round}[quantity]

    def groups(self, by: str) -> Iterator[tuple[str, Flags]]:
        """The frames of each `speaker` or `viseme`."""
        names = getattr(self, by)
        return ((str(name), names == name) for name in np.unique(names))

    def values_px(self, method: str, quantity: str) -> tuple[Floats, Floats]:
        """The method's values, and the true ones."""
        readings = self.methods[method]
        return (readings.b_px, self.b_px) if quantity == "b" else (readings.a_px, self.a_px)

    def errors(self, method: str, quantity: str, within: Flags | bool = True) -> Errors:
        chosen = self.frames_for(quantity) & within
        error_px, baseline_px = (
            np.subtract(*self.values_px(name, quantity))[chosen] for name in (method, self.baseline)
        )
        error_mm, baseline_mm = error_px * self.mm_per_px[chosen], baseline_px * self.mm_per_px[chosen]
        measured = np.isfinite(error_mm)
        is_right, is_mistake = np.abs(error_mm) <= MISTAKE_MM, np.abs(error_mm) > MISTAKE_MM
        return Errors(
            int(chosen.sum()),
            int(measured.sum()),
            *_moments(error_px[measured]),
            *_moments(error_mm[measured]),
            mean_absolute_mm=_mean(np.abs(error_mm[measured])),
            over_1mm=_mean(is_mistake[measured]),
            corrected=_mean(is_right[np.abs(baseline_mm) > MISTAKE_MM]),
            spoilt=_mean(is_mistake[np.abs(baseline_mm) <= MISTAKE_MM]),
        )

    def agreement_mm(self, method: str, quantity: str) -> tuple[NDArray[np.intp], Floats, Floats]:
        """For a Bland-Altman plot: the frames measured, the mean of method and truth on each, and their difference."""
        values, truth = (px * self.mm_per_px for px in self.values_px(method, quantity))
        frames = np.flatnonzero(self.frames_for(quantity) & np.isfinite(values))
        return frames, (values + truth)[frames] / 2, (values - truth)[frames]

    def closed_detection(self, method: str) -> Detection:
        return _detection(self.methods[method].closed, self.is_closed, self.is_open)

    def has_round_detector(self, method: str) -> bool:
        return bool(np.isfinite(self.methods[method].round).any())

    def round_detection(self, method: str) -> Detection:
        """Among open lips. A method with no detector says "round" when its own A is that narrow."""
        a_px, _, closed, says = self.methods[method]
        if not self.has_round_detector(method):
            says = np.where(np.isnan(a_px), math.nan, (closed == 0) & (a_px < ROUND_EYE_WIDTHS * self.eye_width_px))
        return _detection(says, self.is_round, self.is_open & ~self.is_round)


def _mean(values: NDArray[Any]) -> float:
    return float(values.mean()) if len(values) else math.nan


def _moments(errors: Floats) -> tuple[float, float, float, float]:
    """RMSE, bias, standard deviation, and the paper's total error (its equation 12), with the sample variance."""
    bias = _mean(errors)
    sd = float(errors.std(ddof=1)) if len(errors) > 1 else math.nan
    return math.sqrt(_mean(errors**2)), bias, sd, math.hypot(bias, sd)


def _detection(says: Floats, positive: Flags, negative: Flags) -> Detection:
    missed, raised = says[positive & np.isfinite(says)] == 0, says[negative & np.isfinite(says)] == 1
    return Detection(len(missed), len(raised), _mean(missed), _mean(raised), _mean(np.concatenate([missed, raised])))
