"""The baseline: a plain loop of PyAV and MediaPipe Face Mesh with attention, writing A and B as CSV.

python benchmarks/plain_mediapipe.py CLIP... > plain.csv
"""

import math
import sys
from typing import Any

import av
import numpy as np
from mediapipe.python.solutions.face_mesh import FaceMesh


def a_and_b(mesh: Any, rgb: Any) -> tuple[float, float]:
    """In pixels, from the inner corners and the inner middles; NaN with no face."""
    faces = mesh.process(np.ascontiguousarray(rgb)).multi_face_landmarks
    if not faces:
        return math.nan, math.nan
    marks = faces[0].landmark
    left, right, top, bottom = ((marks[i].x * rgb.shape[1], marks[i].y * rgb.shape[0]) for i in (78, 308, 13, 14))
    return math.dist(left, right), math.dist(top, bottom)


def main(paths: list[str]) -> None:
    with FaceMesh(refine_landmarks=True) as mesh:
        for path in paths:
            with av.open(path) as container:
                for index, frame in enumerate(container.decode(video=0)):
                    print(path, index, *a_and_b(mesh, frame.to_ndarray(format="rgb24")), sep=",")


if __name__ == "__main__":
    main(sys.argv[1:])
