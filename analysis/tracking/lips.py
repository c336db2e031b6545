"""The lips on every frame, from the lips branch alone.

Lips are (40, 2) frame pixels: the outer ring, then the inner ring. Each ring has 20 points and runs clockwise from the
corner at the picture's left.
"""

import numpy as np

from analysis.arrays import Floats
from analysis.formats.pictures import Patch
from analysis.tracking.branches import run_branch
from analysis.tracking.networks import STEM_SIZE, brightened, network
from analysis.tracking.views import bounding_view, direction

RING = 20
LEFT, TOP, RIGHT, BOTTOM = 0, 5, 10, 15  # within a ring, as seen in the picture
OUTER, INNER = slice(0, RING), slice(RING, 2 * RING)
SETTLED_PX = 0.4  # a box whose sides move less than this gives the same lips again

MESH_INDICES = [
    61, 185, 40, 39, 37, 0, 267, 269, 270, 409, 291, 375, 321, 405, 314, 17, 84, 181, 91, 146,
    78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308, 324, 318, 402, 317, 14, 87, 178, 88, 95,
]  # fmt: skip
# The branch gives each ring as its lower edge, then its upper edge.
_RING_ORDER = np.array([0, *range(11, 20), *range(10, 0, -1)])
_BRANCH_ORDER = np.concatenate((_RING_ORDER, _RING_ORDER + RING))


class LipFinder:
    """Looks at one frame near where the lips were. `step` is the face's `view.step`: the scale that the mesh knows."""

    def __init__(self, patch: Patch, near: Floats, step: float) -> None:
        self.view, self.width, self.height = bounding_view(near[OUTER], direction(near[LEFT], near[RIGHT]), step)
        self.pixels = self.view.sample(patch, *STEM_SIZE)
        (self.features,) = network("stem")(brightened(self.pixels))

    def find(self, x: float = 0.0, y: float = 0.0, widen: float = 1.0, heighten: float = 1.0) -> Floats:
        """The lips, sought in the box where they were, moved by (x, y) view units and stretched."""
        points = run_branch("lips", self.features, x, y, 0.0, self.width * widen, self.height * heighten)[0]
        return self.view.to_frame(points[_BRANCH_ORDER])

    def refind(self, lips: Floats) -> Floats:
        """The lips, sought again in the box around `lips` unless that is where they were sought."""
        box, width, height = bounding_view(self.view.from_frame(lips[OUTER]), 0.0)
        if max(abs(box.x), abs(box.y), abs(width - self.width) / 2, abs(height - self.height) / 2) < SETTLED_PX:
            return lips
        return self.find(box.x, box.y, width / self.width, height / self.height)
