"""How the pixels stored in a file map onto the upright, square-pixel frame."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from analysis.arrays import Floats, Image
from analysis.errors import InputError

# Above 8K video (33 million) and the 108-megapixel phone cameras; one such frame takes 360 MB as RGB.
MAX_PIXELS = 120_000_000
# Anamorphic formats reach 2:1. Anything far beyond is a damaged header or a typing slip.
MAX_PIXEL_ASPECT = 4.0


class Orientation(NamedTuple):
    """The steps that turn a stored picture upright: swap the axes, then reverse either."""

    transposed: bool = False
    flip_x: bool = False
    flip_y: bool = False

    def apply(self, image: Image) -> Image:
        if self.transposed:
            image = cv2.transpose(image)
        if self.flip_x or self.flip_y:
            image = cv2.flip(image, -1 if self.flip_x and self.flip_y else int(self.flip_x))
        return image


class Box(NamedTuple):
    """A rectangle by its edges."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, slots=True)
class Geometry:
    """A file's stored size, the shape of its pixels (width over height) and its orientation.

    Pixels are made square by changing the width, as players do: 720x576 at 16:15 becomes 768x576.
    """

    stored_width: int
    stored_height: int
    pixel_aspect: float = 1.0
    orientation: Orientation = Orientation()  # noqa: RUF009

    def __post_init__(self) -> None:
        if not 1 / MAX_PIXEL_ASPECT <= self.pixel_aspect <= MAX_PIXEL_ASPECT:
            raise InputError(f"a pixel aspect of {self.pixel_aspect:g} is not plausible; give one from 0.25 to 4")
        if self.stored_width * self.stored_height > MAX_PIXELS:
            raise too_large()

    @property
    def square_size(self) -> tuple[int, int]:
        """Width and height with square pixels, before turning upright."""
        return max(1, round(self.stored_width * self.pixel_aspect)), self.stored_height

    @property
    def size(self) -> tuple[int, int]:
        """Width and height of the upright frame."""
        width, height = self.square_size
        return (height, width) if self.orientation.transposed else (width, height)

    def to_upright(self, stored_points: Floats) -> Floats:
        """Convert points of shape (..., 2). In both systems the first pixel's centre is (0.5, 0.5)."""
        points = np.asarray(stored_points, float) * (self.square_size[0] / self.stored_width, 1)
        if self.orientation.transposed:
            points = points[..., ::-1]
        return np.asarray(np.where(self.orientation[1:], np.subtract(self.size, points), points))

    def turn_back(self, box: Box) -> Box:
        """Where a box of the upright frame lies before turning."""
        box = self._flip(box)
        return _transpose(box) if self.orientation.transposed else box

    def turn_upright(self, box: Box) -> Box:
        """The inverse of `turn_back`."""
        return self._flip(_transpose(box) if self.orientation.transposed else box)

    def _flip(self, box: Box) -> Box:
        _, flip_x, flip_y = self.orientation
        if not (flip_x or flip_y):
            return box
        width, height = self.size
        left, right = (width - box.right, width - box.left) if flip_x else (box.left, box.right)
        top, bottom = (height - box.bottom, height - box.top) if flip_y else (box.top, box.bottom)
        return Box(left, top, right, bottom)


def too_large() -> InputError:
    return InputError(f"the picture has more than {MAX_PIXELS // 10**6} million pixels; save it at a smaller size")


def _transpose(box: Box) -> Box:
    return Box(box.top, box.left, box.bottom, box.right)
