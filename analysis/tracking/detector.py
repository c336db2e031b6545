"""Finds faces with MediaPipe's full-range BlazeFace."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from analysis.formats.pictures import Patch
from analysis.tracking.networks import brightened, network
from analysis.tracking.views import View, direction

INPUT_PX = 192
GRID = 48  # one anchor at the centre of each cell
LEAST_LOGIT = 0.0  # a probability of one half
MOST_FACES = 8


class Detection(NamedTuple):
    """A face's centre and width in frame pixels, and the angle of its eye line."""

    x: float
    y: float
    width_px: float
    angle: float


def detect(patch: Patch, window: View | None = None) -> list[Detection]:
    """The faces in a patch, or in a window on it of `INPUT_PX` view units; the largest comes first."""
    if window is None:
        height, width = (side / patch.scale for side in patch.rgb.shape[:2])
        window = View(patch.x + width / 2, patch.y + height / 2, 0.0, max(width, height) / INPUT_PX)
    pixels = window.sample(patch, INPUT_PX, INPUT_PX, border=cv2.BORDER_CONSTANT)
    boxes, logits = network("detector")(brightened(pixels) * 2 - 1)

    cells = np.flatnonzero(logits[:, 0] > LEAST_LOGIT)
    cells = cells[np.argsort(-logits[cells, 0])]
    anchors = (np.column_stack((cells % GRID, cells // GRID)) + 0.5 - GRID / 2) * (INPUT_PX / GRID)
    boxes = boxes[cells]
    faces: list[Detection] = []
    for anchor, box in zip(anchors, boxes, strict=True):
        centre, right_eye, left_eye = window.to_frame(anchor + box.reshape(-1, 2)[[0, 2, 3]])
        face = Detection(centre[0], centre[1], float(box[2]) * window.step, direction(right_eye, left_eye))
        if face.width_px > 0 and all(math.dist(face[:2], other[:2]) > other.width_px / 2 for other in faces):
            faces.append(face)
    return sorted(faces, key=lambda face: -face.width_px)[:MOST_FACES]


def close_ups(width: int, height: int) -> list[View]:
    """Overlapping windows of half the frame's longer side, in which a face too small for the whole frame shows."""
    side = max(width, height) / 2

    def centres(length: int) -> list[float]:
        count = max(math.ceil((length - side) / (side * 0.7)), 0) + 1
        return np.linspace(side / 2, length - side / 2, count).tolist() if count > 1 else [length / 2]

    return [View(x, y, 0.0, side / INPUT_PX) for y in centres(height) for x in centres(width)]
