"""Frames in which someone has outlined the true opening between the lips."""

from collections import defaultdict
from math import isnan

import numpy as np

from analysis.arrays import Floats
from analysis.errors import InputError
from analysis.formats.tables import read_table
from analysis.formats.text import decode_text

_COLUMNS = {"file": ["video", "filename", "file_name"], "frame": [], "x": ["x_px"], "y": ["y_px"]}
LEAST_POINTS = 4  # both ends, and the middle of each lip


def read_marks(data: bytes) -> dict[str, dict[int, Floats | None]]:
    """Outlines by file and frame, from a table with a row per point. A row with no x and y marks closed lips: None."""
    table = read_table(decode_text(data), _COLUMNS)
    file, *numbers = (table.column(name, *others) for name, others in _COLUMNS.items())
    points: dict[tuple[str, int], list[tuple[float, float]]] = defaultdict(list)
    for row in table.rows:
        frame, x, y = (table.number(row, column) for column in numbers)
        if not row.cell(file) or frame < 0 or not frame.is_integer() or isnan(x) != isnan(y):
            raise InputError(f"Line {row.line} needs a file, a whole frame number, and both of x and y or neither.")
        points[row.cell(file), int(frame)] += [] if isnan(x) else [(x, y)]
    marks: dict[str, dict[int, Floats | None]] = defaultdict(dict)
    for (name, frame), outline in points.items():
        if 0 < len(outline) < LEAST_POINTS:
            raise InputError(f"Frame {frame} of {name} has {len(outline)} points. An outline needs {LEAST_POINTS}.")
        marks[name][frame] = _untangled(np.array(outline)) if outline else None
    return dict(marks)


def _untangled(points: Floats) -> Floats:
    """People click the ends first as often as they go round, and a spreadsheet may sort the rows."""
    x, y = (points - points.mean(axis=0)).T
    by_angle = points[np.argsort(np.arctan2(y, x), kind="stable")]
    # Sorting tangles a crescent that was in order already. A tangled outline is the longer one.
    return min(points, by_angle, key=lambda ring: np.linalg.norm(ring - np.roll(ring, 1, axis=0), axis=1).sum())
