"""Gaussian ellipses of points in the A-B plane."""

import math
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats

MIN_POINTS = 3  # fewer have no spread in two directions
SHARE_INSIDE = 0.68
OUTLINE_POINTS = 48


class Spread(NamedTuple):
    """`sd` is NaN for one point. `outline` has no points for fewer than `MIN_POINTS`."""

    mean: Floats
    sd: Floats
    outline: Floats


def gaussian_spread(points: Floats, *, share: float = SHARE_INSIDE) -> Spread:
    """The ellipse that holds `share` of the Gaussian fitted to (n, 2) points, as a closed line."""
    mean = points.mean(axis=0)
    sd = points.std(axis=0, ddof=1) if len(points) > 1 else np.full(2, math.nan)
    if len(points) < MIN_POINTS:
        return Spread(mean, sd, np.empty((0, 2)))
    variances, axes = np.linalg.eigh(np.cov(points.T))
    radius = math.sqrt(-2 * math.log(1 - share))  # the chi-squared quantile for two degrees of freedom
    angles = np.linspace(0, 2 * math.pi, OUTLINE_POINTS + 1)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return Spread(mean, sd, mean + (circle * radius * np.sqrt(variances.clip(0))) @ axes.T)
