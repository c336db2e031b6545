"""Pictures held as a decoder's planes, of which only the regions asked for become RGB."""

import re
from collections.abc import Sequence
from functools import cache
from math import ceil, floor, log2
from typing import TYPE_CHECKING, NamedTuple, cast

import cv2
import numpy as np

from analysis.arrays import Floats, Image
from analysis.formats.geometry import Box, Geometry
from analysis.formats.pictures import Patch, Region, WholePicture

if TYPE_CHECKING:
    from av import VideoFrame

# Shares of red and blue in luma, by the matrix codes of ITU-T H.273. Untagged video is BT.601, as FFmpeg takes it.
_BT601 = (0.299, 0.114)
_LUMA_SHARES = {1: (0.2126, 0.0722), 4: (0.30, 0.11), 7: (0.212, 0.087), 9: (0.2627, 0.0593), 10: (0.2627, 0.0593)}
_LIMITED_RANGE, _FULL_RANGE = 1, 2
_PLANAR_FORMAT = re.compile(r"(?:yuv[aj]?4\d\dp|gray)(?:(\d+)le)?")


class Planes(NamedTuple):
    """One RGB array, a luma plane alone, or Y, U and V. `to_rgb` is a 3x4 matrix for 8-bit values; None for RGB."""

    arrays: Sequence[Image]
    to_rgb: Floats | None = None
    bits: int = 8


class StoredPicture(WholePicture):
    """A still, a frame or one field of a frame.

    `stored_frame` counts the file's frames from 0; both fields of a frame share it. `field` is None for a whole
    frame, 0 for its top field and 1 for its bottom field.
    """

    def __init__(
        self,
        pixels: "Planes | VideoFrame",
        geometry: Geometry,
        time_s: float = 0.0,
        stored_frame: int = 0,
        field: int | None = None,
        is_second_field: bool = False,
    ) -> None:
        self._pixels = pixels
        self.geometry = geometry
        self.width, self.height = geometry.size
        self.time_s = time_s
        self.stored_frame = stored_frame
        self.field = field
        self.is_second_field = is_second_field

    def rgb(self) -> Image:
        """The whole frame at full size."""
        patch = self.patch(Region(0, 0, self.width, self.height))
        x, y = -int(patch.x), -int(patch.y)
        return np.ascontiguousarray(patch.rgb[y : y + self.height, x : x + self.width])

    def patch(self, region: Region) -> Patch:
        """Pixels that cover `region`, halved in size as often as `region.scale` allows."""
        if not isinstance(self._pixels, Planes):
            self._pixels = _planes_of(self._pixels)
        x, y, width, height, scale = region
        step = 1 << max(0, floor(-log2(scale)))
        box = _align(self.geometry.turn_back(Box(x, y, x + width, y + height)), max(step, 2))
        size = int(box.right - box.left) // step, int(box.bottom - box.top) // step
        square_size, planes = self.geometry.square_size, self._pixels.arrays
        parts = _cut_420(planes, box, square_size) if step == 1 and self.field is None else None
        parts = parts or [_resample(*self._locate(plane, box, *square_size), size) for plane in planes]
        upright = self.geometry.turn_upright(box)
        rgb = self.geometry.orientation.apply(_to_rgb(parts, self._pixels))
        return Patch(rgb, upright.left, upright.top, 1 / step)

    def _locate(self, plane: Image, box: Box, width: int, height: int) -> tuple[Image, Box]:
        """This picture's rows of a plane, and the box in their coordinates. The frame is `width` by `height`."""
        across, down = _density(plane.shape[1], width), _density(plane.shape[0], height)
        top, bottom = box.top * down, box.bottom * down
        if self.field is not None and len(plane) > 1:
            # Row j of a field is row 2j + field of the frame: their centres are j + 0.5 and 2j + field + 0.5.
            shift = 0.5 - self.field
            plane, top, bottom = plane[self.field :: 2], (top + shift) / 2, (bottom + shift) / 2
        return plane, Box(box.left * across, top, box.right * across, bottom)


