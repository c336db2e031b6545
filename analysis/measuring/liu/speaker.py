"""A speaker's template, lip thickness and DCT detectors, and how they are fitted.

The paper fits them to an expert's marks. Without marks, the frames on which the landmarks leave no doubt stand in.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from analysis.arrays import Floats
from analysis.measuring.fittable import Fittable, Model, stored_array
from analysis.measuring.liu.sight import DCT_SIDE, MM_PER_PX, Sight
from analysis.measuring.liu.template import LENGTH_PX, MIDDLE, PLAIN_V, search, unit, window
from analysis.measuring.opening import STATIONS, Opening

SURELY_CLOSED_MM, SURELY_OPEN_MM = 0.6, 2.0  # of the landmarks' B
# Round lips pull the corners in. Widths are shares of the resting width; between the two, a frame teaches nothing.
SURELY_ROUND, SURELY_UNROUND = 0.92, 0.96
USUAL_RESTING_WIDTH_MM = 52.0  # nominal; for a speaker whose lips have not been seen closed
MARKED_ROUND = 0.7  # a marked opening is round when narrower than this share of the landmarks' A
TRAINING_INTERVAL_PX = (8, 10)  # around the tracker's outer edge
# Grey levels a pixel. In flat light the luminance does not fall under the lip, and there is no "V" to follow.
LEAST_DIP = 0.2


class Observation(NamedTuple):
    sight: Sight
    mark: Opening | None


class Detector(NamedTuple):
    """Accepts frames whose DCT lies near the mean of its examples (sections 6.1.3 and 6.2)."""

    template: Floats
    threshold: float

    def distance(self, dct: Floats) -> float:
        """In thresholds: a frame is accepted below 1."""
        return float(np.linalg.norm(dct - self.template)) / self.threshold


@dataclass(frozen=True)
class Speaker:
    """A part that too few frames showed is None, and the landmarks then answer in its place."""

    template: Floats = field(default_factory=lambda: unit(PLAIN_V))
    vllt_px: float | None = None  # the validated lower lip thickness
    resting_width_mm: float = USUAL_RESTING_WIDTH_MM
    closed: Detector | None = None
    round: Detector | None = None

    def to_model(self) -> Model:
        model = {"template": self.template.tolist(), "vllt_px": self.vllt_px, "resting_width_mm": self.resting_width_mm}
        for name, detector in (("closed", self.closed), ("round", self.round)):
            model[name] = detector and {"template": detector.template.tolist(), "threshold": detector.threshold}
        return model

    @classmethod
    def from_model(cls, model: Model) -> Self:
        closed, rounded = (
            part and Detector(stored_array(part["template"], DCT_SIDE**2), _positive(part["threshold"]))
            for part in (model["closed"], model["round"])
        )
        vllt_px = None if model["vllt_px"] is None else _positive(model["vllt_px"])
        width_mm = _positive(model["resting_width_mm"])
        return cls(stored_array(model["template"], LENGTH_PX), vllt_px, width_mm, closed, rounded)


def _positive(value: float) -> float:
    if not 0 < value < 1e6:
        raise ValueError("out of range")
    return float(value)


def fit(observations: Sequence[Observation]) -> Speaker:
    sights = [sight for sight, _ in observations]
    heights, widths = np.array([(sight.raw_b_mm, sight.outer_width_mm) for sight in sights]).T
    closed, opened = heights < SURELY_CLOSED_MM, heights > SURELY_OPEN_MM
    marked = np.array([mark is not None for _, mark in observations])
    marked_round = np.zeros_like(marked)
    for index, (sight, mark) in enumerate(observations):
        if mark is not None:
            opened[index] = mark.is_open and mark.b > SURELY_CLOSED_MM
            closed[index] = not opened[index]
            marked_round[index] = mark.a < MARKED_ROUND * np.ptp(sight.eight[:, 0])
    resting_mm = float(np.median(widths[closed])) if _enough(closed) else USUAL_RESTING_WIDTH_MM
    rounded = opened & np.where(marked, marked_round, widths < SURELY_ROUND * resting_mm)
    unrounded = opened & np.where(marked, ~marked_round, widths > SURELY_UNROUND * resting_mm)
    dcts = np.array([sight.dct for sight in sights])
    template, vllt_px = _fit_edge([observations[index] for index in np.flatnonzero(opened).tolist()])
    detectors = _fit_detector(dcts, closed, opened, marked), _fit_detector(dcts, rounded, unrounded, marked)
    return Speaker(template, vllt_px, resting_mm, *detectors)


def _enough(chosen: Floats) -> bool:
    return bool(chosen.sum() >= Fittable.LEAST_EXAMPLES)


def _fit_detector(dcts: Floats, examples: Floats, others: Floats, marked: Floats) -> Detector | None:
    """The threshold is the one that misses the smallest shares of the examples and of the others together."""
    if _enough(examples & marked) and _enough(others & marked):
        examples, others = examples & marked, others & marked
    if not (_enough(examples) and _enough(others)):
        return None
    template = dcts[examples].mean(axis=0)
    near, far = (np.sort(np.linalg.norm(dcts[kind] - template, axis=1)) for kind in (examples, others))
    distances = np.unique(np.concatenate((near, far, [0])))
    cuts = (distances[:-1] + distances[1:]) / 2
    if not len(cuts):
        return None
    gain = np.searchsorted(near, cuts) / len(near) - np.searchsorted(far, cuts) / len(far)
    return Detector(template, float(cuts[gain.argmax()]))


def _fit_edge(opened: Sequence[Observation]) -> tuple[Floats, float | None]:
    """The mean derivative around the outer edge, and that edge's usual distance from the inner edge (section 6.1.2)."""
    template = unit(PLAIN_V)
    if len(opened) < Fittable.LEAST_EXAMPLES:
        return template, None
    sights = [sight for sight, _ in opened]
    landmarked = np.array([sight.inner_lower_row for sight in sights])
    starts = np.array([sight.row(sight.outer_lower_mm) for sight in sights])
    rows = _rows(sights, template, starts, TRAINING_INTERVAL_PX)
    dips = np.array([window(sight.derivative, row) for sight, row in zip(sights, rows.tolist(), strict=True)])
    if np.median(dips[:, MIDDLE]) > -LEAST_DIP:
        return template, None
    template = unit(dips.mean(axis=0))
    rows = _rows(sights, template, rows, TRAINING_INTERVAL_PX)
    thicknesses = [
        row - sight.row(float(mark.bottom[STATIONS // 2]))
        for (sight, mark), row in zip(opened, rows, strict=True)
        if mark is not None
    ]
    vllt_px = _commonest(np.array(thicknesses) if len(thicknesses) >= Fittable.LEAST_EXAMPLES else rows - landmarked)
    return template, max(vllt_px, 1 / MM_PER_PX)


def _rows(sights: Sequence[Sight], template: Floats, starts: Floats, interval_px: tuple[int, int]) -> Floats:
    pairs = zip(sights, starts.tolist(), strict=True)
    return np.array([search(sight.derivative, template, start, interval_px).row for sight, start in pairs])


def _commonest(values: Floats) -> float:
    """The mean of the densest half. A tracker's mistakes scatter, so they fall outside it even when they are many."""
    ordered, half = np.sort(values), len(values) // 2
    start = int((ordered[half:] - ordered[: len(values) - half]).argmin())
    return float(ordered[start : start + half + 1].mean())
