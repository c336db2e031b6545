"""The stored contour of a trial: enough to replay it, and nothing that shows a face.

Format 1 is one byte with that number, then a row of little-endian 16-bit integers per frame: milliseconds from the
trial's start, A, B, and x and y of 16 contour points, the last three kinds in thousandths of a resting width.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats
from analysis.coaching.samples import Sample
from analysis.errors import InputError

FORMAT = 1
POINTS = 16
LEAST_INTERVAL_S = 0.05  # every other frame of a webcam replays smoothly
_STORED = np.iinfo("<i2")


class Trace(NamedTuple):
    time_s: Floats  # (n,)
    shapes: Floats  # (n, 2): A, B
    contours: Floats  # (n, 16, 2)


def encode(samples: Iterable[Sample], start_s: float) -> bytes:
    rows, last_s = [], -np.inf
    for sample in samples:
        if sample.time_s - last_s >= LEAST_INTERVAL_S:
            points = sample.contour[:: len(sample.contour) // POINTS]
            rows.append(np.concatenate(((sample.time_s - start_s, *sample.shape), points.ravel())))
            last_s = sample.time_s
    return pack(np.array(rows))


def pack(rows: Floats) -> bytes:
    """`rows` are as stored, but in seconds and resting widths."""
    thousandths = np.rint(rows * 1000).clip(_STORED.min, _STORED.max)
    return bytes([FORMAT]) + thousandths.astype("<i2").tobytes()


def decode(data: bytes) -> Trace:
    if data[:1] != bytes([FORMAT]):
        raise InputError("This trace was stored by a newer lipweb. Upgrade to read it.")
    rows = np.frombuffer(data, "<i2", offset=1).reshape(-1, 3 + 2 * POINTS) / 1000
    return Trace(rows[:, 0], rows[:, 1:3], rows[:, 3:].reshape(-1, POINTS, 2))