def _cut_420(planes: Sequence[Image], box: Box, frame_size: tuple[int, int]) -> list[Image] | None:
    """A short cut for the commonest case: an unscaled box inside a square-pixel 4:2:0 frame. None for any other."""
    (width, height), (left, top, right, bottom) = frame_size, map(int, box)
    if len(planes) < 3 or planes[0].shape != (height, width) or planes[1].shape != (height // 2, width // 2):
        return None
    if left < 0 or top < 0 or right > width or bottom > height:
        return None
    halves, size = np.s_[top // 2 : bottom // 2, left // 2 : right // 2], (right - left, bottom - top)
    return [planes[0][top:bottom, left:right], cv2.resize(planes[1][halves], size), cv2.resize(planes[2][halves], size)]


def _density(samples: int, pixels: int) -> float:
    """Samples of a plane per pixel. A half-size chroma plane is rounded up when the frame's size is odd."""
    return 0.5 if samples == (pixels + 1) // 2 else samples / pixels


def _align(box: Box, unit: int) -> Box:
    """Grow a box to multiples of `unit`, so that it starts and ends on whole chroma samples and output pixels."""
    left, top = box.left // unit * unit, box.top // unit * unit
    return Box(
        left, top, max(-(-box.right // unit) * unit, left + unit), max(-(-box.bottom // unit) * unit, top + unit)
    )


def _resample(plane: Image, box: Box, size: tuple[int, int]) -> Image:
    """The part of a plane inside `box`, at `size`. Edge pixels continue outside the plane."""
    left, top, right, bottom = map(int, box)
    if (left, top, right, bottom) != box or min(left, top) < 0 or right > plane.shape[1] or bottom > plane.shape[0]:
        return _resample_between_pixels(plane, box, size)
    part = plane[top:bottom, left:right]
    while part.shape[1] >= 2 * size[0] and part.shape[0] >= 2 * size[1]:
        part = _halve(part)
    return part if part.shape[1::-1] == size else cv2.resize(part, size)


def _resample_between_pixels(plane: Image, box: Box, size: tuple[int, int]) -> Image:
    step_x, step_y = (box.right - box.left) / size[0], (box.bottom - box.top) / size[1]
    margin = 2 * ceil(max(step_x, step_y))
    left = min(max(0, floor(box.left) - margin), plane.shape[1] - 1)
    top = min(max(0, floor(box.top) - margin), plane.shape[0] - 1)
    part = plane[top : max(top + 1, ceil(box.bottom) + margin), left : max(left + 1, ceil(box.right) + margin)]
    x, y = box.left - left, box.top - top
    while min(step_x, step_y, *part.shape[:2]) >= 2:
        part = _halve(part[: len(part) & ~1, : part.shape[1] & ~1])
        x, y, step_x, step_y = x / 2, y / 2, step_x / 2, step_y / 2
    matrix = np.array([[step_x, 0, x + step_x / 2 - 0.5], [0, step_y, y + step_y / 2 - 0.5]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(part, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _halve(part: Image) -> Image:
    # OpenCV averages over exactly 2x2 pixels several times faster than over any other area.
    return cv2.resize(part, (part.shape[1] // 2, part.shape[0] // 2), interpolation=cv2.INTER_AREA)


def _to_rgb(parts: list[Image], planes: Planes) -> Image:
    if planes.to_rgb is None:
        return parts[0]
    if len(parts) == 1:
        parts = [*parts, *[np.full_like(parts[0], 1 << planes.bits - 1)] * 2]
    yuv = cv2.merge(parts)
    if planes.bits > 8:
        yuv = cv2.convertScaleAbs(yuv, alpha=2.0 ** (8 - planes.bits))
    return cv2.transform(yuv, planes.to_rgb)


def _planes_of(frame: "VideoFrame") -> Planes:
    name = frame.format.name
    coding = _planar_coding(name, frame.colorspace, frame.color_range)
    if coding is None and name.startswith(("yuyv", "uyvy", "yvyu", "nv")):
        return _planes_of(frame.reformat(format="yuv422p"))
    if coding is None:
        return Planes([frame.to_ndarray(format="rgb24")])
    dtype, arrays = np.dtype("<u2" if coding[1] > 8 else "u1"), []
    for plane in frame.planes[:3]:
        line = plane.line_size
        rows: Image = np.ndarray((plane.height, plane.width), dtype, cast(bytes, plane), 0, (abs(line), dtype.itemsize))
        arrays.append(rows[::-1] if line < 0 else rows)
    return Planes(arrays, *coding)


@cache
def _planar_coding(name: str, colorspace: int, colour_range: int) -> tuple[Floats, int] | None:
    """The matrix to RGB and the bits a sample, for a planar YUV or grey format."""
    planar = _PLANAR_FORMAT.fullmatch(name)
    if planar is None:
        return None
    full_unless_tagged = name.startswith(("yuvj", "gray")) and colour_range != _LIMITED_RANGE
    return _matrix(colorspace, full_unless_tagged or colour_range == _FULL_RANGE), int(planar[1] or 8)


def _matrix(colorspace: int, full_range: bool) -> Floats:
    red, blue = _LUMA_SHARES.get(colorspace, _BT601)
    from_v, from_u, green = 2 * (1 - red), 2 * (1 - blue), 1 - red - blue
    matrix = np.array([[1, 0, from_v], [1, -from_u * blue / green, -from_v * red / green], [1, from_u, 0]])
    if not full_range:
        matrix *= (255 / 219, 255 / 224, 255 / 224)
    zero = (0 if full_range else 16, 128, 128)
    return np.column_stack([matrix, -matrix @ zero]).astype(np.float32)
