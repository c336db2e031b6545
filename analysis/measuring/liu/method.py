"""The steps of figure 2, for one frame after another."""

from collections import deque
from collections.abc import Sequence
from math import nan
from typing import NamedTuple, Self

import numpy as np

from analysis.arrays import Floats
from analysis.measuring.fittable import Fittable, Model
from analysis.measuring.landmarks import OPEN_MM
from analysis.measuring.liu import speaker
from analysis.measuring.liu.contours import LOWER, plain_contour, round_contour
from analysis.measuring.liu.sight import MM_PER_PX, Sight, look, smoothed
from analysis.measuring.liu.speaker import SURELY_CLOSED_MM, SURELY_ROUND, SURELY_UNROUND, Observation, Speaker
from analysis.measuring.liu.template import LENGTH_PX, MIDDLE, Match, TemplateTracker
from analysis.measuring.method import Mouth
from analysis.measuring.opening import STATIONS, Opening

PARTED_MM = 1.2  # a smaller B is the line between closed lips
# With no fit, as in live practice, the method fits itself now and then to the frames that it has seen last.
REFIT_FRAMES, REMEMBERED_FRAMES = 60, 600


class Curves(NamedTuple):
    """Figure 9 for one frame. `*_mm` are places down the middle of the mouth, in its view.

    On a frame that skips the template search, its three curves are empty and its three places are NaN.
    """

    y_mm: Floats
    luminance: Floats
    smoothed: Floats
    derivative: Floats  # grey levels per 0.5 mm
    landmarks_mm: tuple[float, float]  # the tracker's inner and outer edges of the lower lip
    is_closed: bool
    is_round: bool
    template_y_mm: Floats = np.empty(0)
    template: Floats = np.empty(0)  # at its best place, scaled to fit the derivative
    correlation_y_mm: Floats = np.empty(0)
    correlation: Floats = np.empty(0)
    start_mm: float = nan
    outer_lower_mm: float = nan
    inner_lower_mm: float = nan


class LiuMethod(Fittable):
    extras = ("closed", "round", "closed_distance", "round_distance", "b_correction_px")

    def __init__(self, fitted: Speaker | None = None) -> None:
        self.speaker = fitted or Speaker()
        self._recent: deque[Observation] | None = None if fitted else deque(maxlen=REMEMBERED_FRAMES)
        self._seen = 0
        self._tracker = TemplateTracker()
        self._last: tuple[Sight, Match | None, bool, bool] | None = None

    def observe(self, mouth: Mouth, mark: Opening | None) -> Observation:
        return Observation(look(mouth), mark)

    @classmethod
    def fit(cls, observations: Sequence[Observation]) -> Model:
        return speaker.fit(observations).to_model()

    @classmethod
    def load(cls, model: Model) -> Self:
        return cls(Speaker.from_model(model))

    def reset(self) -> None:
        self._tracker.reset()
        self._last = None

    def measure(self, mouth: Mouth) -> Opening:
        sight = look(mouth)
        self._learn(sight)
        known = self.speaker
        closed_distance = known.closed.distance(sight.dct) if known.closed else nan
        round_distance = known.round.distance(sight.dct) if known.round else nan
        is_closed = closed_distance < 1 if known.closed else sight.raw_b_mm < SURELY_CLOSED_MM
        pursed = sight.outer_width_mm < (SURELY_ROUND + SURELY_UNROUND) / 2 * known.resting_width_mm
        match, lowering_mm = self._lower_lip(sight, is_closed)
        eight = sight.eight.copy()
        eight[LOWER[1:-1], 1] += lowering_mm
        is_open = sight.raw_b_mm + lowering_mm > (OPEN_MM if is_closed else PARTED_MM)
        is_round = is_open and (round_distance < 1 if known.round else pursed)
        opening = round_contour(eight) if is_round else plain_contour(eight)
        if not is_open:
            opening = Opening.closed(opening.left + opening.a / 2, float(opening.top[STATIONS // 2]))
        values = (float(is_closed), float(is_round), closed_distance, round_distance, lowering_mm * mouth.view.step)
        opening.extras = dict(zip(self.extras, values, strict=True))
        self._last = sight, match, is_closed, is_round
        return opening

    def _learn(self, sight: Sight) -> None:
        if self._recent is not None:
            self._recent.append(Observation(sight, None))
            self._seen += 1
            if self._seen % REFIT_FRAMES == 0:
                self.speaker = speaker.fit(list(self._recent))

    def _lower_lip(self, sight: Sight, is_closed: bool) -> tuple[Match | None, float]:
        """The outer edge, and how far it moves the inner landmarks down. They never move up (section 6.1.2)."""
        vllt_px = self.speaker.vllt_px
        if is_closed or vllt_px is None:
            self._tracker.reset()
            return None, 0.0
        start = (
            sight.inner_lower_row + vllt_px if sight.raw_b_mm > SURELY_CLOSED_MM else sight.row(sight.outer_lower_mm)
        )
        match = self._tracker.find(sight.derivative, self.speaker.template, start)
        return match, max(0.0, match.row - vllt_px - sight.inner_lower_row) * MM_PER_PX

    def curves(self) -> Curves | None:
        """What the method saw in the frame just measured; None if that could not be measured."""
        if self._last is None:
            return None
        sight, match, is_closed, is_round = self._last

        def places(first_row: float, count: int) -> Floats:
            return sight.first_row_mm + (first_row + np.arange(count)) * MM_PER_PX

        landmarks_mm = float(places(sight.inner_lower_row, 1)[0]), sight.outer_lower_mm
        signals = sight.luminance, smoothed(sight.luminance), sight.derivative
        curves = Curves(places(0, len(sight.luminance)), *signals, landmarks_mm, is_closed, is_round)
        if match is None or self.speaker.vllt_px is None:
            return curves
        outer_mm = float(places(match.row, 1)[0])
        return curves._replace(
            template_y_mm=places(match.row - MIDDLE, LENGTH_PX),
            template=match.template * match.correlation.max() / (match.template @ match.template),
            correlation_y_mm=places(match.first_row, len(match.correlation)),
            correlation=match.correlation,
            start_mm=float(places(match.start_row, 1)[0]),
            outer_lower_mm=outer_mm,
            inner_lower_mm=max(landmarks_mm[0], outer_mm - self.speaker.vllt_px * MM_PER_PX),
        )
