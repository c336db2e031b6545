"""Pictures, and the patches that the pipeline cuts from them.

All coordinates are pixels of the upright, square-pixel frame. The frame's top left corner is (0, 0), so the centre
of its first pixel is (0.5, 0.5).
"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from analysis.arrays import Image


class Region(NamedTuple):
    """A rectangle inside the frame, and the patch pixels wanted per frame pixel (at most 1)."""

    x: int
    y: int
    width: int
    height: int
    scale: float = 1.0


class Patch(NamedTuple):
    """Pixels of part of a frame. Frame point p lies at `(p - (x, y)) * scale` in `rgb`."""

    rgb: Image
    x: float
    y: float
    scale: float = 1.0


class Picture(Protocol):
    """One instant of a recording. Only the regions asked for need to be converted, or sent."""

    @property
    def time_s(self) -> float: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...

    def mouth_patch(self, region: Region) -> Patch | None:
        """Pixels around the mouth, at about `region.scale` or finer. None when the picture has none to give."""

    def face_patch(self, region: Region) -> Patch | None:
        """Likewise for the face, or for the whole frame."""


class WholePicture:
    """Base of pictures that hold the whole frame, and so can give any region."""

    def patch(self, region: Region) -> Patch:
        """Pixels that cover `region`, at `region.scale` or finer."""
        raise NotImplementedError

    def mouth_patch(self, region: Region) -> Patch:
        return self.patch(region)

    def face_patch(self, region: Region) -> Patch:
        return self.patch(region)


@dataclass(frozen=True, slots=True)
class ArrayPicture(WholePicture):
    """A frame held as an RGB array."""

    rgb: Image
    time_s: float = 0.0

    @property
    def width(self) -> int:
        return int(self.rgb.shape[1])

    @property
    def height(self) -> int:
        return int(self.rgb.shape[0])

    def patch(self, region: Region) -> Patch:
        x, y, width, height, _ = region
        return Patch(self.rgb[y : y + height, x : x + width], x, y)


@dataclass(frozen=True, slots=True)
class Crops:
    """A frame of which only the crops that `Pipeline.request` asked for have arrived."""

    time_s: float
    width: int
    height: int
    mouth: Patch | None = None
    face: Patch | None = None

    def mouth_patch(self, region: Region) -> Patch | None:
        return self.mouth

    def face_patch(self, region: Region) -> Patch | None:
        return self.face
