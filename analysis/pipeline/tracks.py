"""A whole recording's measurements, as a table with a row per frame."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from itertools import islice
from math import inf, nan
from operator import attrgetter
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.errors import InputError
from analysis.formats.media import FieldOrder
from analysis.formats.pictures import Picture
from analysis.measuring.method import Method
from analysis.measuring.opening import CONTOUR_POINTS
from analysis.pipeline.fitting import Recording, fitted_method
from analysis.pipeline.records import Measurement
from analysis.pipeline.speaker import OutsideLips, Pipeline
from analysis.tracking.lips import RING

Frames = NDArray[np.void]  # a structured array; see `frame_type`

BLOCK_FRAMES = 128
NUMBERS = tuple(field.name for field in fields(Measurement) if field.type is float and field.name != "time_s")
LENGTHS = tuple(name for name in NUMBERS if name.endswith("_mm") or name == "mm_per_px")


@dataclass(frozen=True)
class Track:
    frames: Frames
    warning: str | None  # set when the file was damaged, and some frames may be missing


def frame_type(extras: Iterable[str] = ()) -> np.dtype[np.void]:
    """`frame`, the fields of `Measurement`, and a method's own figures."""
    numbers = [(name, "f4") for name in (*NUMBERS, *extras)]
    points = [("contour", "f4", (CONTOUR_POINTS, 2)), ("lips", "f4", (2 * RING, 2))]
    return np.dtype([("frame", "i4"), ("time_s", "f8"), ("status", "U12"), ("state", "U6"), *numbers, *points])


def measure(
    path: str | PathLike[str],
    method: str | Method = "default",
    *,
    pupil_distance_mm: float | None = None,
    mm_per_px: float | None = None,
    field_order: FieldOrder | None = None,
    pixel_aspect: float | None = None,
    outside_lips: OutsideLips | None = None,
    on_progress: Callable[[float], object] | None = None,
) -> Track:
    """Measures every frame of a video, or a still. Raises `InputError` for a file that is neither.

    `on_progress` is called now and then with the seconds of video done.
    """
    if mm_per_px is not None and not 0 < mm_per_px < inf:
        raise InputError("Millimetres per pixel must be a positive number.")
    recording = Recording(path, field_order, pixel_aspect, outside_lips)
    method = fitted_method(method, recording) if isinstance(method, str) else method
    pipeline = Pipeline(method, pupil_distance_mm=pupil_distance_mm, outside_lips=outside_lips)
    with recording.open() as media:
        blocks = list(measure_blocks(media, pipeline, mm_per_px=mm_per_px, on_progress=on_progress))
        return Track(np.concatenate([np.empty(0, frame_type(pipeline.method.extras)), *blocks]), media.warning)


def measure_blocks(
    pictures: Iterable[Picture],
    pipeline: Pipeline,
    *,
    mm_per_px: float | None = None,
    on_progress: Callable[[float], object] | None = None,
) -> Iterator[Frames]:
    """`measure` in bounded memory, for pictures from any source.

    The scale is the whole recording's median, so blocks wait in a temporary file until the last picture is done.
    """
    dtype = frame_type(pipeline.method.extras)
    rows = (_row(index, pipeline.measure(picture), pipeline.method.extras) for index, picture in enumerate(pictures))
    with tempfile.SpooledTemporaryFile(max_size=BLOCK_FRAMES * dtype.itemsize) as spool:
        while len(block := np.fromiter(islice(rows, BLOCK_FRAMES), dtype)):
            spool.write(block.tobytes())
            if on_progress:
                on_progress(float(block["time_s"][-1]))
        spool.seek(0)
        while data := spool.read(BLOCK_FRAMES * dtype.itemsize):
            block = np.frombuffer(data, dtype).copy()
            _rescale(
                block,
                mm_per_px / block["mm_per_px"] if mm_per_px else pipeline.scale.eye_width_mm / block["eye_width_mm"],
            )
            yield block


_numbers = attrgetter(*NUMBERS)


def _row(index: int, seen: Measurement, extras: Iterable[str]) -> tuple[Any, ...]:
    points = (nan, nan) if seen.contour is None else (seen.contour, seen.lips)
    own = (seen.extras.get(name, nan) for name in extras)
    return (index, seen.time_s, seen.status.value, seen.state, *_numbers(seen), *own, *points)


def _rescale(block: Frames, factor: NDArray[Any]) -> None:
    for name in LENGTHS:
        block[name] *= factor
    block["area_mm2"] *= factor**2
