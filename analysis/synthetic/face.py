"""Draw the talker's head and shoulders, without the mouth. The numbers are the drawing, in face millimetres."""

from functools import lru_cache

import cv2
import numpy as np

from analysis.arrays import Floats, Image
from analysis.synthetic.canvas import Canvas, blend, curve, mirrored, oval, stroke
from analysis.synthetic.looks import IRIS_MM, PUPIL_DISTANCE_MM, Look

ORIGIN_MM = (-200.0, -135.0)
_SIZE_MM = (400.0, 365.0)
_WALL, _SHIRT = (222, 231, 234), (52, 116, 128)
_SIDES = (np.array([1, 1]), np.array([-1, 1]))
_HEAD = mirrored((25, -92), (62, -72), (72, -25), (71, 20), (66, 58), (53, 88), (30, 109), (12, 116))


@lru_cache(maxsize=8)
def draw_face(look: Look, px_per_mm: float, blink: bool) -> Image:
    """A picture whose top left corner is at ORIGIN_MM. Its edges can be continued outwards."""
    width, height = (round(side * px_per_mm) for side in _SIZE_MM)
    canvas = Canvas(np.full((height, width, 3), _WALL, np.float32), ORIGIN_MM, px_per_mm)
    _body(canvas, look)
    head = _head(canvas, look)
    if look.beard:
        _beard(canvas, look, head)
    _nose(canvas, look)
    for side in _SIDES:
        _eye(canvas, look, side, blink)
    _hair(canvas, look, head)
    picture = cv2.convertScaleAbs(canvas.rgb)
    picture.flags.writeable = False
    return picture


def _body(canvas: Canvas, look: Look) -> None:
    canvas.fill(mirrored((35, -116), (80, -90), (88, -25), (78, 25), (50, 50)), look.hair)
    shoulders = mirrored((50, 128), (90, 150), (165, 166), (188, 215), (188, 300))
    canvas.fill(shoulders, _SHIRT)
    neck = mirrored((48, 40), (45, 105), (47, 130), (60, 142), (48, 164), (18, 176))
    canvas.fill(mirrored((50, 126), (69, 141), (54, 170), (20, 184)), np.multiply(_SHIRT, 0.8))
    canvas.fill(neck, look.shade(0.93, 0.91, 0.9))
    canvas.fill(oval(0, 98, 56, 34), look.shade(0.7, 0.63, 0.6), 0.75, 5, canvas.mask(neck))
    for side in _SIDES:
        canvas.fill(
            curve((66, -4), (79, -12), (84, 6), (79, 30), (72, 44), (64, 40)) * side, look.shade(0.94, 0.88, 0.86)
        )
        canvas.fill(oval(74, 13, 3.5, 13) * side, look.shade(0.74, 0.62, 0.58), 0.7, 1.5)


def _head(canvas: Canvas, look: Look) -> Floats:
    head = canvas.mask(_HEAD)
    canvas.fill(_HEAD, look.shade(0.82, 0.76, 0.73))
    canvas.fill(_HEAD * (0.9, 0.97) - (1.5, 1), look.skin, 1, 6, head)
    light, shadow = look.shade(1.07, 1.1, 1.12), look.shade(0.78, 0.7, 0.68)
    canvas.fill(oval(-3, -42, 36, 16), light, 0.6, 8, head)
    canvas.fill(oval(0, 100, 14, 6), light, 0.5, 4, head)
    canvas.fill(oval(0, 83.5, 15, 3), shadow, 0.55, 2.4)
    canvas.fill(oval(0, 56, 2.4, 4.5), shadow, 0.3, 1.2)
    for side in _SIDES:
        canvas.fill(oval(43, 36, 15, 12) * side, look.shade(1.0, 0.85, 0.86), 0.45, 6, head)
        canvas.fill(oval(39, 21, 13, 5) * side, light, 0.4, 4, head)
        canvas.fill(oval(29, -3, 18, 9) * side, shadow, 0.45, 3.5)
        canvas.fill(stroke(curve((20, 41), (29, 50), (34, 63), closed=False), 3) * side, shadow, 0.25, 1.8)
    return head


def _beard(canvas: Canvas, look: Look, head: Floats) -> None:
    outline = mirrored((8, 51), (24, 52), (38, 60), (60, 45), (70, 5), (85, 40), (70, 110), (20, 130))
    noise = np.random.default_rng(0).normal(0, 1, head.shape).astype(np.float32)
    hairs = cv2.GaussianBlur(noise, (0, 0), sigmaX=0.25 * canvas.px_per_mm, sigmaY=0.9 * canvas.px_per_mm)
    blend(canvas.rgb, look.hair, canvas.mask(outline, 1.8) * head * np.clip(0.8 + 0.1 * hairs / hairs.std(), 0, 1))


