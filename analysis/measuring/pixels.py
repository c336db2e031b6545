"""`default`: the opening as the pixels show it, with the tracked contour as a hint.

A strip along the mouth is cut into columns. In each, the opening is one run of rows, or none. Every pixel gives
evidence of being inside, from colours learnt on this same frame, and the column's height is the expected length of
the run over all runs. That is smooth in the pixels, so noise moves it little, and it assumes no symmetry.

Lengths are nominal millimetres. Weights are log odds. docs/measuring.md says how the constants were chosen.
"""

from functools import cache

import cv2
import numpy as np

from analysis.arrays import Floats
from analysis.measuring.method import Method, Mouth
from analysis.measuring.opening import ACROSS, Opening
from analysis.measuring.strip import COLUMNS, REACH_MM, ROW_MM, Strip, cut_strip, row_ys

COLOUR_WEIGHT = 3.5  # for being less red than the lips, as both teeth and the dark of the mouth are
RIDGE_WEIGHT = 4.0  # for being a bright band between darker ones, as a glimpse of teeth is
DARK_WEIGHT = 4.0  # for being darker than the seam beside it, as the small hole of /u/ is
EDGE_WEIGHT = 7.0  # for a run's ending where the brightness steps
HINT_WEIGHT = 1.1  # against each millimetre outside the tracked contour
CORNER_WEIGHT = 1.0  # against the corners, where a shadowed seam passes for an opening
DEEP_HINT = 0.25  # of that, for each further millimetre inside: lips near the edge outvote it, a tongue deep inside not
# Without colour nothing speaks against a lip's pixels, so below this saturation all pixels are marked down instead.
GREY_SATURATION, GREY_WEIGHT = 0.1, 0.6
MOST_EVIDENCE = 3.5  # for one pixel; this also keeps the exponentials finite

# The opening is read as far as it is SEAM_MM high plus a share of its greatest height. That share grows as the
# corners draw in, because puckered lips fold into a thicker seam beside the hole.
SEAM_MM = 0.6
CORNERS_MM, SEAM_SHARES = (35.0, 50.0), (0.24, 0.12)
TIP_GROWTH = 1.08  # its tips, too thin to read, reach this much farther
OPEN_MM = 1.0  # how much higher than a seam its middle must be to count as open
SHADOW_MM = 1.0  # more under an upper lip in full shadow, which thickens the seam
TEETH_MM = 2.0  # less for a middle as bright as the lips, where a seam would be dark
# A gap finer than a pixel has no edges, and shows only as a darker middle. So less is asked as pixels grow this large:
COARSE_MM_PER_PX = (0.7, 1.2)
COARSE_MM, HOLE_MM = 0.25, 2.0  # in any case, and for a middle darker than the seam by the lips' whole brightness

_RIDGE = np.ones((9, 1), np.uint8)


