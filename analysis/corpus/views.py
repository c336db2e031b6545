"""Pictures of a recording for people to look at: crops that follow its track, with the contours drawn or not."""

import math
from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from analysis.arrays import Floats, Image
from analysis.formats.pictures import Patch
from analysis.formats.planes import StoredPicture
from analysis.pipeline.tracks import Frames
from analysis.tracking.lips import RING
from analysis.tracking.views import View, bounding_view

FACE_EYE_WIDTHS = 1.9  # a window this wide shows the nose, the mouth and the chin with room to move
MOUTH_EYE_WIDTHS = 1.05  # and this wide, the broadest smile
OVERLAY_SIDES = (720, 1280)  # the longer side: small videos are enlarged so that the contours stay thin
RAW_RGB, CORRECTED_RGB = (255, 170, 70), (60, 255, 210)
_SUBPIXEL_BITS = 4


class Window:
    """A view of a frame, `width` by `height` pixels."""

    def __init__(self, view: View, width: int, height: int) -> None:
        self.view, self.width, self.height = view, width, height

    def from_frame(self, points: Floats) -> Floats:
        """Frame points, as pixels from the window's top left corner."""
        return self.view.from_frame(points) + np.array([self.width, self.height]) / 2

    def pixels(self, picture: StoredPicture) -> Image:
        region = self.view.region(self.width + 4, self.height + 4, picture.width, picture.height)
        patch = picture.patch(region) if region else Patch(np.zeros((2, 2, 3), np.uint8), 0, 0)
        return self.view.sample(patch, self.width, self.height, border=cv2.BORDER_CONSTANT)


def whole_window(width: int, height: int, longer_side: int) -> Window:
    """The whole frame. Both sides are even, as video encoders need."""
    step = max(width, height) / longer_side
    sides = (max(2, int(side / step / 2) * 2) for side in (width, height))
    return Window(View(width / 2, height / 2, 0.0, step), *sides)


def face_window(frames: Frames, most_side: int) -> Window | None:
    """A still square that holds the lips in all of these frames. None if none was measured."""
    frames = frames[frames["status"] == "ok"]
    if not len(frames):
        return None
    view, width, height = bounding_view(frames["lips"].reshape(-1, 2).astype(float), 0.0)
    eye_width_px = float(np.median(frames["eye_width_mm"] / frames["mm_per_px"]))
    extent = max(FACE_EYE_WIDTHS * eye_width_px, max(width, height) + eye_width_px / 2)
    side = min(most_side, 2 * math.ceil(extent / 2))  # the browser enlarges for free
    return Window(view._replace(step=extent / side), side, side)


def mouth_window(frame: np.void, width: int, height: int) -> Window:
    """A close view of one measured frame's mouth, level with the eye line."""
    step = MOUTH_EYE_WIDTHS * float(frame["eye_width_mm"] / frame["mm_per_px"]) / width
    return Window(bounding_view(frame["lips"].astype(float), math.radians(frame["roll_deg"]), step)[0], width, height)


def jpeg(rgb: Image, quality: int = 92) -> bytes:
    return cv2.imencode(".jpg", rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def overlay_frames(
    pictures: Iterable[StoredPicture], frames: Iterable[np.void], *, note: str = ""
) -> Iterator[tuple[float, Image]]:
    """Each whole picture with its frame's contours and values. `note` is ASCII, and is written on every picture."""
    for picture, frame in zip(pictures, frames, strict=False):
        longer_side = int(np.clip(max(picture.width, picture.height), *OVERLAY_SIDES))
        window = whole_window(picture.width, picture.height, longer_side)
        rgb = window.pixels(picture)
        if frame["status"] == "ok":
            _draw_line(rgb, window.from_frame(frame["lips"][RING:]), RAW_RGB)
            _draw_line(rgb, window.from_frame(frame["contour"]), CORRECTED_RGB)
            _write(rgb, 0, f"corrected  A {frame['a_mm']:4.1f}  B {frame['b_mm']:4.1f} mm", CORRECTED_RGB)
            _write(rgb, 1, f"raw  A {frame['raw_a_mm']:4.1f}  B {frame['raw_b_mm']:4.1f} mm", RAW_RGB)
        else:
            _write(rgb, 0, f"not measured: {frame['status'].replace('_', ' ')}", (255, 255, 255))
        _write(rgb, 2, note, (255, 255, 255))
        yield picture.time_s, rgb


def _draw_line(rgb: Image, points: Floats, colour: tuple[int, int, int]) -> None:
    fixed = ((points - 0.5) * (1 << _SUBPIXEL_BITS)).round().astype(np.int32)  # OpenCV counts from a pixel's centre
    cv2.polylines(rgb, [fixed], True, colour, 1, cv2.LINE_AA, _SUBPIXEL_BITS)


def _write(rgb: Image, line: int, text: str, colour: tuple[int, int, int]) -> None:
    if text:
        (width, _), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.6, 1)
        rgb[26 * line : 26 * (line + 1), : width + 16] //= 4
        cv2.putText(rgb, text, (8, 26 * line + 19), cv2.FONT_HERSHEY_SIMPLEX, 0.6, colour, 1, cv2.LINE_AA)
