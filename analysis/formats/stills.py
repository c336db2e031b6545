"""Photographs."""

import warnings
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, UnidentifiedImageError
from PIL import Image as Pillow

from analysis.arrays import Image
from analysis.errors import InputError
from analysis.formats.geometry import Geometry, Orientation, too_large
from analysis.formats.media import Media
from analysis.formats.planes import Planes, StoredPicture

# Pillow would hand some other formats, such as PostScript, to outside programs.
_FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "AVIF", "PPM")
_EXIF_ORIENTATIONS = {
    2: Orientation(flip_x=True),
    3: Orientation(flip_x=True, flip_y=True),
    4: Orientation(flip_y=True),
    5: Orientation(transposed=True),
    6: Orientation(transposed=True, flip_x=True),
    7: Orientation(transposed=True, flip_x=True, flip_y=True),
    8: Orientation(transposed=True, flip_y=True),
}


class Still(Media):
    """A photograph, as a recording of one picture."""

    is_still = True

    def __init__(self, file: BinaryIO, pixel_aspect: float | None) -> None:
        try:
            with warnings.catch_warnings(action="ignore"), Pillow.open(file, formats=_FORMATS) as image:
                Geometry(*image.size)  # refuses an oversized picture before it is decoded
                rgb = _rgb(image)
                # Read after decoding: Pillow turns a TIFF upright by itself, and then drops the tag.
                orientation = _EXIF_ORIENTATIONS.get(image.getexif().get(ExifTags.Base.Orientation, 1), Orientation())
        except InputError:
            raise
        except Pillow.DecompressionBombError as error:
            raise too_large() from error
        except UnidentifiedImageError as error:
            raise InputError("not a picture in a known format; save it as JPEG or PNG") from error
        except (OSError, SyntaxError, ValueError) as error:
            raise InputError("the picture is damaged or cut short") from error
        self.geometry = Geometry(rgb.shape[1], rgb.shape[0], 1.0 if pixel_aspect is None else pixel_aspect, orientation)
        self._picture = StoredPicture(Planes([rgb]), self.geometry)

    def __iter__(self) -> Iterator[StoredPicture]:
        yield self._picture

    def picture_at(self, time_s: float) -> StoredPicture:
        return self._picture

    def pictures_from(self, time_s: float) -> Iterator[StoredPicture]:
        return iter(self if time_s <= 0 else ())

    def close(self) -> None:
        """The file was closed once read."""


def _rgb(image: Pillow.Image) -> Image:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow's own conversion clips to white
        image = Pillow.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
