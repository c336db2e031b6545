"""Draw the talker's mouth. Here y is millimetres below the line where the closed lips meet."""

from typing import NamedTuple

import cv2
import numpy as np

from analysis.arrays import Floats
from analysis.synthetic.canvas import Canvas, blend
from analysis.synthetic.looks import MOUTH_Y_MM, RESTING_WIDTH_MM, Look, Shape

# Edges are exact down each column; several columns a pixel make them exact across, too.
_COLUMNS_PER_PX = 4
_CORNER_MM = 2.5  # least distance from the opening's end to the mouth's corner
_PURSING_MM = 12.0  # how much nearer the corners come on fully rounded lips
_NOTCH_X_MM, _NOTCH_HALF_WIDTH_MM = 7.0, 3.5
_UPPER_TOOTH_GAPS_MM = (0, 8.4, 14.8, 20.2, 24.3)
_LOWER_TOOTH_GAPS_MM = (0, 5.3, 10.9, 16.4, 21)
_CAVITY, _TONGUE, _ENAMEL = (44, 18, 22), (176, 84, 92), (240, 234, 222)


class Edges(NamedTuple):
    """The y of the lips' four edges at each x, from top to bottom."""

    outer_top: Floats
    top: Floats
    bottom: Floats
    outer_bottom: Floats


def outer_width_mm(shape: Shape) -> float:
    return max(shape.a_mm + 2 * _CORNER_MM, RESTING_WIDTH_MM - _PURSING_MM * shape.roundness)


def jaw_drop_mm(shape: Shape) -> float:
    return _parting_mm(shape)[1]


def _parting_mm(shape: Shape) -> tuple[float, float]:
    """How far the upper lip rises and the lower lip falls. The upper lip does less of a wide opening."""
    b_mm = shape.b_mm if shape.is_open else 0.0
    rise = min(0.38 * b_mm, 2.4 + 0.1 * b_mm)
    return rise, b_mm - rise


def _arch(x: Floats, half_width: float, power: float) -> Floats:
    return np.asarray(np.maximum(1 - (x / max(half_width, 1e-6)) ** 2, 0) ** power)


def _bump(x: Floats, width: float) -> Floats:
    return np.asarray(np.exp(-((x / width) ** 2)))


def edges(x: Floats, shape: Shape, look: Look) -> Edges:
    rise, fall = _parting_mm(shape)
    rounding, half = shape.roundness, outer_width_mm(shape) / 2
    # The corners sink with the jaw, so that the opening stays oval; at rest they lift into a slight smile.
    middle = (fall - rise) * 0.36
    smile = -1.3 * (1 - rounding) * np.minimum((x / half) ** 2, 1.2)
    seam = middle + smile + look.droop_mm * np.clip(x / half, 0, 1.1) ** 2
    rise, fall = rise + middle, fall - middle
    opening = _arch(x, shape.a_mm / 2, 0.6 - 0.1 * rounding)
    notch = look.notch_mm * _arch(x - _NOTCH_X_MM, _NOTCH_HALF_WIDTH_MM, 1.5)
    top = seam - (rise + notch * min(1, rise / 2)) * opening
    bottom = seam + fall * opening
    fullness = 1 + 0.22 * rounding - 0.018 * max(0, 2 * half - RESTING_WIDTH_MM) - 0.007 * (rise + fall)
    bow = 1 - 0.17 * _bump(x, 3.2)
    outer_top = seam - rise * _arch(x, half, 0.7) - 7.6 * fullness * bow * _arch(x, half, 1.05 - 0.3 * rounding) - notch
    outer_bottom = seam + fall * _arch(x, half, 0.7) + 9.8 * fullness * _arch(x, half, 0.85 - 0.15 * rounding)
    return Edges(np.minimum(outer_top, top), top, bottom, np.maximum(outer_bottom, bottom))


