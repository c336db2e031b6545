"""The one thing to tell a learner, and how to keep it from flickering."""

from enum import StrEnum

from analysis.coaching.calibration import CLOSED_B
from analysis.coaching.samples import Shape
from analysis.phonetics.vowels import Target

SMALL_OPENING_B = 0.25  # from closed lips, "Open wider" would send people past a target this low
STICKINESS = 1.4  # the other axis must be this much further off before the cue changes to it
SETTLE_S = 0.2  # a new message must stay true this long before it is shown
LEAST_SHOWN_S = 0.7  # time to read three words


class Cue(StrEnum):
    OPEN = "open"
    CLOSE = "close"
    ROUND = "round"
    SPREAD = "spread"
    PART = "part"
    HOLD = "hold"
    COPY = "copy"
    SAY = "say"
    RELAX = "relax"
    SHUT = "shut"
    WIDEST = "widest"
    READY = "ready"
    PLAY = "play"


def correction(shape: Shape, target: Target, shown: str = "") -> Cue:
    """The movement that brings `shape` toward the target's centre most. A near tie keeps the axis of `shown`."""
    if shape.b < CLOSED_B:
        return Cue.PART if target.b < SMALL_OPENING_B else Cue.OPEN
    along_a, along_b = target.offset(*shape)
    width_cue = Cue.ROUND if along_a > 0 else Cue.SPREAD
    height_cue = Cue.CLOSE if along_b > 0 else Cue.OPEN
    width_error = abs(along_a) * (STICKINESS if shown == width_cue else 1)
    height_error = abs(along_b) * (STICKINESS if shown == height_cue else 1)
    return width_cue if width_error > height_error else height_cue


class Steadier:
    """Changes the message on screen only when the new one has settled and the old one could be read."""

    def __init__(self, message: str, time_s: float) -> None:
        self.shown = message
        self._shown_s = self._agreed_s = time_s

    def update(self, message: str, time_s: float) -> str:
        if message == self.shown:
            self._agreed_s = time_s
        elif time_s - self._agreed_s >= SETTLE_S and time_s - self._shown_s >= LEAST_SHOWN_S:
            self.shown = message
            self._shown_s = self._agreed_s = time_s
        return self.shown
