"""`mediapipe`: the tracker's inner ring as it stands, which is the baseline for every other method."""

import numpy as np

from analysis.arrays import Floats
from analysis.measuring.method import Method, Mouth
from analysis.measuring.opening import Opening
from analysis.tracking.lips import LEFT, RIGHT, RING

OPEN_MM = 2.0  # the rings of closed lips lie up to about this far apart

# The inner ring's upper and lower edges, each from left to right.
_EDGES = RING + np.array([range(LEFT, RIGHT + 1), [LEFT, *range(RING - 1, RIGHT - 1, -1)]])


def inner_ring(points: Floats) -> Opening:
    """The opening that the landmarks claim. Its A is the distance between the inner corners, even on closed lips."""
    edges = points[_EDGES]
    edges[..., 0] = np.maximum.accumulate(edges[..., 0], axis=1)  # interpolation needs an x that never falls
    upper, lower = edges
    opening = Opening.between(float(upper[0, 0]), float(upper[-1, 0]), upper, lower)
    opening.is_open = opening.b > OPEN_MM
    return opening


class Uncorrected(Method):
    def measure(self, mouth: Mouth) -> Opening:
        return inner_ring(mouth.points)
