"""The binary message that carries one camera frame's crops. docs/live-protocol.md describes it."""

import struct
from dataclasses import dataclass
from io import BytesIO
from typing import NamedTuple

import cv2
import numpy as np
from django.utils.translation import gettext as _
from PIL import JpegImagePlugin

from analysis.errors import InputError
from analysis.formats.pictures import Crops, Patch

VERSION = 1
HEADER = struct.Struct("<BIdHH")  # version, number, time_s, frame width, frame height
CROP = struct.Struct("<fffI")  # x, y, scale, bytes of JPEG; first for the mouth, then for the face

# Each limit is several times what the pipeline asks for.
MAX_BYTES = 256 * 1024
MAX_MOUTH_SIDE_PX = 512
MAX_FACE_SIDE_PX = 1280
FRAME_SIDES_PX = range(64, 8193)
LEAST_SCALE = 0.01
MAX_TIME_S = 1e7


class Crop(NamedTuple):
    jpeg: bytes
    x: float
    y: float
    scale: float

    def decode(self, max_side_px: int) -> Patch:
        """Pillow reads the header, so that nothing huge or slow is decoded. OpenCV decodes in half of Pillow's time."""
        try:
            header = JpegImagePlugin.JpegImageFile(BytesIO(self.jpeg))
        except (OSError, SyntaxError, ValueError):
            raise _unreadable() from None
        if max(header.size) > max_side_px or header.mode != "RGB" or "progressive" in header.info:
            raise InputError(
                _("A camera picture must be a baseline colour JPEG of at most %d px a side.") % max_side_px
            )
        rgb = cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION)
        if rgb is None:
            raise _unreadable()
        return Patch(rgb, self.x, self.y, self.scale)


def _unreadable() -> InputError:
    return InputError(_("A camera picture was not a readable JPEG."))


@dataclass(slots=True)
class Frame:
    number: int
    time_s: float
    width: int
    height: int
    mouth: Crop | None = None
    face: Crop | None = None

    def decode(self) -> Crops:
        mouth = self.mouth.decode(MAX_MOUTH_SIDE_PX) if self.mouth else None
        face = self.face.decode(MAX_FACE_SIDE_PX) if self.face else None
        return Crops(self.time_s, self.width, self.height, mouth, face)


def parse(data: bytes) -> Frame:
    """Checks all but the JPEGs, which are decoded only if the frame is used."""
    if len(data) > MAX_BYTES:
        raise InputError(_("A camera frame was larger than %d KB.") % (MAX_BYTES // 1024))
    offset = HEADER.size + 2 * CROP.size
    if len(data) < offset or data[0] != VERSION:
        raise InputError(_("A camera frame was not in the format that this server reads. Reload the page."))
    frame = Frame(*HEADER.unpack_from(data)[1:])
    if frame.width not in FRAME_SIDES_PX or frame.height not in FRAME_SIDES_PX or not 0 <= frame.time_s < MAX_TIME_S:
        raise InputError(_("A camera frame had an impossible size or time."))
    crops: list[Crop | None] = []
    for x, y, scale, length in CROP.iter_unpack(data[HEADER.size : offset]):
        if length and not (0 <= x < frame.width and 0 <= y < frame.height and LEAST_SCALE <= scale <= 1):
            raise InputError(_("A crop lay outside its camera frame."))
        crops.append(Crop(data[offset : offset + length], x, y, scale) if length else None)
        offset += length
    if offset != len(data):
        raise InputError(_("A camera frame was not as long as its header says."))
    frame.mouth, frame.face = crops
    return frame
