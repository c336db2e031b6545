"""The gesture that starts a phrase and confirms it: from closed lips, open, hold still, and close."""

from collections import deque
from enum import Enum, auto

import numpy as np

from analysis.switching.gate import Reading

QUIET_S = 0.5  # closed beforehand; in speech, lips meet for about 0.1 s
RELEASE_S = 2.5  # to close in, once the hold is complete; lips that stay open longer are resting
MOST_WOBBLE = 0.45  # of the hold's own level, between its 10th and 90th percentiles; syllables swing by more


class Gesture(Enum):
    HOLD = auto()
    OTHER = auto()  # an opening that was too short, too long or too unsteady


class HoldWatcher:
    def __init__(self, hold_s: float) -> None:
        self.progress = 0.0  # of the hold; at 1, closing the lips completes it
        self.is_ready = False  # whether the lips have been closed for long enough to begin one
        self._hold_s = hold_s
        self._closed_s: float | None = None
        self._opened_s = 0.0
        self._held_s: float | None = None
        self._window: deque[Reading] = deque()

    def add(self, reading: Reading) -> Gesture | None:
        """The gesture that this reading ends, if any. Lips that were open from the first make none."""
        if reading.is_open:
            self._closed_s = None
            return self._while_open(reading) if self.is_ready else None
        ended = None
        if self._window:
            ended = Gesture.OTHER if self._held_s is None else Gesture.HOLD
            self._forget()
        if self._closed_s is None:
            self._closed_s = reading.time_s
        self.is_ready = reading.time_s - self._closed_s >= QUIET_S
        return ended

    def _while_open(self, reading: Reading) -> Gesture | None:
        now_s = reading.time_s
        if not self._window:
            self._opened_s = now_s
        self._window.append(reading)
        while now_s - self._window[0].time_s > self._hold_s:
            self._window.popleft()
        if self._held_s is None and now_s - self._opened_s >= self._hold_s and self._is_steady():
            self._held_s = now_s
        # Slow lips get as long again to settle as they must hold.
        if now_s > (self._opened_s + 2 * self._hold_s if self._held_s is None else self._held_s + RELEASE_S):
            self._forget()
            return Gesture.OTHER
        self.progress = min((now_s - self._opened_s) / self._hold_s, 0.95) if self._held_s is None else 1.0
        return None

    def _is_steady(self) -> bool:
        low, middle, high = np.percentile([reading.level for reading in self._window], (10, 50, 90))
        return bool(high - low <= MOST_WOBBLE * middle)

    def _forget(self) -> None:
        self._window.clear()
        self._held_s, self.progress, self.is_ready = None, 0.0, False