class PixelMethod(Method):
    def measure(self, mouth: Mouth) -> Opening:
        strip = cut_strip(mouth)
        heights, moments = (_fixed(len(strip.brightness))[2] @ chance_inside(strip)).tolist()
        xs, middle = strip.xs.tolist(), strip.middle.tolist()
        if lips_parted(strip, heights):
            return outline(xs, middle, heights, moments)
        return Opening.closed(xs[COLUMNS // 2], middle[COLUMNS // 2])


@cache
def _fixed(rows: int) -> tuple[Floats, Floats, Floats]:
    """What depends only on the strip's height: each row's share in the upper and lower lip's colours, the evidence of
    each pixel's place, and the weights that sum a column into a height and its moment.
    """
    ys = row_ys(rows)
    downward = np.clip(ys / (2 * (ys[-1] - REACH_MM) + 2), -0.5, 0.5) + 0.5
    place = -HINT_WEIGHT * np.abs(ys)[:, np.newaxis] - CORNER_WEIGHT * np.linspace(-1, 1, COLUMNS) ** 2
    sums = np.array((np.ones(rows), ys)) * ROW_MM
    return np.array((1 - downward, downward), np.float32).T, place.astype(np.float32), sums


def pixel_evidence(strip: Strip) -> Floats:
    """The log odds of each pixel's lying inside the opening."""
    lip_shares, place, _ = _fixed(len(strip.brightness))
    *lips, (_, inside_red) = strip.colours
    terms = []
    for light, red in lips:
        # Brightness in the divisor fades colour out where there is little of it, as in grey video.
        gain = COLOUR_WEIGHT / (max(red, 0) + 0.2 * light + 1)
        grey = 1 - _between(red / (light + 2), 0, GREY_SATURATION)
        terms.append(((max(red, 0) + inside_red) / 3 * gain - grey * GREY_WEIGHT, gain, 1 / (light + 2)))
    by_row = lip_shares @ np.array(terms, np.float32)

    evidence = (by_row[:, :1] - by_row[:, 1:2] * strip.redness).clip(-2, 2)
    dark = np.maximum(0.85 * strip.seam_light - strip.brightness, 0)
    ridge = cv2.morphologyEx(strip.brightness, cv2.MORPH_TOPHAT, _RIDGE)
    evidence += cv2.addWeighted(ridge, RIDGE_WEIGHT, dark, DARK_WEIGHT, 0) * by_row[:, 2:]
    hint = place + HINT_WEIGHT * strip.half
    evidence += np.minimum(hint, hint * DEEP_HINT + 1)
    return cv2.blur(evidence, (3, 1), borderType=cv2.BORDER_REPLICATE).clip(-MOST_EVIDENCE, MOST_EVIDENCE)


def chance_inside(strip: Strip) -> Floats:
    """Each pixel's probability of lying in its column's run."""
    so_far, above, below = _running_sums(len(strip.brightness))
    (upper_light, _), (lower_light, _), _ = strip.colours
    level = cv2.log(strip.brightness + (upper_light + lower_light + 2) / 30)
    # Row i of `totals` and `edges` stands for the boundary under row i. A run from boundary i to boundary j > i has
    # weight starts[i] * ends[j], and no run at all has weight 1.
    totals = so_far @ pixel_evidence(strip)
    edges = cv2.absdiff(level[1:], level[:-1]) * EDGE_WEIGHT
    starts, ends = cv2.exp(edges - totals), cv2.exp(edges + totals)
    started, ending = above @ starts, below @ ends
    return started * ending / (np.vecdot(started[:-1].T, ends.T) + 1)  # type: ignore[no-any-return]


@cache
def _running_sums(rows: int) -> tuple[Floats, Floats, Floats]:
    """Matrices that sum the rows from the middle to each boundary, and the boundaries above and below each row."""
    so_far, above = np.tri(rows - 1, rows), np.tri(rows, rows - 1, -1)
    return so_far - so_far[rows // 2], above, 1 - above


def lips_parted(strip: Strip, heights: list[float]) -> bool:
    """Whether the middle of the mouth is more than the dark seam that closed lips show all along."""
    middle_mm = max([sum(heights[start : start + 5]) for start in range(9, COLUMNS - 13, 2)]) / 5
    seam_mm = (sum(heights[3:7]) + sum(heights[-7:-3])) / 8
    (upper_light, _), (lower_light, _), _ = strip.colours
    lip_light = (upper_light + lower_light) / 2 + 2
    shadow = max(lip_light - upper_light, 0) / lip_light
    lighter = (strip.middle_light - strip.seam_light) / lip_light
    needed_mm = OPEN_MM + min(0.6 * seam_mm, 0.8) + SHADOW_MM * shadow - TEETH_MM * max(lighter, 0)
    needed_mm -= _between(strip.mm_per_px, *COARSE_MM_PER_PX) * (COARSE_MM + HOLE_MM * max(-lighter, 0))
    return middle_mm > max(needed_mm, SEAM_MM)


def _between(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0), 1)


def outline(xs: list[float], middle: list[float], heights: list[float], moments: list[float]) -> Opening:
    """The opening whose columns at `xs` have these heights, and these first moments about the line `middle`."""
    spread = _between(xs[-1] - xs[0], *CORNERS_MM)
    share, highest = SEAM_SHARES[0] + (SEAM_SHARES[1] - SEAM_SHARES[0]) * spread, max(heights)
    level = min(SEAM_MM + share * highest, 0.8 * highest)
    apart = [column for column, height in enumerate(heights) if height > level]

    def end(column: int, beyond: int) -> float:
        if not 0 <= beyond < COLUMNS:
            return xs[column]
        return xs[column] + (xs[beyond] - xs[column]) * (heights[column] - level) / (heights[column] - heights[beyond])

    first, last = apart[0], apart[-1]
    left, right = end(first, first - 1), end(last, last + 1)
    tip = (right - left) * (TIP_GROWTH - 1) / 2
    left, right = max(left - tip, xs[0] - 0.5), min(right + tip, xs[-1] + 0.5)
    # Each column's centre and half-height travel as one complex number, so that one interpolation serves both.
    columns = [complex(middle[i] + moments[i] / (heights[i] + 1e-9), heights[i] / 2) for i in range(first, last + 1)]
    places = [left, *xs[first : last + 1], right]
    even = np.interp(left + ACROSS * (right - left), places, [columns[0].real, *columns, columns[-1].real])
    return Opening(left, right, even.real - even.imag, even.real + even.imag)
