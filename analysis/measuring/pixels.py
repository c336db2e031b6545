"""`default`: the opening as the pixels show it, with the tracked contour as a hint.

A strip along the mouth is cut into columns. In each, the opening is one run of rows, or none. Every pixel gives
evidence of being inside, from colours learnt on this same frame, and the column's height is the expected length of
the run over all runs. That is smooth in the pixels, so noise moves it little, and it assumes no symmetry.

Lengths are nominal millimetres. Weights are log odds. docs/measuring.md says how the constants were chosen.
"""

import cmath
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from analysis.arrays import Floats
from analysis.measuring.landmarks import lip_edges
from analysis.measuring.method import Method, Mouth
from analysis.measuring.opening import Opening

COLUMNS = 33
ROW_MM = 0.5
REACH_MM = 4.5  # how far past the tracked edges the strip goes
MOST_HALF_HEIGHT_MM = 35.0  # past any jaw
LIP_DEPTHS_MM = (2.0, 3.0, 4.0)  # where each lip's colour is sampled, from its tracked edge
INSIDE_SHARES = (-0.6, 0.0, 0.6)  # where the opening's colour is sampled, in half-heights from its middle
MIDDLE = slice(5, -5)  # colours are learnt away from the corners, which are in shadow

COLOUR_WEIGHT = 3.0  # for being less red than the lips, as both teeth and the dark of the mouth are
RIDGE_WEIGHT = 6.0  # for being a bright band between darker ones, as a glimpse of teeth is
DARK_WEIGHT, DARK_SHARE = 4.0, 0.85  # for being darker than the seam
EDGE_WEIGHT = 7.0  # for a run's ending where the brightness steps
HINT_WEIGHT = 1.1  # against each millimetre outside the tracked contour
CORNER_WEIGHT = 1.0  # against the corners, where a shadowed seam passes for an opening
TOUCHING_WEIGHT = 0.0  # for a column's having no opening at all
SEAM_MM, SEAM_SHARE = 0.6, 0.16  # the opening is read as far as it is this high, plus this share of its greatest height
TIP_GROWTH = 1.08  # its tips, too thin to read, reach this much farther
SIDE=0.6
OPEN_MM = 1.0  # the least mean height of its middle that counts as open

_ACROSS = np.linspace(0.0, 1.0, COLUMNS)
_FINE_ACROSS = (np.arange(2 * COLUMNS) - 0.5) / (2 * COLUMNS - 2)  # two samples a column, to average noise
_CORNERS = ((2 * _ACROSS - 1) ** 2).astype(np.float32)
_BRIGHTNESS_AND_REDNESS = np.array([[0.299, 0.587, 0.114], [1, -1, 0]], np.float32)
_RIDGE = np.ones((9, 1), np.uint8)
_SAMPLE_ROWS = 2 * len(LIP_DEPTHS_MM) + len(INSIDE_SHARES)


class Strip(NamedTuple):
    """Pixels along the mouth's middle line, which is straightened into the middle row."""

    xs: Floats  # (COLUMNS,)
    middle: Floats  # (COLUMNS,) the y of that line
    half: Floats  # (COLUMNS,) half of the tracked opening's height
    ys: Floats  # (rows, 1) from the middle line
    brightness: Floats  # (rows, COLUMNS)
    redness: Floats
    colours: list[list[float]]  # brightness and redness of the upper lip, the lower lip and the tracked opening


class PixelMethod(Method):
    def measure(self, mouth: Mouth) -> Opening:
        strip = cut_strip(mouth)
        inside = chance_inside(strip)
        rows = inside.sum(axis=0)
        return outline(strip.xs, strip.middle + strip.ys[:, 0] @ inside / (rows + 1e-9), rows * ROW_MM)


@cache
def _rows(count: int) -> tuple[Floats, Floats]:
    """The strip's y values, and for it and the colour samples, each row's y as a sum of (1, middle, half)."""
    ys = np.arange(-count, count + 1) * ROW_MM
    lips = [(side * depth, 1, side) for side in (-1, 1) for depth in LIP_DEPTHS_MM]
    terms = [*lips, *((0, 1, share) for share in INSIDE_SHARES), *((y, 1, 0) for y in ys)]
    return ys.astype(np.float32)[:, np.newaxis], np.array(terms, np.complex64)


