"""Ground truth for one frame's inner lips, and its import from tables and masks."""

import io
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image, UnidentifiedImageError

from analysis.arrays import Floats
from analysis.corpus.manifest import COLUMNS
from analysis.errors import InputError
from analysis.formats.geometry import MAX_PIXELS, too_large
from analysis.formats.marks import read_marks
from analysis.formats.tables import Row, Table, find_table
from analysis.formats.text import decode_text
from analysis.measuring.opening import Opening
from analysis.tracking.views import View

MAX_OUTLINE_POINTS = 200
MASK_COLUMNS = 64  # enough to follow a mask's edge within half a pixel
SAME_SHAPE = 0.02  # a mask whose proportions differ by less is the same picture at another size
CLOSED = np.empty((0, 2))

FACE_POINTS, INNER_POINTS = 68, 8  # iBUG's scheme ends with the inner lips
_SIZES = ("a_px", "b_px", "a_mm", "b_mm")


class Truth(NamedTuple):
    """The opening as an outline in frame pixels (with no points when closed), or else as sizes in `unit`."""

    outline: Floats | None = None
    a: float = math.nan
    b: float = math.nan
    unit: str = "px"

    def size_px(self, *, roll_deg: float, mm_per_px: float) -> tuple[float, float]:
        """A and B along and across the eye line."""
        if self.outline is None:
            scale = mm_per_px if self.unit == "mm" else 1.0
            return self.a / scale, self.b / scale
        if not len(self.outline):
            return 0.0, 0.0
        opening = Opening.from_outline(View(0, 0, math.radians(roll_deg), 1).from_frame(self.outline))
        return (opening.a, opening.b) if opening.b > 0 else (0.0, 0.0)


class TruthRow(NamedTuple):
    """`frame` and `time_s` are None where the table leaves them out, as it may for stills."""

    where: str
    file: str
    frame: int | None
    time_s: float | None
    truth: Truth


def checked_outline(points: object, width: int, height: int) -> Floats:
    """Points from a user, as an outline inside a frame of this size."""
    try:
        outline = np.array(points, float)
    except (TypeError, ValueError, OverflowError):
        raise InputError("The outline is not a list of points.") from None
    if outline.shape == (0,):
        return CLOSED
    if outline.ndim != 2 or outline.shape[1] != 2 or not 4 <= len(outline) <= MAX_OUTLINE_POINTS:
        raise InputError(f"An outline needs 4 to {MAX_OUTLINE_POINTS} points: both ends, the top and the bottom.")
    if not ((outline >= 0) & (outline <= (width, height))).all():
        raise InputError(f"The outline lies outside the picture, which is {width} by {height} pixels.")
    return outline


def read_truth_table(data: bytes) -> Iterator[TruthRow | InputError]:
    """Rows with a file, a frame or time, and A and B or the points x1, y1, x2, y2... A bad row gives its error.

    A table with a row per point (file, frame, x, y) is read too.
    """
    text = decode_text(data)
    if find_table(text, lambda names: {"frame", "x", "y"} <= {*names}):
        for file, outlines in read_marks(data).items():
            for frame, outline in outlines.items():
                yield TruthRow(f"Frame {frame}", file, frame, None, Truth(CLOSED if outline is None else outline))
        return
    table = find_table(text, lambda names: bool({*COLUMNS["file"]} & {*names} and _has_truth(names)))
    if table is None:
        raise InputError("No header row was found. Name the columns file, frame, and a_px, b_px or x1, y1, x2, y2...")
    point_columns = _point_columns(table.names)
    for row in table.rows:
        try:
            yield _read_row(table, row, point_columns)
        except InputError as error:
            yield error


def _has_truth(names: list[str]) -> bool:
    return {"a_px", "b_px"} <= {*names} or {"a_mm", "b_mm"} <= {*names} or len(_point_columns(names)) >= 4


def _point_columns(names: list[str]) -> list[tuple[int, int]]:
    xs = sorted((int(match[1]), name) for name in names if (match := re.fullmatch(r"x_?(\d{1,3})", name)))
    return [(names.index(name), names.index("y" + name[1:])) for _, name in xs if "y" + name[1:] in names]


def _read_row(table: Table, row: Row, point_columns: list[tuple[int, int]]) -> TruthRow:
    frame, time_s, time_ms = (table.number(row, table.column(name)) for name in ("frame", "time_s", "time_ms"))
    time_s = time_ms / 1000 if math.isnan(time_s) else time_s
    if frame < 0 or frame % 1 > 0:
        raise InputError(f"Line {row.line}: frames are whole numbers, counted from 0.")
    return TruthRow(
        f"Line {row.line}",
        row.cell(table.column(*COLUMNS["file"])),
        None if math.isnan(frame) else int(frame),
        None if math.isnan(time_s) else time_s,
        _row_truth(table, row, point_columns),
    )


def _row_truth(table: Table, row: Row, point_columns: list[tuple[int, int]]) -> Truth:
    points = np.array([[table.number(row, column) for column in pair] for pair in point_columns]).reshape(-1, 2)
    if len(points := points[np.isfinite(points).all(axis=1)]):
        return Truth(points[-INNER_POINTS:] if len(points) == FACE_POINTS else points)
    a_px, b_px, a_mm, b_mm = (table.number(row, table.column(name)) for name in _SIZES)
    for truth in (Truth(None, a_px, b_px), Truth(None, a_mm, b_mm, "mm")):
        if truth.a >= 0 and truth.b >= 0:
            return truth
    raise InputError(f"Line {row.line} needs both A and B, neither below 0. For closed lips, write 0 and 0.")


def mask_outline(data: bytes, width: int, height: int, *, value: int | None = None) -> Floats:
    """The outline of a mask's opening, in a frame of this size.

    `value` is the opening's palette index or grey level. A mask in black and one other shade needs none.
    """
    levels = _mask_levels(data)
    if abs(levels.shape[1] * height / (levels.shape[0] * width) - 1) > SAME_SHAPE:
        raise InputError(f"The mask is {levels.shape[1]} by {len(levels)} pixels, but its picture {width} by {height}.")
    if value is None and len(found := np.unique(levels[levels > 0])) > 1:
        shown = ", ".join(map(str, found[:20]))
        raise InputError(f"The mask has several regions ({shown}). Give the value that marks the opening.")
    inside = levels > 0 if value is None else levels == value
    columns = np.flatnonzero(inside.any(axis=0))
    if not len(columns):
        return CLOSED
    columns = columns[np.linspace(0, len(columns) - 1, min(max(len(columns), 2), MASK_COLUMNS)).round().astype(int)]
    xs = columns + 0.5
    xs[0], xs[-1] = columns[0], columns[-1] + 1  # out to the pixels' edges
    top, bottom = inside[:, columns].argmax(axis=0), len(inside) - inside[::-1, columns].argmax(axis=0)
    outline = np.concatenate([np.column_stack([xs, top]), np.column_stack([xs, bottom])[::-1]])
    return np.minimum(outline * (width / levels.shape[1], height / len(levels)), (width, height))


def _mask_levels(data: bytes) -> Floats:
    try:
        with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large()
            return np.asarray(image if image.mode in ("P", "L", "I;16") else image.convert("L"))
    except (UnidentifiedImageError, OSError, SyntaxError, Image.DecompressionBombError):
        raise InputError("The mask cannot be read. Save it as PNG.") from None
