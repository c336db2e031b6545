"""Turned and scaled windows on a frame."""

import cmath
import math
from typing import Any, NamedTuple

import cv2
import numpy as np

from analysis.arrays import Floats, Image
from analysis.formats.pictures import Patch, Region

ALIASING_STEP = 2.0  # sampling more coarsely than this, in source pixels, needs averaging first


class View(NamedTuple):
    """A window centred on frame point (`x`, `y`), whose x axis points along `angle` (radians, clockwise).

    View points count from the window's centre, in units of `step` frame pixels.
    """

    x: float
    y: float
    angle: float
    step: float

    def to_frame(self, points: Floats) -> Floats:
        return _as_pairs(_as_complex(points) * cmath.rect(self.step, self.angle) + complex(self.x, self.y))

    def from_frame(self, points: Floats) -> Floats:
        return _as_pairs((_as_complex(points) - complex(self.x, self.y)) * cmath.rect(1 / self.step, -self.angle))

    def centred(self, x: float, y: float) -> "View":
        """The same window, moved to its own point (x, y)."""
        cos, sin = math.cos(self.angle) * self.step, math.sin(self.angle) * self.step
        return View(self.x + cos * x - sin * y, self.y + sin * x + cos * y, self.angle, self.step)

    def region(self, width: float, height: float, frame_width: int, frame_height: int) -> Region | None:
        """The part of the frame under a window of this size. None when that is outside the frame."""
        cos, sin = abs(math.cos(self.angle)) * self.step / 2, abs(math.sin(self.angle)) * self.step / 2
        reach_x, reach_y = cos * width + sin * height, sin * width + cos * height
        left, top = max(int(self.x - reach_x), 0), max(int(self.y - reach_y), 0)
        right, bottom = min(int(self.x + reach_x) + 1, frame_width), min(int(self.y + reach_y) + 1, frame_height)
        if right - left < 2 or bottom - top < 2:
            return None
        return Region(left, top, right - left, bottom - top, min(1.0, 1 / self.step))

    def sample(self, patch: Patch, width: int, height: int, *, border: int = cv2.BORDER_REPLICATE) -> Image:
        """The window's pixels. Pixel [row, column] shows view point (column - (width-1)/2, row - (height-1)/2)."""
        rgb, x, y, scale = patch
        while self.step * scale > ALIASING_STEP and min(rgb.shape[:2]) > 3:
            even = rgb[: rgb.shape[0] & ~1, : rgb.shape[1] & ~1]
            rgb, scale = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), scale / 2
        first = self.centred((1 - width) / 2, (1 - height) / 2)
        cos, sin = math.cos(self.angle) * self.step * scale, math.sin(self.angle) * self.step * scale
        matrix = np.array(((cos, -sin, (first.x - x) * scale - 0.5), (sin, cos, (first.y - y) * scale - 0.5)))
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(rgb, matrix, (width, height), flags=flags, borderMode=border)


def _as_complex(points: Floats) -> Any:
    return np.ascontiguousarray(points, np.float64).view(np.complex128)


def _as_pairs(points: Any) -> Floats:
    return points.view(np.float64)  # type: ignore[no-any-return]


def direction(start: Floats, end: Floats) -> float:
    """The angle of the line from `start` to `end`, in radians, clockwise in the picture."""
    return math.atan2(end[1] - start[1], end[0] - start[0])


def bounding_view(points: Floats, angle: float, step: float = 1.0) -> tuple[View, float, float]:
    """The view centred on the points' bounding box along `angle`, and that box's width and height in view units."""
    view = View(0.0, 0.0, angle, step)
    x, y, width, height = bounds(view.from_frame(points))
    return view.centred(x, y), width, height


def bounds(points: Floats) -> tuple[float, float, float, float]:
    """The centre, width and height of the points' bounding box."""
    xs, ys = points.T.tolist()  # for a few dozen points, lists are several times quicker than arrays
    left, right, top, bottom = min(xs), max(xs), min(ys), max(ys)
    return (left + right) / 2, (top + bottom) / 2, right - left, bottom - top


def covers(patch: Patch, points: Floats) -> bool:
    """Whether all the frame points lie inside the patch."""
    x, y, width, height = bounds(points)
    reach_y, reach_x = (side / patch.scale / 2 for side in patch.rgb.shape[:2])
    return bool(
        abs(x - patch.x - reach_x) + width / 2 <= reach_x and abs(y - patch.y - reach_y) + height / 2 <= reach_y
    )


def whole_frame(width: int, height: int, longer_side: int) -> Region:
    """The whole frame, shrunk to at most `longer_side` pixels."""
    return Region(0, 0, width, height, min(1.0, longer_side / max(width, height)))
