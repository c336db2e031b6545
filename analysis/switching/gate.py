"""Open or closed, by one person's own range."""

from collections import deque
from dataclasses import asdict, dataclass
from statistics import median
from typing import Any, NamedTuple, Self

from analysis.measuring.method import NOMINAL_EYE_WIDTH_MM
from analysis.pipeline.records import Measurement, Status

FORMAT_VERSION = 1
# Shares of the range. The gap between them stops a tremor from flickering, and both lie low because lips tire.
OPENS_AT, CLOSES_AT = 0.55, 0.35
MAX_GAP_S = 0.4  # a longer break in tracking could hide a whole movement


def signal_mm(measured: Measurement, signal: str) -> float:
    """A length in nominal millimetres, which depend neither on the camera's distance nor on the iris."""
    return float(getattr(measured, signal) * NOMINAL_EYE_WIDTH_MM / measured.eye_width_mm)


@dataclass(frozen=True, slots=True)
class Range:
    """Where a person's lips lie when closed and when open. `signal` names a field of `Measurement`."""

    closed_mm: float
    open_mm: float
    signal: str = "b_mm"

    def level(self, value_mm: float) -> float:
        """0 when closed and 1 when open. It can lie beyond both."""
        return (value_mm - self.closed_mm) / (self.open_mm - self.closed_mm)

    def to_json(self) -> dict[str, Any]:
        return {"version": FORMAT_VERSION, **asdict(self)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(data["closed_mm"], data["open_mm"], data["signal"])


class Reading(NamedTuple):
    time_s: float
    level: float
    is_open: bool


def is_open_at(level: float, was_open: bool) -> bool:
    return level > (CLOSES_AT if was_open else OPENS_AT)


class Gate:
    """Takes the median of three frames, which removes a one-frame glitch, and dates it by the middle one."""

    def __init__(self, lip_range: Range) -> None:
        self._range = lip_range
        self._recent: deque[tuple[float, float]] = deque(maxlen=3)
        self._is_open = False

    def read(self, measured: Measurement) -> Reading | None:
        """None for a frame with no value, and for the first two after a break."""
        if measured.status != Status.OK:
            return None
        if self._recent and measured.time_s - self._recent[-1][0] > MAX_GAP_S:
            self._recent.clear()
        self._recent.append((measured.time_s, self._range.level(signal_mm(measured, self._range.signal))))
        if len(self._recent) < 3:
            return None
        level = median(level for _, level in self._recent)
        # Lips on their way across count from halfway, so that the gap between the thresholds delays nothing.
        is_across = (level > 0.5) != self._is_open
        if is_across and any(is_open_at(seen, self._is_open) != self._is_open for seen in (level, self._recent[2][1])):
            self._is_open = not self._is_open
        return Reading(self._recent[1][0], level, self._is_open)
