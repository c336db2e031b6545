"""What the pipeline reports for each frame."""

from dataclasses import dataclass, field
from enum import StrEnum
from math import nan
from typing import NamedTuple

from analysis.arrays import Floats
from analysis.formats.pictures import Region


class Status(StrEnum):
    """`ok`, or the reason why a frame has no value."""

    OK = "ok"
    NO_FACE = "no_face"
    TOO_SMALL = "too_small"
    TOO_DARK = "too_dark"
    TURNED_AWAY = "turned_away"
    MOUTH_HIDDEN = "mouth_hidden"  # covered, or outside the picture
    UNSTEADY = "unsteady"  # the face moved faster than it could be followed
    NO_CONTOUR = "no_contour"  # the method found no lips where the tracker did


@dataclass(slots=True)
class Measurement:
    """One frame. Unless `status` is `ok`, the numbers are NaN and the points are None.

    Millimetre values are corrected for head pose. Dividing one by `eye_width_mm` takes the iris out of it.
    Left and right are the speaker's own.
    """

    time_s: float
    status: Status
    state: str = ""  # "open" or "closed"
    a_mm: float = nan
    b_mm: float = nan
    a_px: float = nan
    b_px: float = nan
    raw_a_mm: float = nan  # from the tracker's landmarks, before correction
    raw_b_mm: float = nan
    area_mm2: float = nan
    left_mm: float = nan  # height of the opening, halfway from its middle to either end
    right_mm: float = nan
    outer_width_mm: float = nan  # between the mouth's corners
    outer_height_mm: float = nan
    eye_width_mm: float = nan  # between the outer eye corners
    mm_per_px: float = nan
    yaw_deg: float = nan
    pitch_deg: float = nan
    roll_deg: float = nan  # of the eye line, clockwise in the picture
    contour: Floats | None = None  # (32, 2) frame pixels: the opening, clockwise from its end at the picture's left
    lips: Floats | None = None  # (40, 2) frame pixels: the tracker's outer ring of 20, then its inner ring, likewise
    extras: dict[str, float] = field(default_factory=dict)  # figures that only this method gives


class Request(NamedTuple):
    """What a live source should crop from its next frame. `face` is set when a key frame is due."""

    mouth: Region | None
    face: Region | None
