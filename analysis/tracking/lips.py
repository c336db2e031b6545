"""The lips on every frame, from the lips branch alone.

Lips are (40, 2) frame pixels: the outer ring, then the inner ring. Each ring has 20 points and runs clockwise from the
corner at the picture's left.
"""

import math

import numpy as np

from analysis.arrays import Floats
from analysis.formats.pictures import Patch
from analysis.tracking.branches import run_branch
from analysis.tracking.networks import STEM_SIZE, brightened, network
from analysis.tracking.views import bounding_view, bounds, direction

RING = 20
LEFT, TOP, RIGHT, BOTTOM = 0, 5, 10, 15  # within a ring, as seen in the picture
OUTER, INNER = slice(0, RING), slice(RING, 2 * RING)
SETTLED_PX = (0.8, 1.5)  # how far a side of the box must have moved to call for a second look, and a third

MESH_INDICES = [
    61, 185, 40, 39, 37, 0, 267, 269, 270, 409, 291, 375, 321, 405, 314, 17, 84, 181, 91, 146,
    78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308, 324, 318, 402, 317, 14, 87, 178, 88, 95,
]  # fmt: skip
# The branch gives each ring as its lower edge, then its upper edge.
_RING_ORDER = np.array([0, *range(11, 20), *range(10, 0, -1)])
_BRANCH_ORDER = np.concatenate((_RING_ORDER, _RING_ORDER + RING))

PROBE_PX = (4.0, 3.0)  # how far the box is moved each way to see whether the lips slip
_SIDES = np.array([[(i + side) % RING + ring for i in range(-4, 5) for ring in (0, RING)] for side in (LEFT, RIGHT)])


class LipFinder:
    """Looks at one frame near where the lips were. `step` is the face's `view.step`: the scale that the mesh knows."""

    def __init__(self, patch: Patch, near: Floats, step: float) -> None:
        self._view, *self._size = bounding_view(near[OUTER], direction(near[LEFT], near[RIGHT]), step)
        self.pixels = self._view.sample(patch, *STEM_SIZE)
        (self._features,) = network("stem")(brightened(self.pixels))

    def find(self) -> Floats:
        """The lips. They are sought again in their own box, when that is not the box in which they were found."""
        box = (0.0, 0.0, *self._size)
        points = self._seek(*box)
        for settled_px in SETTLED_PX:
            x, y, width, height = found = bounds(points[OUTER])
            if max(abs(x - box[0]) + abs(width - box[2]) / 2, abs(y - box[1]) + abs(height - box[3]) / 2) < settled_px:
                break
            box, points = found, self._seek(*found)
        return self._view.to_frame(points)

    def slip(self, lips: Floats) -> float:
        """The share of a movement of the box that the lips follow, on the side of the mouth where it is larger."""
        x, y, width, height = bounds(self._view.from_frame(lips[OUTER]))
        dx, dy = PROBE_PX
        moved = self._seek(x + dx, y + dy, width, height) - self._seek(x - dx, y - dy, width, height)
        return float(np.hypot(*moved.T)[_SIDES].mean(axis=1).max()) / (2 * math.hypot(dx, dy))

    def _seek(self, x: float, y: float, width: float, height: float) -> Floats:
        return run_branch("lips", self._features, x, y, 0.0, width, height)[0][_BRANCH_ORDER]
