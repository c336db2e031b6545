"""68-point landmarks from other trackers: OpenFace's CSV, and the .pts files that dlib's users write.

Both put the first pixel's centre at (0, 0). The readers move it to (0.5, 0.5), as everywhere in lipweb. Points stay in
stored pixels; see `Geometry.to_upright`.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import isnan
from pathlib import Path, PurePath

import numpy as np

from analysis.arrays import Floats
from analysis.errors import InputError
from analysis.formats.media import is_still, open_file
from analysis.formats.tables import Row, Table, find_table, parse_number, shows_decimal_comma
from analysis.formats.text import decode_text

POINTS = 68
LIPS = range(48, POINTS)  # the outer ring's 12 points, then the inner ring's 8
MAX_CSV_BYTES = 2**30  # two hours at 30 frames a second, with every column that OpenFace can write
MAX_PTS_BYTES = 2**16

# The (20, 2) lip points of each stored frame, counted from 0, in which the tracker found the face.
Landmarks = dict[int, Floats]

_LIP_COLUMNS = [f"{axis}_{index}" for index in LIPS for axis in "xy"]
_HEADER_CHARACTERS = 2**16  # OpenFace's longest header has 7,000
_LAST_NUMBER = re.compile(r"(\d+)\D*$")
_PTS_SEPARATOR = re.compile(r"[\s;]+|,\s+")


def read_pts(data: bytes) -> Floats:
    """The (68, 2) points of one .pts file."""
    text = decode_text(data)
    start, end = text.find("{") + 1, text.rfind("}")
    if start and end < start:
        raise InputError("The points have no closing brace: the file was cut short.")
    lines = enumerate(text[start : end if start else None].split("\n"), text.count("\n", 0, start) + 1)
    rows = [(number, _pts_cells(line)) for number, line in lines if line.strip() and ":" not in line]
    if len(rows) != POINTS or any(len(cells) != 2 for _, cells in rows):
        raise InputError(f"A .pts file needs {POINTS} lines that each hold x and y; this one has {len(rows)} lines.")
    comma = shows_decimal_comma(cell for _, cells in rows for cell in cells)
    return np.add([[parse_number(cell, line=line, decimal_comma=comma) for cell in cells] for line, cells in rows], 0.5)


def _pts_cells(line: str) -> list[str]:
    cells = _PTS_SEPARATOR.split(line.strip())
    return cells if len(cells) > 1 else cells[0].split(",")


def read_pts_files(files: Iterable[tuple[str, bytes]]) -> Landmarks:
    """From (name, content) pairs. The last number in a name is its frame, counted from 1 unless one of them is 0."""
    numbered: Landmarks = {}
    for name, data in files:
        with _naming(name):
            number = _LAST_NUMBER.search(PurePath(name).stem)
            if number is None or int(number[1]) in numbered:
                raise InputError("Each .pts file's name must end in its own frame number, as in 000001.pts.")
            numbered[int(number[1])] = read_pts(data)[LIPS.start :]
    first = 0 if 0 in numbered else 1
    return {number - first: lips for number, lips in sorted(numbered.items()) if _is_tracked(lips)}


def read_openface(data: bytes) -> Landmarks:
    """From FeatureExtraction's or FaceLandmarkImg's CSV. Of several faces, the largest in the first frame is taken."""
    table = find_table(_without_3d_names(decode_text(data)), lambda names: {*_LIP_COLUMNS} <= {*names})
    if table is None:
        raise InputError("No columns x_48 to y_67 were found. Run OpenFace with -2Dfp to have it write landmarks.")
    faces: dict[str, Landmarks] = defaultdict(dict)
    columns = [table.names.index(name) for name in _LIP_COLUMNS]
    frame_column, face_column, success = table.column("frame"), table.column("face_id", "face"), table.column("success")
    first = 1
    for row in table.rows:
        frame = 1 if frame_column is None else _frame_number(table, row, frame_column)
        first = min(first, frame)
        if row.cell(success).casefold() in ("0", "0.0", "false"):
            continue
        lips = np.array([table.number(row, column) for column in columns], np.float32).reshape(-1, 2) + 0.5
        if _is_tracked(lips) and faces[row.cell(face_column)].setdefault(frame, lips) is not lips:
            raise InputError(f"Line {row.line}: frame {frame} comes twice. Keep one video's rows in each file.")
    speaker = min(faces.values(), key=lambda face: (min(face), -np.ptp(face[min(face)][:, 0])), default={})
    return {frame - first: lips for frame, lips in speaker.items()}


def _without_3d_names(text: str) -> str:
    """OpenFace's X_48 is in millimetres and its x_48 in pixels, but the table reader ignores letter case."""
    head = text[:_HEADER_CHARACTERS]
    only_3d = "Z_48" in head and len(re.findall(r"\bX_48\b", head)) == 1
    if not (only_3d or re.search(r"\bx_48\b", head)):
        return text
    return re.sub(r"\b([XY]_\d+)\b", r"world_\1", head) + text[_HEADER_CHARACTERS:]


def _frame_number(table: Table, row: Row, column: int) -> int:
    number = table.number(row, column)
    if isnan(number) or number < 0 or not number.is_integer():
        raise InputError(f"Line {row.line}: {row.cell(column)[:40]!r} is not a frame number.")
    return int(number)


def _is_tracked(lips: Floats) -> bool:
    """Trackers write a lost face as zeros, or leave its cells empty."""
    return bool(np.isfinite(lips).all() and np.ptp(lips[:, 0]) > 0)


def landmarks_beside(path: Path) -> Landmarks:
    """The landmarks saved beside a video or photo, under its name. See docs/methods.md for the places searched."""
    stem = re.escape(path.stem)
    if is_still(path):
        for file in _matching(path.parent, rf"{stem}\.pts"):
            with _naming(file.name):
                return {0: read_pts(_read(file, MAX_PTS_BYTES))[LIPS.start :]}
    else:
        inside = [file for folder in _matching(path.parent, stem) for file in _matching(folder, r"[^.].*\.pts")]
        if files := inside or _matching(path.parent, rf"{stem}[-_. ](frame[-_]?)?\d+\.pts"):
            return read_pts_files((file.name, _read(file, MAX_PTS_BYTES)) for file in files)
    for folder in (path.parent / "processed", path.parent):
        for file in _matching(folder, rf"{stem}\.csv"):
            with _naming(file.name):
                return read_openface(_read(file, MAX_CSV_BYTES))
    pts = f"{path.stem}.pts" if is_still(path) else f"{path.stem}/000001.pts and so on"
    raise InputError(f"no landmarks lie beside it: save them as {path.stem}.csv (OpenFace) or {pts}")


def _matching(folder: Path, pattern: str) -> list[Path]:
    """The entries with such a name, in any letter case. What is no readable folder has none."""
    try:
        names = os.listdir(folder)  # noqa: PTH208 (a Path for each of thousands of names is ten times slower)
    except OSError:
        return []
    return [folder / name for name in sorted(filter(re.compile(pattern, re.IGNORECASE).fullmatch, names))]


def _read(path: Path, most_bytes: int) -> bytes:
    with open_file(path) as file:
        if path.stat().st_size > most_bytes:
            raise InputError(f"The file is larger than {most_bytes:,} bytes.")
        return file.read()


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
