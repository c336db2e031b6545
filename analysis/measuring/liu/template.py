"""HD-CTM: finds the lower lip's outer edge as the "V" in the luminance's derivative (section 6.1.1)."""

from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats

LENGTH_PX = 20
MIDDLE = LENGTH_PX // 2  # a template's position is the row under this sample
FIXED_SHARE = 0.75  # alpha in equation 6
FIRST_INTERVAL_PX = (3, 18)  # rows searched above and below the starting row
TRACKED_INTERVAL_PX = (3, 6)

PLAIN_V = -np.exp(-(((np.arange(LENGTH_PX) - MIDDLE) / 5) ** 2))  # stands in until a speaker's own is learnt


class Match(NamedTuple):
    row: float
    start_row: int  # k0
    first_row: int  # the row of `correlation[0]`
    correlation: Floats
    template: Floats


def window(curve: Floats, row: float, reach: int = 0) -> Floats:
    """The samples under a template placed at `row`, and `reach` more on each side. The ends continue outwards."""
    start = round(row) - MIDDLE - reach
    return curve.take(np.arange(start, start + LENGTH_PX + 2 * reach), mode="clip")


def unit(template: Floats) -> Floats:
    return template / max(float(np.sqrt(template @ template)), 1e-9)


def search(derivative: Floats, template: Floats, start_row: float, interval_px: tuple[int, int]) -> Match:
    """Equations 8 and 9. A parabola through the peak places it between rows."""
    above, below = interval_px
    start = round(start_row)
    correlation = np.correlate(window(derivative, start, below), template)[below - above :]
    peak, offset = int(correlation.argmax()), 0.0
    if 0 < peak < len(correlation) - 1:
        before, at, after = correlation[peak - 1 : peak + 2].tolist()
        offset = (after - before) / (2 * (2 * at - before - after))
    return Match(start - above + peak + offset, start, start - above, correlation, template)


class TemplateTracker:
    """Follows the edge from frame to frame."""

    def __init__(self) -> None:
        self._previous: tuple[float, Floats] | None = None  # the last row, and the derivative around it

    def reset(self) -> None:
        self._previous = None

    def find(self, derivative: Floats, fixed: Floats, start_row: float) -> Match:
        """`start_row` is where the search begins on a first frame (equation 10)."""
        match = None
        if self._previous is not None:
            row, seen = self._previous
            hybrid = FIXED_SHARE * fixed + (1 - FIXED_SHARE) * unit(seen)
            shift = int(np.correlate(window(derivative, row), seen, "full").argmax()) - (LENGTH_PX - 1)
            match = search(derivative, hybrid, row + shift, TRACKED_INTERVAL_PX)
        # A track that has left the first-frame interval is on some other edge, and would stay there.
        if match is None or not -FIRST_INTERVAL_PX[0] - 1 <= match.row - start_row <= FIRST_INTERVAL_PX[1]:
            match = search(derivative, fixed, start_row, FIRST_INTERVAL_PX)
        self._previous = match.row, window(derivative, match.row)
        return match
