"""Finds faces with MediaPipe's BlazeFace detectors: a quick one for near faces, and one for faces at any range."""

import math
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from analysis.arrays import Floats
from analysis.formats.pictures import Patch
from analysis.tracking.networks import brightened, network
from analysis.tracking.views import View, direction

# name: (input size, and each grid of anchors as its cells a side and anchors a cell)
DETECTORS = {"near": (128, ((16, 2), (8, 6))), "far": (192, ((48, 1),))}
# How to grow and raise a detector's box, in its widths, to bound the mesh. A good fit spares the mesh a second look.
BOX_FIT = {"near": (1.07, 0.045), "far": (1.02, 0.0)}
LEAST_LOGIT = 0.0  # a probability of one half
MOST_FACES = 8


class Detection(NamedTuple):
    """A face's centre and width in frame pixels, and the angle of its eye line."""

    x: float
    y: float
    width_px: float
    angle: float


def detect(patch: Patch, detector: str = "far", square: View | None = None) -> list[Detection]:
    """The faces in a patch, or in a `square` of it whose side is one view unit. The largest comes first."""
    if square is None:
        height, width = (side / patch.scale for side in patch.rgb.shape[:2])
        square = View(patch.x + width / 2, patch.y + height / 2, 0.0, max(width, height))
    size = DETECTORS[detector][0]
    window = square._replace(step=square.step / size)
    boxes, logits = network(detector)(brightened(window.sample(patch, size, size, border=cv2.BORDER_CONSTANT)) * 2 - 1)

    cells = np.flatnonzero(logits[:, 0] > LEAST_LOGIT)
    cells = cells[np.argsort(-logits[cells, 0])]
    faces: list[Detection] = []
    for anchor, box in zip(_anchors(detector)[cells], boxes[cells], strict=True):
        centre, right_eye, left_eye = window.to_frame(anchor + box.reshape(-1, 2)[[0, 2, 3]])
        width_px, angle = float(box[2]) * window.step, direction(right_eye, left_eye)
        growth, rise = BOX_FIT[detector]
        x, y, _, _ = View(centre[0], centre[1], angle, width_px).centred(0, -rise)
        face = Detection(x, y, width_px * growth, angle)
        if face.width_px > 0 and all(math.dist(face[:2], other[:2]) > other.width_px / 2 for other in faces):
            faces.append(face)
    return sorted(faces, key=lambda face: -face.width_px)[:MOST_FACES]


@cache
def _anchors(detector: str) -> Floats:
    """The centres of the detector's cells, in its input pixels from the middle."""
    size, grids = DETECTORS[detector]
    centres = [(np.indices((side, side))[::-1].reshape(2, -1).T + 0.5) / side - 0.5 for side, _ in grids]
    return np.concatenate([grid.repeat(each, axis=0) for grid, (_, each) in zip(centres, grids, strict=True)]) * size


def close_ups(width: int, height: int) -> list[View]:
    """Overlapping squares of half the frame's longer side, in which a face too small for the whole frame shows."""
    side = max(width, height) / 2

    def centres(length: int) -> list[float]:
        count = max(math.ceil((length - side) / (side * 0.7)), 0) + 1
        return np.linspace(side / 2, length - side / 2, count).tolist() if count > 1 else [length / 2]

    return [View(x, y, 0.0, side) for y in centres(height) for x in centres(width)]
