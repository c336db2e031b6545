"""The inner contour from eight landmarks, clockwise from the left end (sections 5 and 6.2)."""

import numpy as np

from analysis.arrays import Floats
from analysis.measuring.liu.splines import interpolate
from analysis.measuring.opening import ACROSS, Opening

UPPER, LOWER = [0, 1, 2, 3, 4], [0, 7, 6, 5, 4]  # each from left to right
UPPER_MIDDLE, LOWER_MIDDLE = 2, 6
SIX = [1, 2, 3, 5, 6, 7]  # all but the two ends

_ANGLES = np.linspace(-np.pi, np.pi, 64, endpoint=False)
_APART = 1e-3  # keeps knots distinct where landmarks coincide


def plain_contour(eight: Floats) -> Opening:
    """Straight lines along the upper lip, and a spline along the lower."""
    upper, lower = eight[UPPER], eight[LOWER]
    upper[:, 0], knots = _rising(upper[:, 0]), _rising(lower[:, 0])
    xs = knots[0] + ACROSS * (knots[-1] - knots[0])
    return Opening.between(
        float(xs[0]), float(xs[-1]), upper, np.column_stack((xs, interpolate(knots, lower[:, 1], xs)))
    )


def round_contour(eight: Floats) -> Opening:
    """A periodic spline in polar coordinates through the six middle points, which leaves out the misplaced ends."""
    centre = eight[[UPPER_MIDDLE, LOWER_MIDDLE]].mean(axis=0)
    six = eight[SIX] - centre
    width, height = np.maximum(np.ptp(six, axis=0), _APART)
    dilation = np.array([1, width / height])  # makes the points' box a square
    x, y = (six * dilation).T
    order = np.argsort(angles := np.arctan2(y, x))
    thrice = _rising(np.concatenate([angles[order] + turn * 2 * np.pi for turn in (-1, 0, 1)]))
    radii = np.maximum(interpolate(thrice, np.tile(np.hypot(x, y)[order], 3), _ANGLES), 0)
    outline = radii[:, None] * np.column_stack((np.cos(_ANGLES), np.sin(_ANGLES))) / dilation + centre
    outline[:, 0] = np.clip(outline[:, 0], eight[:, 0].min(), eight[:, 0].max())
    return Opening.from_outline(outline)


def _rising(values: Floats) -> Floats:
    steps = _APART * np.arange(len(values))
    return np.maximum.accumulate(values - steps) + steps