def cut_strip(mouth: Mouth) -> Strip:
    _, upper, lower, _ = lip_edges(mouth.points)
    xs = upper[0, 0] + _FINE_ACROSS * (upper[-1, 0] - upper[0, 0])
    top, bottom = np.interp(xs, *upper.T), np.interp(xs, *lower.T)
    middle, half = (top + bottom) / 2, np.maximum(bottom - top, 0) / 2
    ys, terms = _rows(int((min(half.max(), MOST_HALF_HEIGHT_MM) + REACH_MM) / ROW_MM))

    view, patch = mouth.view, mouth.patch
    along = cmath.rect(view.step * patch.scale, view.angle)
    origin = complex(view.x - patch.x, view.y - patch.y) * patch.scale - (0.5 + 0.5j)
    basis = np.empty((3, len(xs)), np.complex64)
    basis[0], basis[1], basis[2] = 1j * along, origin + along * (xs + 1j * middle), 1j * along * half
    places = (terms @ basis).view(np.float32).reshape(len(terms), -1, 2)
    rgb = cv2.remap(patch.rgb, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    pixels = cv2.resize(rgb.astype(np.float32), (COLUMNS, len(terms)), interpolation=cv2.INTER_AREA)
    pixels = cv2.transform(pixels, _BRIGHTNESS_AND_REDNESS)
    colours = [cv2.mean(pixels[row : row + 3, MIDDLE])[:2] for row in range(0, _SAMPLE_ROWS, 3)]
    lines = np.array((xs, middle, half), np.float32)
    return Strip(*(lines[:, ::2] + lines[:, 1::2]) / 2, ys, *cv2.split(pixels[_SAMPLE_ROWS:]), colours)


def chance_inside(strip: Strip) -> Floats:
    """Each pixel's probability of lying in its column's run."""
    (upper_light, upper_red), (lower_light, lower_red), (_, inside_red) = strip.colours
    downward = np.clip(strip.ys / (2 * strip.half[COLUMNS // 2] + 2), -0.5, 0.5) + 0.5
    lip_light = upper_light + 2 + (lower_light - upper_light) * downward
    lip_red = max(upper_red, 0) + (max(lower_red, 0) - max(upper_red, 0)) * downward

    # Brightness in the divisor fades this term out where there is little colour, as in grey video.
    evidence = ((lip_red + inside_red) / 3 - strip.redness) * (COLOUR_WEIGHT / (lip_red + 0.2 * lip_light + 1))
    evidence = np.minimum(np.maximum(evidence, -2), 2)
    evidence += cv2.morphologyEx(strip.brightness, cv2.MORPH_TOPHAT, _RIDGE) * (RIDGE_WEIGHT / lip_light)
    darkest = strip.brightness.min(axis=0).tolist()
    seam_light = (sum(darkest[2:7]) + sum(darkest[-7:-2])) / 10
    evidence += np.maximum(seam_light * DARK_SHARE - strip.brightness, 0) * (DARK_WEIGHT / lip_light)
    evidence -= HINT_WEIGHT * np.maximum(np.abs(strip.ys) - strip.half, -4) + CORNER_WEIGHT * _CORNERS
    evidence = np.minimum(np.maximum(cv2.blur(evidence, (3, 1), borderType=cv2.BORDER_REPLICATE), -3.5), 3.5)  # keeps exp() finite

    # A run from boundary i to boundary j > i has weight starts[i] * ends[j].
    totals, edges = np.zeros((2, len(evidence) + 1, COLUMNS))
    np.cumsum(evidence, axis=0, out=totals[1:])
    level = cv2.log(strip.brightness + (upper_light + lower_light + 2) / 30)
    edges[1:-1] = cv2.absdiff(level[1:], level[:-1]) * EDGE_WEIGHT
    totals -= totals[len(evidence) // 2].copy()
    starts, ends = cv2.exp((edges - totals)[:-1]), cv2.exp((edges + totals)[1:])
    started, ending = starts.cumsum(axis=0), ends[::-1].cumsum(axis=0)[::-1]
    return started * ending / ((started * ends).sum(axis=0) + np.exp(TOUCHING_WEIGHT))


def outline(xs: Floats, centres: Floats, heights: Floats) -> Opening:
    """The opening whose columns at `xs` have these centres and heights."""
    x, centre, height = xs.tolist(), centres.tolist(), heights.tolist()
    level = SEAM_MM + SEAM_SHARE * max(height)
    apart = [column for column in range(COLUMNS) if height[column] > level]
    middle_mm = max(sum(height[start : start + 5]) for start in range(9, COLUMNS - 13)) / 5
    seam_mm = (sum(height[3:7]) + sum(height[-7:-3])) / 8
    if not apart or middle_mm < OPEN_MM + min(seam_mm * SIDE, 0.8):
        return Opening.closed(x[COLUMNS // 2], centre[COLUMNS // 2])

    def end(column: int, outward: int) -> float:
        beyond = column + outward
        if not 0 <= beyond < COLUMNS:
            return float(x[column])
        share = (height[column] - level) / (height[column] - height[beyond])
        return float(x[column] + share * (x[beyond] - x[column]))

    first, last = apart[0], apart[-1]
    left, right = end(first, -1), end(last, 1)
    tip = (right - left) * (TIP_GROWTH - 1) / 2
    left, right = left - tip, right + tip
    kept = slice(first, last + 1)
    places = [left, *x[kept], right]
    middles = np.array([np.interp(left, xs, centres), *centre[kept], np.interp(right, xs, centres)])
    halves = np.array([0, *height[kept], 0]) / 2
    return Opening.between(left, right, np.array((places, middles - halves)).T, np.array((places, middles + halves)).T)
