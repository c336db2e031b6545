"""Learns one person's rest, and optionally their widest opening. It refuses bad tracking, never anatomy."""

from collections import Counter
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import numpy as np

from analysis.arrays import Floats
from analysis.coaching.samples import MAX_GAP_S, Sample, Shape
from analysis.phonetics.vowels import Target
from analysis.pipeline.records import Measurement, Status

# A 50 mm mouth under eyes that span 90 mm. It sizes the mirror until the learner's own is known.
USUAL_RESTING_WIDTH = 0.56

# In resting widths, where 0.02 is about 1 mm.
CLOSED_B = 0.03  # below this there is no opening to judge, and A is mostly noise
REST_A_TOLERANCE = 0.15
REST_B_TOLERANCE = 0.04
REST_CORNERS_TOLERANCE = 0.08

READING_S = 1.0  # time to read the instruction, before anything counts
REST_NEEDED_S = 2.0
REST_LIMIT_S = 11.0  # with WIDEST_LIMIT_S, a calibration stays under 20 s
REST_CHECK_EVERY_S = 0.25
LEAST_MEASURED_SHARE = 0.5
LEAST_FRAMES = 10
STILL_TOLERANCE = 0.02  # share of the width across the eyes, so about 2 mm
LEAST_STILL_SHARE = 0.1  # tremor and talking both come back to one posture this often; a wandering tracker does not

WIDEST_LIMIT_S = 5.0
WIDEST_HELD_S = 0.5
COMFORTABLE_SHARE = 0.9  # of the widest opening: the most that a target's centre may ask for
LEAST_B_RADIUS = 0.04  # twice the error of measuring B


@dataclass(frozen=True, slots=True)
class Calibration:
    """`resting_width` is a share of the width across the eyes. The rest and widest shapes are in resting widths."""

    resting_width: float
    rest_a: float
    rest_b: float
    eye_width_mm: float
    widest_b: float | None = None
    rest_corners: float = 1.0  # other than 1 only when the resting width is pinned

    @property
    def measured_width(self) -> float:
        return self.resting_width * self.rest_corners

    def pinned(self, resting_width: float) -> Self:
        """The same rest, in units of a resting width that was fixed earlier."""
        factor = self.resting_width / resting_width
        rest = {name: getattr(self, name) * factor for name in ("rest_a", "rest_b", "rest_corners")}
        return replace(self, resting_width=resting_width, **rest)

    def at_rest(self, sample: Sample) -> bool:
        """Closed, or in the person's own relaxed posture. Such lips are no attempt at any vowel."""
        a, b = sample.shape
        if b < CLOSED_B:
            return True
        same_width = self.rest_b < CLOSED_B or abs(a - self.rest_a) <= REST_A_TOLERANCE
        same_corners = abs(sample.corners - self.rest_corners) <= REST_CORNERS_TOLERANCE
        return same_width and same_corners and abs(b - self.rest_b) <= REST_B_TOLERANCE

    def fit(self, targets: dict[str, Target]) -> dict[str, Target]:
        """Lower all targets in proportion until the tallest is within the person's reach."""
        if self.widest_b is None:
            return targets
        factor = COMFORTABLE_SHARE * self.widest_b / max(target.b for target in targets.values())
        if factor >= 1:
            return targets
        return {
            name: replace(target, b=target.b * factor, b_radius=max(target.b_radius * factor, LEAST_B_RADIUS))
            for name, target in targets.items()
        }

    @property
    def resting_width_mm(self) -> float:
        return self.resting_width * self.eye_width_mm

    @property
    def rest(self) -> Shape:
        return Shape(self.rest_a, self.rest_b)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(**data)


class RestCalibrator:
    """Takes as rest the posture in which the lips spend most time, so a word or a swallow does not spoil it."""

    def __init__(self, start_s: float) -> None:
        self.progress = 0.0
        self._start_s = self._last_s = self._checked_s = start_s
        self._rows: list[tuple[float, float, float, float, float]] = []  # seconds, corners, B, A, eye width
        self._failures: Counter[Status] = Counter()

    def add(self, measured: Measurement) -> Calibration | Status | None:
        """The calibration, the reason why there can be none, or None while it needs more frames."""
        now_s = measured.time_s
        frame_s, self._last_s = min(now_s - self._last_s, MAX_GAP_S), now_s
        if now_s - self._start_s < READING_S:
            return None
        if measured.status == Status.OK:
            eyes_mm = measured.eye_width_mm
            corners, b, a = measured.outer_width_mm / eyes_mm, measured.b_mm / eyes_mm, measured.a_mm / eyes_mm
            self._rows.append((frame_s, corners, b, a, eyes_mm))
        else:
            self._failures[measured.status] += 1
        out_of_time = now_s - self._start_s >= REST_LIMIT_S
        if not out_of_time and now_s - self._checked_s < REST_CHECK_EVERY_S:
            return None
        self._checked_s = now_s
        return self._judge(out_of_time)

    def _judge(self, out_of_time: bool) -> Calibration | Status | None:
        count = len(self._rows)
        if count >= LEAST_FRAMES and count >= LEAST_MEASURED_SHARE * (count + self._failures.total()):
            still = _commonest_posture(np.array(self._rows))
            self.progress = min(1.0, float(still[:, 0].sum()) / REST_NEEDED_S)
            if self.progress == 1 or (out_of_time and len(still) >= LEAST_STILL_SHARE * count):
                _, corners, b, a, eyes_mm = np.median(still, axis=0).tolist()
                return Calibration(corners, a / corners, b / corners, eyes_mm)
        if not out_of_time:
            return None
        return self._failures.most_common(1)[0][0] if self._failures.total() > count else Status.UNSTEADY


def _commonest_posture(rows: Floats) -> Floats:
    corners, b = rows[:, 1], rows[:, 2]
    near = (abs(corners[:, None] - corners) <= STILL_TOLERANCE) & (abs(b[:, None] - b) <= STILL_TOLERANCE)
    still: Floats = rows[near[near.sum(axis=1).argmax()]]
    return still


class WidestCalibrator:
    """Finds the widest opening that is kept for a moment. With none, the calibration stays as it was."""

    def __init__(self, calibration: Calibration, start_s: float) -> None:
        self.progress = 0.0
        self.calibration = calibration
        self._start_s = self._last_s = start_s
        self._openings: list[tuple[float, float]] = []  # B, seconds

    def add(self, time_s: float, sample: Sample | None) -> Calibration | None:
        frame_s, self._last_s = min(time_s - self._last_s, MAX_GAP_S), time_s
        if sample and sample.shape.b > self.calibration.rest_b + REST_B_TOLERANCE:
            self._openings.append((sample.shape.b, frame_s))
        self.progress = min(1.0, (time_s - self._start_s) / WIDEST_LIMIT_S)
        if self.progress < 1:
            return None
        held_s = 0.0
        for b, frame_s in sorted(self._openings, reverse=True):
            held_s += frame_s
            if held_s >= WIDEST_HELD_S:
                return replace(self.calibration, widest_b=b)
        return self.calibration
