"""The lips on every frame, from the lips branch alone.

Lips are (40, 2) frame pixels: the outer ring, then the inner ring. Each ring has 20 points and runs clockwise from the
corner at the picture's left.
"""

import math

import cv2
import numpy as np

from analysis.arrays import Floats, Image
from analysis.formats.pictures import Patch
from analysis.tracking.branches import run_branch
from analysis.tracking.networks import STEM_SIZES, brightened, light_level, network
from analysis.tracking.views import bounding_view, bounds, direction

RING = 20
LEFT, TOP, RIGHT, BOTTOM = 0, 5, 10, 15  # within a ring, as seen in the picture
OUTER, INNER = slice(0, RING), slice(RING, 2 * RING)
# MediaPipe itself uses 1 and 1.5. Seen a little larger and closer, a small opening less often reads as closed.
ZOOM, MARGIN = 1.1, 1.4  # of the mesh's scale, and of the lips' bounds
RIM_PX = 4  # the least room that a crop leaves around the box
SETTLED_PX = (1.2, 2.0)  # how far a side of the box must have moved to call for a second look, and a third
FIRST_SETTLED_PX = (0.0, 0.5)  # likewise when starting from the mesh's coarse lips
MOST_DRIFT_PX, MOST_TILT = 3.0, math.radians(3)  # of the lips in the window, before it is centred on them again
MOST_RESCALE = 0.04
THUMBNAIL, CELL_PX = (16, 12), 4
STILL = 0.022  # of the light level: what an edge that moves by about 0.3 mm does to a thumbnail's cell

MESH_INDICES = [
    61, 185, 40, 39, 37, 0, 267, 269, 270, 409, 291, 375, 321, 405, 314, 17, 84, 181, 91, 146,
    78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308, 324, 318, 402, 317, 14, 87, 178, 88, 95,
]  # fmt: skip
# The branch gives each ring as its lower edge, then its upper edge.
_RING_ORDER = np.array([0, *range(11, 20), *range(10, 0, -1)])
_BRANCH_ORDER = np.concatenate((_RING_ORDER, _RING_ORDER + RING))

PROBE_PX = (4.0, 3.0)  # how far the box is moved each way to see whether the lips slip
OPEN_SLIP = 0.35  # the extra slip of a mouth that is open as high as it is wide
_SIDES = np.array([[(i + side) % RING + ring for i in range(-4, 5) for ring in (0, RING)] for side in (LEFT, RIGHT)])


class LipTracker:
    """Follows lips from `near`, frame by frame. `step` is the face's `view.step`: the scale that the mesh knows.

    Its window stays put until the lips leave the middle, so that thumbnails of it can be compared.
    """

    _box: tuple[float, float, float, float]  # around `lips` in the window: centre, width and height
    _stem: str
    _source: Image | None  # the thumbnail of the frame that gave `lips`
    _looked: bool

    def __init__(self, near: Floats, step: float) -> None:
        self.lips = near
        self._step, self._settled = step / ZOOM, False
        self._centre()

    def rescale(self, step: float) -> None:
        """Follows the face's size, unless it has barely changed: each new window moves the lips a little."""
        if abs(step / ZOOM / self._step - 1) > MOST_RESCALE:
            self._step, self._off_centre = step / ZOOM, True

    def look(self, patch: Patch) -> None:
        """Takes in the next frame, and sets `level` (see `light_level`), `thumbnail` and whether it `recentred`."""
        if self._off_centre:
            self._centre()
        self.recentred, self._looked = not self._looked, True
        self._pixels = self.view.sample(patch, *STEM_SIZES[self._stem])
        (height, width, _), (columns, rows) = self._pixels.shape, THUMBNAIL
        top, left = (height - CELL_PX * rows) // 2, (width - CELL_PX * columns) // 2
        middle = self._pixels[top : height - top, left : width - left]
        self.thumbnail = cv2.resize(middle, THUMBNAIL, interpolation=cv2.INTER_AREA)
        self.level = light_level(self.thumbnail)

    @property
    def unchanged(self) -> bool:
        """Whether this frame is so like the one that gave `lips` that the networks would give them again."""
        return self._source is not None and cv2.norm(self.thumbnail, self._source, cv2.NORM_INF) <= self.level * STILL

    def find(self) -> Floats:
        """This frame's lips. They are sought again in their own box, when they were not found in the middle of it."""
        (self._features,) = network(self._stem)(brightened(self._pixels, self.level))
        box = self._box
        for settled_px in (*(SETTLED_PX if self._settled else FIRST_SETTLED_PX), math.inf):
            self._points = self._seek(*box)
            x, y, width, height = self._found = bounds(self._points[OUTER])
            if max(abs(x - box[0]) + abs(width - box[2]) / 2, abs(y - box[1]) + abs(height - box[3]) / 2) < settled_px:
                break
            box = self._found
        return self.view.to_frame(self._points)

    def slip(self) -> float:
        """The share of a movement of the box that the lips follow, on the side of the mouth where it is larger.

        The corners of a wide-open mouth are vague in any picture, so some is taken off for that.
        """
        (x, y, width, height), (dx, dy) = self._found, PROBE_PX
        moved = self._seek(x + dx, y + dy, width, height) - self._seek(x - dx, y - dy, width, height)
        share = float(np.hypot(*moved.T)[_SIDES].mean(axis=1).max()) / (2 * math.hypot(dx, dy))
        return share - OPEN_SLIP * math.dist(self._points[RING + TOP], self._points[RING + BOTTOM]) / max(width, 1)

    def accept(self, lips: Floats) -> None:
        """Goes on from the lips just found."""
        self.lips, self._box, self._source, self._settled = lips, self._found, self.thumbnail, True
        tilted = abs(direction(self._points[LEFT], self._points[RIGHT])) > MOST_TILT
        self._off_centre = tilted or math.hypot(*self._box[:2]) > MOST_DRIFT_PX or _stem_for(self._box) != self._stem

    def _centre(self) -> None:
        angle = direction(self.lips[LEFT], self.lips[RIGHT])
        self.view, width, height = bounding_view(self.lips[OUTER], angle, self._step)
        self._box = (0.0, 0.0, width, height)
        self._stem, self._off_centre, self._looked = _stem_for(self._box), False, False
        self._source = None

    def _seek(self, x: float, y: float, width: float, height: float) -> Floats:
        return run_branch("lips", self._features, x, y, 0.0, width * MARGIN, height * MARGIN)[0].take(
            _BRANCH_ORDER, axis=0
        )


def _stem_for(box: tuple[float, float, float, float]) -> str:
    (x, y, width, height), (most_width, most_height) = box, STEM_SIZES["small_stem"]
    fits = width * MARGIN + 2 * abs(x) + RIM_PX <= most_width and height * MARGIN + 2 * abs(y) + RIM_PX <= most_height
    return "small_stem" if fits else "stem"
