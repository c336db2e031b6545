"""One synthetic clip for the methods' tests, and other trackers' files for it."""

import numpy as np

from analysis.pipeline.outside import INNER_PLACES, OUTER_PLACES
from analysis.synthetic import OPEN, REST, ROUND, SPREAD, Look, Segment, View

RATE = 25
LOOK = Look(lip_shadow=0.5)
VIEW = View(400, 400, 1.6)
SCRIPT = [Segment("", shape, 0.4) for shape in (REST, OPEN, ROUND, SPREAD, REST, ROUND, OPEN, SPREAD)]
# The middle frames of the second half's shapes.
AT_REST, AT_ROUND, AT_OPEN, AT_SPREAD = 45, 55, 65, 75


def sixty_eight(lips):
    """The tracker's 40 points as another tracker would save them, with pixel centres on whole numbers."""
    return np.vstack([np.full((48, 2), 100.0), lips[list(OUTER_PLACES)], lips[20:][list(INNER_PLACES)]]) - 0.5


def pts_text(points):
    return "version: 1\nn_points: 68\n{\n" + "".join(f"{x:.3f} {y:.3f}\n" for x, y in points) + "}\n"


def openface_text(tracks, face_id=0, header=True):
    """`tracks` holds each frame's 68 points, or None where the face was lost."""
    names = ["frame", "face_id", "timestamp", "confidence", "success"]
    names += [f"{axis}_{index}" for axis in "xyXY" for index in range(68)]
    lines = [", ".join(names)] * header
    for frame, points in enumerate(tracks):
        values = np.ones(136) if points is None else points.T.ravel()
        start = f"{frame + 1}, {face_id}, {frame / RATE:.3f}, 0.98, {int(points is not None)}"
        lines.append(", ".join([start, *(f"{value:.2f}" for value in values), *["7.5"] * 136]))
    return "\n".join(lines) + "\n"
