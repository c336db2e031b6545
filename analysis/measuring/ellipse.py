"""`ellipse`: Czap, "Lip representation by image ellipse". Lips are segmented by colour and described by moments."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from analysis.arrays import Floats, Image
from analysis.measuring.landmarks import OPEN_MM
from analysis.measuring.method import Method, Mouth
from analysis.measuring.opening import ACROSS, Opening
from analysis.tracking.lips import INNER, OUTER

MM_PER_PX = 0.5
SKIN_BAND_PX = 12  # around the tracked lips: where the skin's colour is read, and as far as the lips may reach
SLACK_PX = 3  # how far the tracked rings may be from the true edges
# Shares of the lips' own median, below which a pixel is tooth (pale) or has no colour to speak of (dark).
LEAST_SATURATION, LEAST_BRIGHTNESS = 0.7, 0.7
LEAST_PIXELS = 20
SEAM_PX = 5  # a thinner part of the cavity is the line where the lips touch

_FIGURES = ("a_px", "b_px", "angle_deg", "k", "spreadness", "elongation")


class Ellipse(NamedTuple):
    """The ellipse with the same centroid and second moments as a region. `angle` is in radians, clockwise."""

    x: float
    y: float
    a: float  # semi-major axis
    b: float
    angle: float
    k: float  # the even intensity that gives the ellipse the region's total intensity
    spreadness: float  # (I1 + I2) / m00
    elongation: float  # (I2 - I1) / (I2 + I1): 0 for a circle, -1 for a line


def image_ellipse(region: Image, intensity: Image) -> Ellipse | None:
    """Of a binary region, in pixels. None when it is too small to have a shape."""
    moments = cv2.moments(region, binaryImage=True)
    area = moments["m00"]
    if area < LEAST_PIXELS:
        return None
    xx, yy, xy = moments["mu20"] + area / 12, moments["mu02"] + area / 12, moments["mu11"]  # pixels are squares
    root = math.hypot(xx - yy, 2 * xy)
    major, minor = (xx + yy + root) / 2, (xx + yy - root) / 2
    a, b = 2 * math.sqrt(major / area), 2 * math.sqrt(minor / area)
    k = cv2.mean(intensity, region)[0] * area / (math.pi * a * b)
    x, y, angle = moments["m10"] / area, moments["m01"] / area, math.atan2(2 * xy, xx - yy) / 2
    return Ellipse(x, y, a, b, angle, k, (major + minor) / area, (minor - major) / (minor + major))


class EllipseMethod(Method):
    extras = tuple(f"{ring}_{figure}" for ring in ("inner", "outer") for figure in _FIGURES)

    def measure(self, mouth: Mouth) -> Opening | None:
        width, height = (np.ptp(mouth.points, axis=0) / MM_PER_PX + 2 * SKIN_BAND_PX + 2).astype(int).tolist()
        view = mouth.view._replace(step=mouth.view.step * MM_PER_PX)
        rgb = cv2.GaussianBlur(view.sample(mouth.patch, width, height), (3, 3), 0)
        centre = np.array([width - 1, height - 1]) / 2
        regions = segment(rgb, mouth.points / MM_PER_PX + centre)
        if regions is None:
            return None
        grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
        inner, outer = (image_ellipse(region, grey) for region in regions)
        if outer is None:
            return None
        opening = _opening(inner, centre) if inner else None
        if opening is None or opening.b <= OPEN_MM:
            inner, opening = None, Opening.closed(*((np.array(outer[:2]) - centre) * MM_PER_PX).tolist())
        opening.extras = dict(zip(self.extras, _figures(inner, view.step) + _figures(outer, view.step), strict=True))
        return opening


def segment(rgb: Image, points: Floats) -> tuple[Image, Image] | None:
    """The oral cavity, and all within the lips' outer edge. The tracked `points` say where to read each colour."""
    outer_ring, inner_ring = (_filled(points[ring], rgb) for ring in (OUTER, INNER))
    near_inside, near_lips = _grown(inner_ring, SLACK_PX), _grown(outer_ring, SLACK_PX)
    reach = _grown(outer_ring, SKIN_BAND_PX)
    sure_lips, sure_skin = (outer_ring > near_inside), (reach > near_lips)
    if min(sure_lips.sum(), sure_skin.sum()) < LEAST_PIXELS:
        return None
    hue, saturation, brightness = cv2.split(cv2.cvtColor(rgb.astype(np.float32), cv2.COLOR_RGB2HSV))
    # Hue and saturation are polar coordinates; the threshold lies halfway from skin to lips in their plane.
    colour = np.dstack(cv2.polarToCart(saturation, hue, angleInDegrees=True))
    lip_colour, skin_colour = np.median(colour[sure_lips], axis=0), np.median(colour[sure_skin], axis=0)
    if not np.any(lip_colour != skin_colour):
        return None  # a grey picture
    lip_like = (colour - (lip_colour + skin_colour) / 2) @ (lip_colour - skin_colour) > 0
    pale = saturation < LEAST_SATURATION * np.median(saturation[sure_lips])
    dark = brightness < LEAST_BRIGHTNESS * np.median(brightness[sure_lips])
    cavity = _columns_filled((~lip_like | pale | dark) & (inner_ring > 0))
    whole = _largest(cv2.morphologyEx(((lip_like | (inner_ring > 0)) * reach) | cavity, cv2.MORPH_OPEN, _disc(2)))
    # Opening removes the thin dark line that runs on from the cavity to the corners.
    return cv2.morphologyEx(cavity, cv2.MORPH_OPEN, np.ones((SEAM_PX, 1), np.uint8)), whole


def _filled(ring: Floats, like: Image) -> Image:
    return cv2.fillPoly(np.zeros(like.shape[:2], np.uint8), [np.rint(ring).astype(np.int32)], [1])


def _disc(radius: int) -> Image:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1))


def _grown(region: Image, radius: int) -> Image:
    return cv2.dilate(region, _disc(radius))


def _columns_filled(region: Floats) -> Image:
    """Takes in the tongue, which has the lips' colour, where it lies between teeth or shadow."""
    from_above, from_below = np.logical_or.accumulate(region), np.logical_or.accumulate(region[::-1])[::-1]
    return np.asarray(from_above & from_below, np.uint8)


def _largest(region: Image) -> Image:
    """The largest piece, with its holes filled."""
    outlines, _ = cv2.findContours(region, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return _filled(max(outlines, key=cv2.contourArea), region) if outlines else region


def _opening(ellipse: Ellipse, centre: Floats) -> Opening:
    cos, sin = math.cos(ellipse.angle), math.sin(ellipse.angle)
    half_width = math.hypot(ellipse.a * cos, ellipse.b * sin)
    across = 2 * ACROSS - 1
    middle = ellipse.y - centre[1] + across * (ellipse.a**2 - ellipse.b**2) * cos * sin / half_width
    half_heights = ellipse.a * ellipse.b / half_width * np.sqrt(1 - across**2)
    left, right = ((ellipse.x - centre[0] + side * half_width) * MM_PER_PX for side in (-1, 1))
    return Opening(float(left), float(right), (middle - half_heights) * MM_PER_PX, (middle + half_heights) * MM_PER_PX)


def _figures(ellipse: Ellipse | None, frame_px: float) -> tuple[float, ...]:
    """In frame pixels. Closed lips have axes of zero, and no other inner figure."""
    if ellipse is None:
        return (0.0, 0.0, *[math.nan] * 4)
    _, _, a, b, angle, k, spreadness, elongation = ellipse
    return a * frame_px, b * frame_px, math.degrees(angle), k, spreadness * frame_px**2, elongation
