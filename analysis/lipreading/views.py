"""The paper's views of a speaker, from the whole face down to nothing."""

import math
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import cv2
import numpy as np

from analysis.arrays import Floats, Image
from analysis.corpus.views import MOUTH_EYE_WIDTHS, Window
from analysis.measuring.ellipse import image_ellipse
from analysis.tracking.views import bounding_view

WIDTH_PX, HEIGHT_PX = 480, 360
FACE_EYE_WIDTHS = 3.9  # across the window, whose height then holds hair and chin
FACE_CENTRE_EYE_WIDTHS = 0.6  # above the mouth
BACKGROUND_RGB, MODEL_RGB = (32, 40, 38), (214, 62, 74)  # the paper fills its model with red
_SUBPIXEL_BITS = 4


class Show(StrEnum):
    FACE = "face"
    MOUTH = "mouth"  # lips, teeth and tongue
    LIPS = "lips"  # without what lies around or between them
    ELLIPSES = "ellipses"
    SOUND = "sound"


class Shot(NamedTuple):
    """One frame. Its outlines are in frame pixels. `picture` is called only by the views that need pixels."""

    picture: Callable[[], Any]
    outer: Floats
    inner: Floats


def window_for(show: Show, outers: Sequence[Floats], eye_width_px: float, roll_deg: float) -> Window:
    """A still window for a whole item. It is sized by the eyes, so that its zoom tells nothing of the answer."""
    eye_widths = FACE_EYE_WIDTHS if show == Show.FACE else MOUTH_EYE_WIDTHS
    step = eye_widths * eye_width_px / WIDTH_PX
    view = bounding_view(np.concatenate(outers), math.radians(roll_deg), step)[0]
    lift = FACE_CENTRE_EYE_WIDTHS * eye_width_px / step if show == Show.FACE else 0
    return Window(view.centred(0, -lift), WIDTH_PX, HEIGHT_PX)


def draw(show: Show, shot: Shot, window: Window) -> Image:
    if show in (Show.FACE, Show.MOUTH):
        return window.pixels(shot.picture())
    if show == Show.SOUND:
        return _plain(BACKGROUND_RGB)
    outer, inner = (_filled(window.from_frame(outline)) for outline in (shot.outer, shot.inner))
    if show == Show.LIPS:
        return _over_background(window.pixels(shot.picture()), cv2.subtract(outer, inner))
    return _over_background(_plain(MODEL_RGB), _between_ellipses(outer, inner))


def _plain(rgb: tuple[int, int, int]) -> Image:
    return cv2.merge([np.full((HEIGHT_PX, WIDTH_PX), channel, np.uint8) for channel in rgb])


def _filled(outline: Floats) -> Image:
    """Closed lips have an outline of no area, which fills nothing."""
    mask = np.zeros((HEIGHT_PX, WIDTH_PX), np.uint8)
    if np.ptp(outline[:, 0]) < 1:
        return mask
    fixed = np.rint((outline - 0.5) * (1 << _SUBPIXEL_BITS)).astype(np.int32)
    return cv2.fillPoly(mask, [fixed], [255], cv2.LINE_AA, _SUBPIXEL_BITS)


def _between_ellipses(outer: Image, inner: Image) -> Image:
    mask = np.zeros_like(outer)
    for region, value in ((outer, 255), (inner, 0)):
        inside = (region > 127).astype(np.uint8)
        if found := image_ellipse(inside, inside):
            box = (found.x, found.y), (2 * found.a, 2 * found.b), math.degrees(found.angle)
            cv2.ellipse(mask, box, [value], cv2.FILLED, cv2.LINE_AA)
    return mask


def _over_background(rgb: Image, mask: Image) -> Image:
    share = mask.astype(np.float32) / 255
    return cv2.blendLinear(rgb, _plain(BACKGROUND_RGB), share, 1 - share)
