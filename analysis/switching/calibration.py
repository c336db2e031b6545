"""Learns a person's range from a few slow openings, made in their own time."""

from collections import deque
from itertools import accumulate, groupby

import numpy as np

from analysis.arrays import Floats
from analysis.pipeline.records import Measurement, Status
from analysis.switching.gate import Range, is_open_at, signal_mm

OPENINGS = 3
# B serves wherever it can. Lips that move too little to show a gap still change their outer height, but that
# drifts more, so it must show one opening more.
SIGNALS = {"b_mm": OPENINGS, "outer_height_mm": OPENINGS + 1}
MEMORY_S = 30.0
CHECK_EVERY_S = 0.25
HELD_S = 0.35  # syllables are shorter
LEAST_RANGE_MM = 0.5
LEAST_RANGE_IN_NOISE = 6  # the threshold then lies about three deviations from either state
LEAST_FRAMES = 12
_MAD_TO_SD = 1.4826


class RangeCalibrator:
    def __init__(self) -> None:
        self.openings = 0  # seen so far
        self._rows: deque[tuple[float, ...]] = deque()  # time, then each signal
        self._checked_s = -np.inf

    def add(self, measured: Measurement) -> Range | None:
        """The range, once enough clear openings have been seen."""
        if measured.status != Status.OK:
            return None
        now_s = measured.time_s
        self._rows.append((now_s, *(signal_mm(measured, signal) for signal in SIGNALS)))
        while now_s - self._rows[0][0] > MEMORY_S:
            self._rows.popleft()
        if now_s - self._checked_s < CHECK_EVERY_S or len(self._rows) < LEAST_FRAMES:
            return None
        self._checked_s, self.openings = now_s, 0
        times_s, *columns = np.array(self._rows).T
        for (signal, needed), values_mm in zip(SIGNALS.items(), columns, strict=True):
            if found := _two_states(values_mm, signal):
                openings = _clear_openings(times_s, values_mm, found)
                self.openings = max(self.openings, min(openings, OPENINGS))
                if openings >= needed:
                    return found
        return None


def _two_states(values_mm: Floats, signal: str) -> Range | None:
    """The medians on either side of Otsu's threshold, if they stand clear of the scatter about them."""
    ordered = np.sort(values_mm)
    below = np.arange(1, len(ordered))
    sums = np.cumsum(ordered - ordered.mean())[:-1]
    split = int(np.argmax(sums**2 / (below * (len(ordered) - below)))) + 1
    sides = ordered[:split], ordered[split:]
    closed_mm, open_mm = (float(np.median(side)) for side in sides)
    noise_mm = _MAD_TO_SD * np.mean([np.median(abs(side - np.median(side))) for side in sides])
    if open_mm - closed_mm < max(LEAST_RANGE_MM, LEAST_RANGE_IN_NOISE * noise_mm):
        return None
    return Range(closed_mm, open_mm, signal)


def _clear_openings(times_s: Floats, values_mm: Floats, lip_range: Range) -> int:
    """How many times in a row, up to now, the lips were held open and then held closed."""
    smooth_mm = np.median([values_mm[:-2], values_mm[1:-1], values_mm[2:]], axis=0)
    states = accumulate(map(lip_range.level, smooth_mm), lambda was, level: is_open_at(level, was), initial=False)
    runs = [(state, list(run)) for state, run in groupby(zip(states, times_s, strict=False), lambda pair: pair[0])]
    held = best = 0
    for index, (is_open, run) in enumerate(runs):
        if run[-1][1] - run[0][1] < HELD_S:
            held = 0
        elif is_open or held % 2:
            held += 1
        if index >= len(runs) - 2:  # the newest run may yet grow
            best = max(best, held // 2)
    return best
