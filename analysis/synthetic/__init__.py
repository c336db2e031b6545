"""A drawn talker whose mouth has known A and B. It proves plumbing, never accuracy."""

from analysis.synthetic.looks import (
    BROWN_SKIN,
    DARK_SKIN,
    LIGHT_SKIN,
    MID_ROUND,
    OPEN,
    RED_LIPSTICK,
    REST,
    RESTING_WIDTH_MM,
    ROUND,
    SPREAD,
    Look,
    Shape,
    View,
)
from analysis.synthetic.scripts import Segment, mix, play, shape_at, write_recording, write_video
from analysis.synthetic.talker import Frame, render

__all__ = [
    "BROWN_SKIN",
    "DARK_SKIN",
    "LIGHT_SKIN",
    "MID_ROUND",
    "OPEN",
    "RED_LIPSTICK",
    "REST",
    "RESTING_WIDTH_MM",
    "ROUND",
    "SPREAD",
    "Frame",
    "Look",
    "Segment",
    "Shape",
    "View",
    "mix",
    "play",
    "render",
    "shape_at",
    "write_recording",
    "write_video",
]
