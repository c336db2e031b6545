"""Soft-edged painting in millimetres."""

from math import ceil

import cv2
import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import Floats

_SUPERSAMPLING = 4
_CURVE_ROUNDS = 4


class Canvas:
    """A float RGB picture whose top left corner is at `origin_mm`."""

    def __init__(self, rgb: Floats, origin_mm: ArrayLike, px_per_mm: float) -> None:
        self.rgb = rgb
        self.origin_mm = np.asarray(origin_mm, float)
        self.px_per_mm = px_per_mm

    def mask(self, outline: ArrayLike, blur_mm: float = 0.0) -> Floats:
        """How much of each pixel lies inside an outline."""
        whole = np.zeros(self.rgb.shape[:2], np.float32)
        window, coverage = self._coverage(outline, blur_mm)
        whole[window] = coverage
        return whole

    def fill(
        self,
        outline: ArrayLike,
        colour: ArrayLike,
        alpha: float = 1.0,
        blur_mm: float = 0.0,
        clip: Floats | None = None,
    ) -> None:
        window, coverage = self._coverage(outline, blur_mm)
        blend(self.rgb[window], colour, coverage * alpha if clip is None else coverage * alpha * clip[window])

    def _coverage(self, outline: ArrayLike, blur_mm: float) -> tuple[tuple[slice, slice], Floats]:
        points = (np.asarray(outline) - self.origin_mm) * self.px_per_mm
        sigma = blur_mm * self.px_per_mm
        margin, limit = ceil(3 * sigma) + 1, np.array(self.rgb.shape[1::-1])
        left, top = low = np.clip(points.min(axis=0) - margin, 0, limit - 1).astype(int)
        right, bottom = np.clip(points.max(axis=0) + margin + 1, low + 1, limit).astype(int)
        fine = np.zeros(((bottom - top) * _SUPERSAMPLING, (right - left) * _SUPERSAMPLING), np.uint8)
        cv2.fillPoly(fine, [np.rint((points - low) * _SUPERSAMPLING - 0.5).astype(np.int32)], [255])
        coverage = cv2.resize(fine, (right - left, bottom - top), interpolation=cv2.INTER_AREA) / np.float32(255)
        return np.s_[top:bottom, left:right], cv2.GaussianBlur(coverage, (0, 0), sigma) if sigma else coverage


def blend(rgb: Floats, colour: ArrayLike, alpha: Floats) -> None:
    rgb += (np.asarray(colour, np.float32) - rgb) * alpha[..., None]


def oval(x: float, y: float, half_width: float, half_height: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    return np.column_stack([x + half_width * np.cos(angles), y + half_height * np.sin(angles)])


def curve(*corners: tuple[float, float], closed: bool = True) -> Floats:
    """A polygon with its corners cut again and again (Chaikin). A corner given twice stays sharp."""
    points = np.array(corners, float)
    for _ in range(_CURVE_ROUNDS):
        step = np.roll(points, -1, axis=0) - points
        cut = np.stack([points + step / 4, points + step * 3 / 4], axis=1).reshape(-1, 2)
        points = cut if closed else np.vstack([points[:1], cut[:-2], points[-1:]])
    return points


def mirrored(*corners: tuple[float, float]) -> Floats:
    """A closed curve from its right half."""
    return curve(*corners, *[(-x, y) for x, y in reversed(corners)])


def stroke(line: Floats, width_mm: float) -> Floats:
    """The outline of a brush stroke that tapers at both ends."""
    along = np.gradient(line, axis=0)
    lengths = np.linalg.norm(along, axis=1)
    taper = np.sin(np.pi * np.cumsum(lengths) / lengths.sum() * 0.999) ** 0.6
    offset = along[:, ::-1] * (1, -1) * (taper * width_mm / 2 / lengths)[:, None]
    return np.vstack([line + offset, (line - offset)[::-1]])