def _nose(canvas: Canvas, look: Look) -> None:
    light, shadow = look.shade(1.08, 1.12, 1.15), look.shade(0.72, 0.62, 0.59)
    canvas.fill(mirrored((8, 42), (17, 41), (13, 48), (4, 50.5)), shadow, 0.7, 1.5)
    for side, strength in zip(_SIDES, (0.42, 0.28), strict=True):
        canvas.fill(stroke(curve((14, -10), (8, 2), (10, 22), (16, 37), closed=False), 5) * side, shadow, strength, 2.4)
        wing = curve((13, 32), (19, 38), (18, 45), (12, 46), closed=False)
        canvas.fill(stroke(wing, 1.5) * side, shadow, 0.7, 0.7)
        nostril = curve((4, 45.5), (8, 42), (13.5, 43.5), (11, 46))
        canvas.fill(nostril * side, look.shade(0.4, 0.28, 0.26), 0.85, 0.6)
    canvas.fill(oval(-0.5, 18, 2.6, 18), light, 0.6, 1.8)
    canvas.fill(oval(-0.5, 36, 5, 4), light, 0.75, 2)


def _eye(canvas: Canvas, look: Look, side: Floats, blink: bool) -> None:
    lashes, crease = np.multiply(look.hair, 0.55), look.shade(0.62, 0.52, 0.5)
    brow = curve((12, -14), (12, -19), (27, -22), (42, -23), (54, -14), (54, -14), (41, -19), (27, -17.5))
    canvas.fill(brow * side, look.hair, 0.88, 0.6)
    upper = curve((17.5, 1.8), (22.5, -3.2), (31, -5), (40, -3.6), (45, 0.6), closed=False) * side
    lower = curve((17.5, 1.8), (23, 3.3), (32, 5.1), (40, 4), (45, 0.6), closed=False) * side
    canvas.fill(stroke(upper * (1, 1.1) - (0, 2.8), 0.9), crease, 0.6, 0.5)
    if blink:
        canvas.fill(stroke(lower, 1.7), lashes, 1, 0.2)
        return
    outline = np.vstack([upper, lower[::-1]])
    eye = canvas.mask(outline)
    canvas.fill(stroke(lower, 1.4), crease, 0.6, 0.4)
    canvas.fill(outline, (238, 233, 228))
    x, radius = PUPIL_DISTANCE_MM / 2 * side[0], IRIS_MM / 2
    canvas.fill(oval(17.5 * side[0], 1.6, 2.4, 2.4), (206, 140, 130), 0.9, 0.6, eye)
    canvas.fill(oval(x, 0, radius, radius), (52, 36, 28), clip=eye)
    canvas.fill(oval(x, 0.4, radius - 1.1, radius - 1.3), (112, 76, 48), 1, 0.4, eye)
    canvas.fill(oval(x, 0, 2.3, 2.3), (16, 12, 12), 1, 0.2)
    canvas.fill(stroke(upper, 3.4), (60, 40, 36), 0.4, 0.9, eye)
    canvas.fill(oval(x - 1.9, -1.9, 1, 1), (255, 255, 255), 0.9, 0.2)
    canvas.fill(stroke(upper - (0, 0.4), 1.5), lashes, 1, 0.2)


def _hair(canvas: Canvas, look: Look, head: Floats) -> None:
    hairline = ((73, 2), (66, -14), (62, -42), (44, -62), (30, -70), (30, -70), (0, -52), (-44, -50), (-63, -36))
    hair = curve(*hairline, (-67, -12), (-73, 2), (-82, -30), (-74, -84), (-30, -110), (30, -110), (74, -84), (82, -30))
    canvas.fill(np.add(hair, (0, 3)), look.shade(0.68, 0.6, 0.57), 0.6, 2.5, head)
    canvas.fill(hair, look.hair, 1, 0.4)
    sheen = np.multiply(look.hair, 1.4) + 16
    for lock in range(5):
        start, rise = (30 - 2 * lock, -76 - 6 * lock), 10 * lock
        left = curve(
            start, (-5, -62 - rise), (-50 - lock, -58 - rise * 0.85), (-69 - 2 * lock, -34 - rise / 2), closed=False
        )
        canvas.fill(stroke(left, 3), sheen, 0.35, 1.1)
    for lock in range(3):
        right = curve(
            (37, -76 - 9 * lock), (60 + 4 * lock, -62 - 9 * lock), (70 + 4 * lock, -30 - 6 * lock), closed=False
        )
        canvas.fill(stroke(right, 3), sheen, 0.3, 1.1)
