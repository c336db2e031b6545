"""Smoothing for live values. Corpus values are never smoothed."""

import numpy as np

from analysis.arrays import Floats

# The median costs one frame. Two more at this weight cover 1 - 0.3² = 91% of a step of any size.
NEW_VALUE_WEIGHT = 0.7


class Smoother:
    """The median of three frames, which removes a one-frame glitch whole, then an exponential average."""

    def __init__(self) -> None:
        self._state: tuple[Floats, Floats, Floats] | None = None

    def smooth(self, values: Floats) -> Floats:
        older, old, smoothed = self._state or (values, values, values)
        median = np.maximum(np.minimum(older, old), np.minimum(np.maximum(older, old), values))
        result: Floats = smoothed + NEW_VALUE_WEIGHT * (median - smoothed)
        self._state = old, values, result
        return result