def draw_mouth(canvas: Canvas, shape: Shape, look: Look) -> None:
    scale, (left_mm, top_mm) = canvas.px_per_mm, canvas.origin_mm - (0, MOUTH_Y_MM)
    half = outer_width_mm(shape) / 2
    first, last = (
        max(0, int((-half - 4 - left_mm) * scale)),
        min(canvas.rgb.shape[1], int((half + 4 - left_mm) * scale)),
    )
    fine_x = left_mm + (np.arange(first * _COLUMNS_PER_PX, last * _COLUMNS_PER_PX) + 0.5) / _COLUMNS_PER_PX / scale
    fine = Edges(*(edge.astype(np.float32) for edge in edges(fine_x, shape, look)))
    high = max(0, int((fine.outer_top.min() - 2 - top_mm) * scale))
    rgb = canvas.rgb[
        high : int((fine.outer_bottom.max() + 2 + 10 * bool(look.lip_shadow) - top_mm) * scale), first:last
    ]
    y = (top_mm + (np.arange(high, high + len(rgb))[:, None] + 0.5) / scale).astype(np.float32)
    x, *coarse = (row.reshape(-1, _COLUMNS_PER_PX).mean(axis=1, dtype=np.float32) for row in (fine_x, *fine))
    lips = Edges(*coarse)

    def between(top: Floats, bottom: Floats) -> Floats:
        coverage = np.clip((bottom - y) * scale + 0.5, 0, 1) - np.clip((top - y) * scale + 0.5, 0, 1)
        return cv2.resize(coverage, rgb.shape[1::-1], interpolation=cv2.INTER_AREA)

    vermilion = cv2.GaussianBlur(between(fine.outer_top, fine.outer_bottom), (0, 0), 0.4 * scale)
    blend(rgb, _lip_colour(x, y, lips, half, look), vermilion)
    # The line where the lips touch ends in a dimple at each corner.
    beyond = np.maximum(np.maximum(lips.top - y, y - lips.bottom), 0)
    seam = _bump(beyond, 0.55) * _arch(x, half + 1, 0.25) * np.clip(1 - (lips.bottom - lips.top), 0, 1)
    rgb *= (1 - 0.55 * seam - 0.2 * _bump(beyond, 2.2) * _bump(np.abs(x) - half, 2.2))[..., None]
    rgb *= (1 - look.lip_shadow * _bump(y - lips.outer_bottom - 2.5, 3.5) * _arch(x, half, 1.5))[..., None]
    if shape.is_open:
        blend(rgb, _inside_colour(x, y, lips, shape), between(fine.top, fine.bottom))


def _lip_colour(x: Floats, y: Floats, lips: Edges, half_width: float, look: Look) -> Floats:
    upper = np.clip((lips.top - y) / (lips.top - lips.outer_top + 0.01), 0, 1)
    lower = np.clip((y - lips.bottom) / (lips.outer_bottom - lips.bottom + 0.01), 0, 1)
    light = 0.8 + 0.15 * np.sqrt(upper) + lower * (0.75 - 0.6 * lower) - 0.1 * (x / half_width) ** 2
    gloss = _bump(lower - 0.45, 0.2) * _bump(x + 1.5, half_width * 0.4)
    colour = look.shade(0.9, 0.64, 0.75) if look.lipstick is None else np.array(look.lipstick, np.float32)
    return np.asarray(light[..., None] * colour + 22 * gloss[..., None])


def _inside_colour(x: Floats, y: Floats, lips: Edges, shape: Shape) -> Floats:
    rise, fall = _parting_mm(shape)
    rgb = np.full((len(y), len(x), 3), _CAVITY, np.float32)
    tongue_top = fall - (rise + fall) * (0.12 + 0.6 * shape.tongue) + 0.018 * x**2
    blend(rgb, _TONGUE, np.clip((y - tongue_top) / 4, 0, 1) * _arch(x, 19, 0.6) * min(1, shape.tongue * 4))
    lit = shape.teeth * (1 - 0.9 * shape.roundness) * (0.25 + 0.75 * _arch(x, 27, 1))
    for gaps_mm, edge_mm, direction, brightness in (
        (_LOWER_TOOTH_GAPS_MM, max(2.5, fall - 2.6), 1, 0.8),
        (_UPPER_TOOTH_GAPS_MM, 1.2 - 2.5 * shape.roundness, -1, 1.0),
    ):
        to_gap = np.abs(np.abs(x)[:, None] - np.array(gaps_mm, np.float32)).min(axis=1)
        edge = edge_mm - 0.0035 * x**2 + direction * 0.5 * _bump(to_gap, 0.9)
        shade = brightness * lit * (1 - 0.22 * _bump(to_gap, 0.45))
        colour = _CAVITY + shade[:, None] * np.subtract(_ENAMEL, _CAVITY)
        blend(rgb, colour, np.clip((y - edge) * direction * 2 + 0.5, 0, 1) * min(1, shape.teeth * 4))
    return np.asarray(rgb * (1 - 0.3 * _bump(y - lips.top, 1.0))[..., None])
