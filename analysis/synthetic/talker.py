"""Render the synthetic talker as a camera would see it."""

from dataclasses import dataclass
from math import ceil, cos, radians, sin

import cv2
import numpy as np

from analysis.arrays import Floats, Image
from analysis.formats.pictures import ArrayPicture
from analysis.synthetic.canvas import Canvas
from analysis.synthetic.face import ORIGIN_MM, draw_face
from analysis.synthetic.looks import MOUTH_Y_MM, REST, Look, Shape, View
from analysis.synthetic.mouth import draw_mouth, edges, jaw_drop_mm

_FRAME_CENTRE_MM = (0.0, 22.0)  # the face point at the frame's centre
_MOVING_PART_MM = ((-75.0, 50.0), (75.0, 165.0))  # the corners of the area that the mouth and jaw can change
# The face is drawn at a few sizes only, so that a zoom does not draw it afresh for each frame.
_SCALE_STEP, _LARGEST_SCALE = 0.4, 4.0
_CONTOUR_POINTS = 32


@dataclass(frozen=True, slots=True)
class Frame:
    """A picture and the truth about it. Points are frame pixels, with the first pixel's centre at (0.5, 0.5)."""

    rgb: Image
    a_mm: float
    b_mm: float
    a_px: float
    b_px: float
    contour: Floats  # (32, 2): the opening, clockwise from its end at the picture's left

    def picture(self, time_s: float = 0.0) -> ArrayPicture:
        return ArrayPicture(self.rgb, time_s)


def render(shape: Shape = REST, look: Look | None = None, view: View | None = None, *, seed: int = 0) -> Frame:
    """One frame. `seed` picks the sensor noise: give each frame of a series its own."""
    look, view = look or Look(), view or View()
    scale = min(_LARGEST_SCALE, round(ceil(view.px_per_mm / _SCALE_STEP - 1e-6) * _SCALE_STEP, 1))
    drawing = _draw(shape, look, scale)
    to_frame = face_to_frame(view)
    linear = to_frame[:, :2] / scale
    # OpenCV puts pixel centres on whole numbers.
    shift = to_frame @ (*ORIGIN_MM, 1) + linear @ (0.5, 0.5) - 0.5
    matrix, size = np.column_stack([linear, shift]), (view.width, view.height)
    rgb = cv2.warpAffine(drawing, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    a_mm, b_mm = (shape.a_mm, shape.b_mm) if shape.is_open else (0.0, 0.0)
    contour = _contour_mm(shape, look) @ to_frame[:, :2].T + to_frame[:, 2]
    return Frame(_expose(rgb, view, seed), a_mm, b_mm, a_mm * view.px_per_mm, b_mm * view.px_per_mm, contour)


def face_to_frame(view: View) -> Floats:
    """The 2x3 matrix from face millimetres to frame pixels."""
    c, s = cos(radians(view.roll_deg)), sin(radians(view.roll_deg))
    linear = view.px_per_mm * np.array([[c, -s], [s, c]])
    centre = np.add((view.width / 2, view.height / 2), view.shift_px)
    return np.column_stack([linear, centre - linear @ _FRAME_CENTRE_MM])


def _draw(shape: Shape, look: Look, scale: float) -> Image:
    drawing = draw_face(look, scale, shape.blink).copy()
    (left, top), (right, bottom) = corners = np.rint(np.subtract(_MOVING_PART_MM, ORIGIN_MM) * scale).astype(int)
    origin_mm = corners[0] / scale + ORIGIN_MM
    part = _drop_jaw(drawing[top:bottom, left:right], origin_mm, scale, jaw_drop_mm(shape))
    canvas = Canvas(part.astype(np.float32), origin_mm, scale)
    draw_mouth(canvas, shape, look)
    drawing[top:bottom, left:right] = cv2.convertScaleAbs(canvas.rgb)
    return drawing


def _drop_jaw(part: Image, origin_mm: Floats, scale: float, drop_mm: float) -> Image:
    """Move the chin down, stretching the cheeks above it and squeezing the neck below."""
    columns, rows = np.arange(part.shape[1], dtype=np.float32), np.arange(len(part), dtype=np.float32)
    (_, top), (right, bottom) = _MOVING_PART_MM
    across = np.cos(np.clip((columns / scale + origin_mm[0]) / right, -1, 1) * np.pi / 2)
    heights = (top + 8, MOUTH_Y_MM + 10 + drop_mm, 116 + drop_mm, bottom)
    down = np.interp(rows / scale + origin_mm[1], heights, (0, 1, 0.75, 0)) * drop_mm * scale
    source_y = (rows[:, None] - np.outer(down, across)).astype(np.float32)
    return cv2.remap(
        part, np.tile(columns, (len(rows), 1)), source_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )


def _contour_mm(shape: Shape, look: Look) -> Floats:
    angles = np.linspace(0, 2 * np.pi, _CONTOUR_POINTS, endpoint=False)
    x = -np.cos(angles) * shape.a_mm / 2 * shape.is_open
    lips = edges(x, shape, look)
    return np.column_stack([x, MOUTH_Y_MM + np.where(angles < np.pi, lips.top, lips.bottom)])


def _expose(rgb: Image, view: View, seed: int) -> Image:
    if not view.noise:
        return rgb if view.light == 1 else cv2.convertScaleAbs(rgb, alpha=view.light)
    noise = np.empty(rgb.shape, np.float32)
    cv2.setRNGSeed(seed + 1)  # OpenCV's generator, which is per thread, is several times faster than NumPy's
    cv2.randn(noise.reshape(len(rgb), -1), np.zeros(1), np.full(1, float(view.noise)))
    return cv2.addWeighted(rgb, view.light, noise, 1, 0, dtype=cv2.CV_8U)
