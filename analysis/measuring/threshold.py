"""`threshold`: Sujatha and Radhakrishnan, "Real time lip tracking for human-computer interaction".

Viola-Jones finds the face, proportions give the mouth, and an adaptive threshold gives the lips. The tracker says only
which face is the speaker's, and gives the scale.
"""

import math
from pathlib import Path

import cv2
import numpy as np

from analysis.arrays import Floats, Image
from analysis.formats.pictures import Region
from analysis.measuring.landmarks import OPEN_MM
from analysis.measuring.method import Method, Mouth
from analysis.measuring.opening import Opening
from analysis.tracking.views import View

SEARCH_PX = 96  # the side of the window searched for the face
SEARCH_EYE_WIDTHS = 2.8  # what that window shows; a Viola-Jones box is about 1.7 eye widths
FACE_SHARES = (0.45, 0.85)  # of the window: the sizes of face sought
SIDE_PX = 200  # the mouth's region is enlarged to this square
# The paper gives no figures for its threshold. A pixel is compared with a block's mean, in levels of 255.
BLOCK_PX = 31
LIP_OFFSET, CAVITY_OFFSET, TEETH_OFFSET = 10, 45, 20
LEAST_WIDTH_PX = 40  # a narrower mass is no mouth
# Widths and heights: of gaps closed in the lips, of gaps closed between teeth, and of the line where lips touch.
LIP_GAP_PX, TOOTH_GAP_PX, THIN_PX = (11, 11), (41, 3), (1, 11)

_ROWS, _COLUMNS = np.indices((SIDE_PX, SIDE_PX)) / SIDE_PX
_NEARNESS = np.exp(-((_ROWS - 0.32) ** 2 + (_COLUMNS - 0.5) ** 2) / 0.05).ravel()  # to where the mouth usually lies


class ThresholdMethod(Method):
    extras = ("outer_width_px", "outer_height_px", "brightness", "contrast")

    def __init__(self) -> None:
        # One for each instance, since a cascade cannot be shared between threads.
        cascade = Path(cv2.__file__).with_name("data") / "haarcascade_frontalface_default.xml"
        self._cascade = cv2.CascadeClassifier(str(cascade))
        self._face: Floats | None = None

    def reset(self) -> None:
        self._face = None

    def measure(self, mouth: Mouth) -> Opening | None:
        self._find_face(mouth)
        if self._face is None:
            return None
        left, top, right, bottom = mouth_region(*self._face.tolist())
        step = (right - left) / SIDE_PX
        rgb = View((left + right) / 2, (top + bottom) / 2, 0.0, step).sample(
            mouth.patch, SIDE_PX, round((bottom - top) / step)
        )
        grey = cv2.resize(cv2.transform(rgb, np.full((1, 3), 1 / 3)), (SIDE_PX, SIDE_PX))
        outer, inner = lip_contours(cv2.normalize(grey, grey.copy(), 0, 255, cv2.NORM_MINMAX))
        if outer is None:
            return None

        def in_view(outline: Floats) -> Floats:
            return mouth.view.from_frame(outline * (right - left, bottom - top) / SIDE_PX + (left, top))

        lips = in_view(outer)
        opening = None if inner is None else Opening.from_outline(in_view(inner))
        if opening is None or not OPEN_MM < opening.b < opening.a:  # what is taller than wide is a speck
            opening = Opening.closed(*lips.mean(axis=0).tolist())
        darkest, brightest = float(grey.min()), float(grey.max())
        contrast = (brightest - darkest) / (brightest + darkest)
        values = (*(np.ptp(lips, axis=0) * mouth.view.step).tolist(), float(grey.mean()), contrast)
        opening.extras = dict(zip(self.extras, values, strict=True))
        return opening

    def _find_face(self, mouth: Mouth) -> None:
        """Notes the face's left, top and side. A live source sends the face only now and then; the last box stands."""
        picture, (x, y) = mouth.picture, mouth.face.view[:2]
        view = View(x, y, 0.0, mouth.face.eye_width_px * SEARCH_EYE_WIDTHS / SEARCH_PX)
        region = view.region(SEARCH_PX, SEARCH_PX, picture.width, picture.height)
        patch = picture.face_patch(region or Region(0, 0, picture.width, picture.height))
        if patch is None:
            return
        grey = cv2.cvtColor(view.sample(patch, SEARCH_PX, SEARCH_PX), cv2.COLOR_RGB2GRAY)
        least, most = ((round(share * SEARCH_PX),) * 2 for share in FACE_SHARES)
        boxes = self._cascade.detectMultiScale(grey, 1.1, 3, minSize=least, maxSize=most)
        self._face = None
        if len(boxes):
            left, top, side, _ = min(
                boxes, key=lambda box: math.dist(np.add(box[:2], box[2] / 2), (SEARCH_PX / 2,) * 2)
            )
            self._face = np.append(view.to_frame(np.array([left, top]) - SEARCH_PX / 2), side * view.step)


def mouth_region(left: float, top: float, side: float) -> tuple[float, float, float, float]:
    """The geometric projection: the left, top, right and bottom of the mouth's region in a face's box."""
    return left + side / 4, top + side * 2 / 3, left + side * 3 / 4, top + side + side / 15


def lip_contours(enhanced: Image) -> tuple[Floats | None, Floats | None]:
    """The outer and inner contours in the enhanced region, each None when there is none."""
    level = cv2.blur(enhanced, (3, 3)).astype(np.int16) - cv2.blur(enhanced, (BLOCK_PX, BLOCK_PX))
    outer = _outline(_central_mass(_morph(level < -LIP_OFFSET, cv2.MORPH_CLOSE, LIP_GAP_PX)))
    if outer is None or np.ptp(outer[:, 0]) < LEAST_WIDTH_PX:
        return None, None
    enclosed = cv2.fillPoly(np.zeros_like(enhanced), [outer.astype(np.int32)], [1]) > 0
    inside = _morph(enclosed & ((level < -CAVITY_OFFSET) | (level > TEETH_OFFSET)), cv2.MORPH_CLOSE, TOOTH_GAP_PX)
    return outer, _outline(_central_mass(_morph(inside, cv2.MORPH_OPEN, THIN_PX)))


def _morph(mask: Floats, operation: int, size_px: tuple[int, int]) -> Image:
    return cv2.morphologyEx(mask.astype(np.uint8), operation, cv2.getStructuringElement(cv2.MORPH_RECT, size_px))


def _central_mass(mask: Image) -> Image:
    """The connected piece with most pixels near the mouth's usual place. Nose, chin and microphone lie further out."""
    count, labels = cv2.connectedComponents(mask)
    if count < 2:
        return mask
    return np.asarray(labels == 1 + np.bincount(np.asarray(labels, np.intp).ravel(), _NEARNESS)[1:].argmax(), np.uint8)


def _outline(mass: Image) -> Floats | None:
    """From the first and last change of level down each column."""
    columns = np.flatnonzero(mass.any(axis=0))
    if len(columns) < 2:
        return None
    tops, bottoms = mass[:, columns].argmax(axis=0), len(mass) - mass[::-1, columns].argmax(axis=0)
    return np.vstack([np.column_stack((columns + 0.5, tops)), np.column_stack((columns + 0.5, bottoms))[::-1]])
