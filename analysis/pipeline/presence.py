"""Whether the tracker is looking at a mouth at all.

The lips branch gives no confidence and always returns lips. But on a real mouth it returns the same lips wherever its
box is put, while on a hand or a wall they slip along with the box. That probe costs two more runs, so it is made only
when the picture looks unlike those of this speaker that have passed it.
"""

import cv2
import numpy as np

from analysis.arrays import Floats, Image
from analysis.tracking.lips import LipFinder

THUMBNAIL = (16, 12)  # of 4 x 4 cells, from the middle of the lip finder's picture
FLAT_NORM = 20.0  # keeps noise on a flat surface from being scaled up into a pattern
GALLERY = 32

# Differences between thumbnails run from 0 (alike) through 1 (unrelated).
FAMILIAR = 0.06  # no probe is needed
STRANGE = 0.18  # speech alone seldom looks this new
# Slip runs from 0 (the lips stay) to about 1 (they follow the box). Real mouths give about 0.2.
MOST_SLIP = 0.7
MOST_STRANGE_SLIP = 0.45


class Presence:
    def __init__(self) -> None:
        self._gallery = np.zeros((GALLERY, THUMBNAIL[0] * THUMBNAIL[1] * 3), np.float32)
        self._squares = np.full(GALLERY, np.inf, np.float32)
        self._count = 0
        self._previous: Floats | None = None
        self.change = 0.0  # the difference between the last two pictures

    def shows_mouth(self, finder: LipFinder, lips: Floats) -> bool:
        look = _thumbnail(finder.pixels)
        self.change = 0.0 if self._previous is None else cv2.norm(look, self._previous, cv2.NORM_L2SQR) / 2
        self._previous = look
        square = float(look @ look)
        novelty = (min((self._squares - 2 * (self._gallery @ look)).tolist()) + square) / 2
        if novelty < FAMILIAR:
            return True
        if finder.slip(lips) > (MOST_STRANGE_SLIP if self._count and novelty > STRANGE else MOST_SLIP):
            return False
        self._gallery[self._count % GALLERY], self._squares[self._count % GALLERY] = look, square
        self._count += 1
        return True


def _thumbnail(pixels: Image) -> Floats:
    (height, width, _), (columns, rows) = pixels.shape, THUMBNAIL
    middle = pixels[height // 2 - 2 * rows : height // 2 + 2 * rows, width // 2 - 2 * columns : width // 2 + 2 * columns]
    small = cv2.resize(middle, THUMBNAIL, interpolation=cv2.INTER_AREA)
    look = cv2.subtract(small, cv2.mean(small), dtype=cv2.CV_32F).ravel()  # type: ignore[call-overload]
    return look / np.float32(cv2.norm(look) + FLAT_NORM)
