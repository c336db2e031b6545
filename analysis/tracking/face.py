"""The whole face on a key frame: where it is, how it is turned, and how large its irises are."""

import math
from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats
from analysis.formats.pictures import Patch
from analysis.tracking.branches import run_branch
from analysis.tracking.detector import Detection
from analysis.tracking.networks import branch_landmarks, brightened, network
from analysis.tracking.views import View, bounding_view, direction

MESH_PX = 192
MESH_MARGIN = 1.5  # the mesh expects a window of this multiple of the face's longer side
LEAST_LOGIT = 0.0  # of the mesh's own "there is a face" output

RIGHT_EYE, LEFT_EYE = 33, 263  # outer corners; the speaker's right eye is at the picture's left
EYE_CORNERS = {"right_eye": (33, 133), "left_eye": (362, 263)}
EYE_MARGIN = 1.5  # an eye branch expects a box of this multiple of its points' bounds
UPPER_LID, LOWER_LID = 12, 4  # among an eye branch's points
OPEN_EYE = 0.45  # lid gap in iris widths, below which too little of the iris shows to size it

# Head pose comes from points that the jaw and lips do not move.
RIGHT_SIDE, LEFT_SIDE = [33, 133, 127, 234, 116], [263, 362, 356, 454, 345]
BROW, NOSE_BASE = [10, 151, 9], [2, 98, 327]
FRONTAL_PITCH_DEG = -3.0  # the lean of the brow-to-nose line in a face that looks straight at the camera


@dataclass(frozen=True, slots=True)
class Face:
    mesh: Floats  # (468, 3) frame pixels; z grows away from the camera
    view: View  # the window in which to look for this face next
    roll: float  # radians, clockwise
    yaw_deg: float  # positive when turned to the picture's right
    pitch_deg: float  # positive when turned up
    eye_width_px: float  # between the outer eye corners, as if frontal
    breadth_px: float  # between the sides of the upper face: a steadier gauge of distance, which blinks do not move
    pupil_distance_px: float  # as if frontal
    iris_px: float
    eyes_open: bool


def window_for(detection: Detection) -> View:
    return View(detection.x, detection.y, detection.angle, detection.width_px * MESH_MARGIN / MESH_PX)


def find_face(patch: Patch, window: View) -> Face | None:
    """The face in or near `window`. A poorly centred first look is repeated, since it bends the landmarks."""
    for attempt in range(3):
        mesh, logit, features = network("mesh")(brightened(window.sample(patch, MESH_PX, MESH_PX)))
        if logit.item() < LEAST_LOGIT:
            return None
        mesh = mesh.reshape(-1, 3) - (MESH_PX / 2, MESH_PX / 2, 0)
        points = window.to_frame(mesh[:, :2])
        better = _window_around(points)
        if attempt == 2 or _alike(window, better):
            break
        window = better
    eyes = [_eye(name, features, mesh[:, :2]) for name in EYE_CORNERS]
    return _describe(
        np.column_stack((points, mesh[:, 2] * window.step)),
        *((window.to_frame(outline), window.to_frame(iris)) for outline, iris in eyes),
    )


def _describe(mesh: Floats, right_eye: tuple[Floats, Floats], left_eye: tuple[Floats, Floats]) -> Face:
    """A face from its mesh and, for each eye, its refined outline and its five iris points, all in frame pixels."""
    across = mesh[LEFT_SIDE].mean(axis=0) - mesh[RIGHT_SIDE].mean(axis=0)
    down = mesh[NOSE_BASE].mean(axis=0) - mesh[BROW].mean(axis=0)
    yaw = math.atan2(across[2], math.hypot(across[0], across[1]))
    pitch = math.atan2(-down[2], math.hypot(down[0], down[1]))
    corners = right_eye[0][0], left_eye[0][0]
    irises = [math.dist(iris[1], iris[3]) for _, iris in (right_eye, left_eye)]
    lid_gaps = [math.dist(outline[UPPER_LID], outline[LOWER_LID]) for outline, _ in (right_eye, left_eye)]
    return Face(
        mesh=mesh,
        view=_window_around(mesh[:, :2]),
        roll=direction(*corners),
        yaw_deg=math.degrees(yaw),
        pitch_deg=math.degrees(pitch) - FRONTAL_PITCH_DEG,
        eye_width_px=math.dist(*corners) / math.cos(yaw),
        breadth_px=math.hypot(*across),
        pupil_distance_px=math.dist(right_eye[1][0], left_eye[1][0]) / math.cos(yaw),
        iris_px=sum(irises) / 2,
        eyes_open=sum(lid_gaps) > OPEN_EYE * sum(irises),
    )


def _window_around(points: Floats) -> View:
    view, width, height = bounding_view(points, direction(points[RIGHT_EYE], points[LEFT_EYE]))
    return view._replace(step=max(width, height) * MESH_MARGIN / MESH_PX)


def _alike(first: View, second: View) -> bool:
    shift_px = math.dist(first[:2], second[:2]) / first.step
    turn = abs(math.remainder(first.angle - second.angle, math.tau))
    return shift_px < 8 and turn < math.radians(6) and abs(math.log(first.step / second.step)) < 0.1


def _eye(name: str, features: Floats, mesh: Floats) -> list[Floats]:
    start, end = EYE_CORNERS[name]
    box, width, height = bounding_view(mesh[branch_landmarks()[name]], direction(mesh[start], mesh[end]))
    return run_branch(name, features, box.x, box.y, box.angle, width * EYE_MARGIN, height * EYE_MARGIN)
