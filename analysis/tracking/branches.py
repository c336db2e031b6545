"""The attention branches of MediaPipe's face mesh, which refine the lips and eyes from shared features."""

import math

import cv2
import numpy as np

from analysis.arrays import Floats
from analysis.tracking.networks import network

CELLS = 16
STRIDE = 4


def run_branch(
    name: str, features: Floats, x: float, y: float, angle: float, width: float, height: float
) -> list[Floats]:
    """Runs a branch on a box of the image that gave `features`; each result is (n, 2) points.

    The box and the points are in pixels from that image's centre.
    """
    cos, sin = math.cos(angle), math.sin(angle)
    across, down = width / CELLS / STRIDE, height / CELLS / STRIDE
    (xx, xy), (yx, yy) = (cos * across, -sin * down), (sin * across, cos * down)
    middle = (CELLS - 1) / 2
    first_x = (features.shape[1] - 1) / 2 + x / STRIDE - middle * (xx + xy)
    first_y = (features.shape[0] - 1) / 2 + y / STRIDE - middle * (yx + yy)
    matrix = np.array(((xx, xy, first_x), (yx, yy, first_y)))
    cells = cv2.warpAffine(features, matrix, (CELLS, CELLS), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    half = CELLS * STRIDE / 2
    to_image = np.array(((xx, xy, x - half * (xx + xy)), (yx, yy, y - half * (yx + yy))))
    return [cv2.transform(result.reshape(1, -1, 2), to_image)[0] for result in network(name)(cells)]
