"""The pixels along the mouth, with its middle line straightened. Lengths are nominal millimetres."""

import cmath
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from analysis.arrays import Floats
from analysis.measuring.method import Mouth
from analysis.tracking.lips import RIGHT, RING

COLUMNS = 33
ROW_MM = 0.5
REACH_MM = 4.5  # how far past the tracked edges the strip goes
MOST_HALF_HEIGHT_MM = 35.0  # past any jaw
LIP_DEPTHS_MM = (2.0, 3.0, 4.0)  # where each lip's colour is sampled, from its tracked edge
INSIDE_SHARES = (-0.6, 0.0, 0.6)  # where the opening's colour is sampled, in half-heights from its middle
AWAY_FROM_CORNERS = slice(5, -5)  # the columns from which colours are learnt, since corners are in shadow

_FINE_ACROSS = (np.arange(2 * COLUMNS) - 0.5) / (2 * COLUMNS - 2)  # two samples a column, to average noise
_BRIGHTNESS_AND_REDNESS = np.array([[0.299, 0.587, 0.114], [1, -1, 0]], np.float32) / 2
_SAMPLE_ROWS = 2 * len(LIP_DEPTHS_MM) + len(INSIDE_SHARES)
# From a column's two RGB samples side by side to its brightness and redness.
_FROM_PAIR = np.tile(_BRIGHTNESS_AND_REDNESS, 2)
# From the lips to the mean of each pair of facing inner points, and to half of the step between them.
_UPPER, _LOWER = np.eye(2 * RING)[RING : RING + RIGHT + 1], np.eye(2 * RING)[[RING, *range(-1, -RIGHT - 1, -1)]]
_PAIRS = np.concatenate((_UPPER + _LOWER, _LOWER - _UPPER)) / 2


class Strip(NamedTuple):
    xs: Floats  # (COLUMNS,)
    middle: Floats  # (COLUMNS,) the y of the line midway between the tracked edges, which is the middle row
    half: Floats  # (COLUMNS,) half of the tracked opening's height
    brightness: Floats  # (rows, COLUMNS)
    redness: Floats  # red less green
    colours: list[list[float]]  # brightness and redness of the upper lip, the lower lip and the tracked opening
    seam_light: float  # the brightness of a column's darkest pixel, toward the corners
    middle_light: float  # and in the middle
    mm_per_px: float  # of the patch that it was cut from


def row_ys(rows: int) -> Floats:
    """Each row's y, from the middle line."""
    return (np.arange(rows) - rows // 2) * ROW_MM


def cut_strip(mouth: Mouth) -> Strip:
    # On arrays this small NumPy's cost is per call, so pairs of numbers travel as complex ones and sums as products.
    along_xs, along_ys = (_PAIRS @ mouth.points).T.tolist()
    knots, halves = sorted(along_xs[: RIGHT + 1]), [max(half, 0.0) for half in along_ys[RIGHT + 1 :]]
    xs = knots[0] + _FINE_ACROSS * (knots[-1] - knots[0])
    line = np.interp(xs, knots, list(map(complex, along_ys, halves)))
    terms = _row_terms(2 * int((min(max(halves), MOST_HALF_HEIGHT_MM) + REACH_MM) / ROW_MM) + 1)

    view, patch = mouth.view, mouth.patch
    along = cmath.rect(view.step * patch.scale, view.angle)
    origin = complex(view.x - patch.x, view.y - patch.y) * patch.scale - (0.5 + 0.5j)
    down = 1j * along
    basis = np.array((_ONES, xs, line.real, line.imag), np.float32)
    to_patch = np.array(((origin, along, down, 0), (down, 0, 0, 0), (0, 0, 0, down)), np.complex64)
    places = (terms @ (to_patch @ basis)).view(np.float32).reshape(len(terms), -1, 2)
    rgb = cv2.remap(patch.rgb, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    channels = (_FROM_PAIR @ rgb.reshape(-1, 6).astype(np.float32).T).reshape(2, -1, COLUMNS)
    colours = (_MEANS @ channels[:, :_SAMPLE_ROWS].reshape(2, -1).T).tolist()
    _, xs, middle, half = basis @ _COLUMN_MEANS
    brightness, redness = channels[:, _SAMPLE_ROWS:]
    darkest = brightness.min(axis=0).tolist()
    seam_light, middle_light = (sum(darkest[2:7]) + sum(darkest[-7:-2])) / 10, sum(darkest[13:-13]) / (COLUMNS - 26)
    return Strip(xs, middle, half, brightness, redness, colours, seam_light, middle_light, 1 / abs(along))


@cache
def _row_terms(rows: int) -> Floats:
    """For the colour samples and then the strip, each row as (the middle line, millimetres down, half-heights down)."""
    lips = [(1, side * depth, side) for side in (-1, 1) for depth in LIP_DEPTHS_MM]
    inside = [(1, 0, share) for share in INSIDE_SHARES]
    return np.array([*lips, *inside, *((1, y, 0) for y in row_ys(rows))], np.complex64)


def _sample_means() -> Floats:
    weights = np.zeros((3, _SAMPLE_ROWS, COLUMNS), np.float32)
    for colour, rows in enumerate(np.split(np.arange(_SAMPLE_ROWS), 3)):
        weights[colour, rows, AWAY_FROM_CORNERS] = 1
    return (weights / weights[0].sum()).reshape(3, -1)  # type: ignore[no-any-return]


_ONES = np.ones(2 * COLUMNS)
_MEANS = _sample_means()
_COLUMN_MEANS = np.repeat(np.eye(COLUMNS, dtype=np.float32), 2, axis=0) / 2
