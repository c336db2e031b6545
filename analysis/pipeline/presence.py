"""Whether the tracker is looking at a mouth at all.

The lips branch gives no confidence and always returns lips. But on a real mouth it returns the same lips wherever its
box is put, while on a hand or a wall they slip along with the box. That probe costs two more runs, so it is made only
when the picture looks unlike those of this speaker that have passed it.
"""

import cv2
import numpy as np

from analysis.arrays import Floats
from analysis.tracking.lips import THUMBNAIL, LipTracker

FLAT_NORM = 20.0  # keeps noise on a flat surface from being scaled up into a pattern
GALLERY = 32

# Differences between thumbnails run from 0 (alike) through 1 (unrelated).
JUMP = 0.08  # from one frame to the next, beyond what this speech has been doing
FAMILIAR = 0.08  # no probe is needed
STRANGE = 0.18  # speech alone seldom looks this new
# Slip runs from 0 (the lips stay) to about 1 (they follow the box). Real mouths give about 0.2.
MOST_SLIP = 0.7
MOST_STRANGE_SLIP = 0.45


class Presence:
    def __init__(self) -> None:
        self._gallery = np.zeros((GALLERY, THUMBNAIL[0] * THUMBNAIL[1] * 3), np.float32)
        self._half_squares = np.full(GALLERY, np.inf, np.float32)
        self._count = 0
        self._previous: Floats | None = None
        self._usual_change = 0.0
        self._jumped = False

    def take_jump(self) -> bool:
        """Whether the picture just judged differs from the one before as after a cut. Asking clears it."""
        jumped, self._jumped = self._jumped, False
        return jumped

    def shows_mouth(self, tracker: LipTracker) -> bool:
        """Judges the frame in which the tracker has just found lips."""
        look = cv2.subtract(tracker.thumbnail, cv2.mean(tracker.thumbnail), dtype=cv2.CV_32F).ravel()  # type: ignore[call-overload]
        norm = cv2.norm(look)
        look /= norm + FLAT_NORM
        square = (norm / (norm + FLAT_NORM)) ** 2
        if self._previous is not None and not tracker.recentred:
            change = cv2.norm(look, self._previous, cv2.NORM_L2SQR) / 2
            self._jumped = change > JUMP + 3 * self._usual_change
            self._usual_change += (min(change, STRANGE) - self._usual_change) / 4
        self._previous = look
        novelty = square / 2 - max((self._gallery @ look - self._half_squares).tolist())
        if novelty < FAMILIAR:
            return True
        if tracker.slip() > (MOST_STRANGE_SLIP if self._count and novelty > STRANGE else MOST_SLIP):
            return False
        self._gallery[self._count % GALLERY], self._half_squares[self._count % GALLERY] = look, square / 2
        self._count += 1
        return True
