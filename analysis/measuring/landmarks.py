"""`mediapipe`: the tracker's inner ring as it stands, which is the baseline for every other method."""

import numpy as np

from analysis.arrays import Floats
from analysis.measuring.method import Method, Mouth
from analysis.measuring.opening import Opening
from analysis.tracking.lips import LEFT, RIGHT, RING

OPEN_MM = 2.0  # the rings of closed lips lie up to about this far apart

_UPPER_EDGE = np.arange(LEFT, RIGHT + 1)
_LOWER_EDGE = np.array([LEFT, *range(RING - 1, RIGHT - 1, -1)])
# The outer ring's upper edge, the inner ring's upper and lower edges, and the outer ring's lower edge.
_EDGES = np.array([_UPPER_EDGE, _UPPER_EDGE + RING, _LOWER_EDGE + RING, _LOWER_EDGE])


def lip_edges(points: Floats) -> Floats:
    """The four edges of levelled lips from the top down, as (4, 11, 2) points whose x never falls."""
    edges = points[_EDGES]
    edges[..., 0] = np.maximum.accumulate(edges[..., 0], axis=1)
    return edges


def inner_ring(points: Floats) -> Opening:
    """The opening that the landmarks claim. Its A is the distance between the inner corners, even on closed lips."""
    _, upper, lower, _ = lip_edges(points)
    opening = Opening.between(float(upper[0, 0]), float(upper[-1, 0]), upper, lower)
    opening.is_open = opening.b > OPEN_MM
    return opening


class Uncorrected(Method):
    def measure(self, mouth: Mouth) -> Opening:
        return inner_ring(mouth.points)
