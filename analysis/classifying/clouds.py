"""The lips as a cloud of `POINTS` points: millimetres from their centre, with x right, y down and z away."""

import cv2
import numpy as np

from analysis.arrays import Floats, Image
from analysis.errors import InputError
from analysis.formats.clouds import Cloud
from analysis.formats.pictures import ArrayPicture
from analysis.measuring.method import Mouth
from analysis.pipeline import Pipeline
from analysis.tracking.face import MESH_PX, find_face
from analysis.tracking.lips import MESH_INDICES, OUTER

POINTS = 80  # as many as the mesh has on the lips
LEAST_POINTS = 20
# The mesh's two rings between the outer and the inner edge of the lips.
MIDDLE_RINGS = [
    76, 184, 74, 73, 72, 11, 302, 303, 304, 408, 306, 307, 320, 404, 315, 16, 85, 180, 90, 77,
    62, 183, 42, 41, 38, 12, 268, 271, 272, 407, 292, 325, 319, 403, 316, 15, 86, 179, 89, 96,
]  # fmt: skip
MOST_LIPS_MM = 120  # a larger cloud holds more than lips
MOST_DEPTH_MM = 40  # from the lips' median: anything further is the throat, or a stray reading
METRES_BELOW, CENTIMETRES_BELOW = 1.5, 15.0  # extents that lips or a face cannot have in a finer unit
PORTRAIT_PX = (128, 512)  # the least and most that a coloured cloud is drawn across
OUTLIER_PERCENT = 0.5


def mesh_cloud(mouth: Mouth) -> Floats | None:
    """From MediaPipe's mesh, whose depth is a network's estimate. Its edges are moved to the tracker's finer ones."""
    picture, window = mouth.picture, mouth.face.view
    region = window.region(MESH_PX, MESH_PX, picture.width, picture.height)
    patch = region and picture.face_patch(region)
    if (face := patch and find_face(patch, window)) is None:
        return None
    mesh = face.mesh[MESH_INDICES + MIDDLE_RINGS]
    moved = mouth.lips - mesh[: len(mouth.lips), :2]
    between = moved.reshape(2, -1, 2).mean(axis=0)
    flat = mesh[:, :2] + np.concatenate([moved, between, between])
    return _centred(np.column_stack([mouth.view.from_frame(flat), mesh[:, 2] / mouth.view.step]))


def depth_cloud(mouth: Mouth, depth_mm: Floats) -> Floats:
    """The readings inside the lips' outer contour. The depth image must be registered to the picture."""
    if depth_mm.shape != (mouth.picture.height, mouth.picture.width):
        raise InputError("the depth image is not the colour image's size; save it registered to the colour camera")
    rows, columns = np.nonzero(_lips_mask(mouth) & (depth_mm > 0))
    flat = mouth.view.from_frame(np.column_stack([columns, rows]) + 0.5)
    return _thinned(np.column_stack([flat, depth_mm[rows, columns]]))


def file_cloud(cloud: Cloud) -> Floats:
    """A cloud of lips as it is, or the lips cut from a coloured cloud of a face."""
    if len(cloud.points) < LEAST_POINTS:
        raise InputError(f"the cloud has fewer than {LEAST_POINTS} points")
    low, high = np.percentile(cloud.points, [OUTLIER_PERCENT, 100 - OUTLIER_PERCENT], axis=0)
    extent = float((high - low)[:2].max())
    unit_mm = 1000 if extent < METRES_BELOW else 10 if extent < CENTIMETRES_BELOW else 1
    if extent * unit_mm <= MOST_LIPS_MM:
        return _thinned(cloud.points * unit_mm)
    if cloud.colours is not None:
        for facing in ((1, 1, 1), (1, -1, -1)):  # a camera's axes, then those of graphics programs
            if (lips := _cut(cloud.points * unit_mm * facing, cloud.colours)) is not None:
                return lips
    raise InputError("the cloud holds more than lips, and no face was found in it; cut it to the lips, or keep colours")


def _cut(points: Floats, colours: Image) -> Floats | None:
    """Draws the cloud from the front, finds the lips in that picture, and keeps the points behind them."""
    low, high = np.percentile(points[:, :2], [OUTLIER_PERCENT, 100 - OUTLIER_PERCENT], axis=0)
    side = int(np.clip(np.sqrt(len(points)), *PORTRAIT_PX))
    cells = np.floor((points[:, :2] - low) / (high - low).max() * side).astype(int)
    order = np.lexsort((*points.T[:2], -points[:, 2]))  # the nearest point is drawn last
    order = order[((cells >= 0) & (cells < side)).all(axis=1)[order]]
    columns, rows = cells[order].T
    rgb, empty = np.zeros((side, side, 3), np.uint8), np.ones((side, side), bool)
    rgb[rows, columns], empty[rows, columns] = colours[order], False
    rgb[empty] = cv2.dilate(rgb, np.ones((3, 3), np.uint8))[empty]
    mouth = Pipeline().mouth(ArrayPicture(rgb))
    return _thinned(points[order[_lips_mask(mouth)[rows, columns]]]) if isinstance(mouth, Mouth) else None


def _lips_mask(mouth: Mouth) -> Floats:
    mask = np.zeros((mouth.picture.height, mouth.picture.width), np.uint8)
    return cv2.fillPoly(mask, [np.floor(mouth.lips[OUTER]).astype(np.int32)], [1]) > 0


def _thinned(points: Floats) -> Floats:
    """Evenly spread points, each the farthest from those before. Sorting first makes their given order irrelevant."""
    if len(points):
        points = np.unique(points[abs(points[:, 2] - np.median(points[:, 2])) <= MOST_DEPTH_MM], axis=0)
    if len(points) < LEAST_POINTS:
        raise InputError(f"fewer than {LEAST_POINTS} depth readings lie on the lips; record from nearer")
    chosen, distances = [0], np.full(len(points), np.inf)
    while len(chosen) < POINTS:
        distances = np.minimum(distances, np.square(points - points[chosen[-1]]).sum(axis=1))
        chosen.append(int(distances.argmax()))
    return _centred(points[chosen])


def _centred(points: Floats) -> Floats:
    return np.asarray(points - points.mean(axis=0), np.float32)
