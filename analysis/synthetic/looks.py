"""What can be chosen about the synthetic talker. Face coordinates are millimetres from between the pupils, y down."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Floats

Colour = tuple[float, float, float]

IRIS_MM = 11.7
PUPIL_DISTANCE_MM = 63.0
RESTING_WIDTH_MM = 50.0
MOUTH_Y_MM = 68.0  # where the closed lips meet

LIGHT_SKIN: Colour = (240, 200, 176)
MEDIUM_SKIN: Colour = (222, 172, 138)
BROWN_SKIN: Colour = (168, 116, 82)
DARK_SKIN: Colour = (104, 68, 50)
RED_LIPSTICK: Colour = (186, 34, 56)

# Unless told otherwise, lips start to round below the first width of opening and are fully round at the second.
_UNROUNDED_A_MM, _ROUNDED_A_MM = 38.0, 18.0


@dataclass(frozen=True, slots=True)
class Look:
    """The person. A droop lowers the corner at the picture's right; a notch lifts the upper lip on that side."""

    skin: Colour = MEDIUM_SKIN
    hair: Colour = (62, 42, 34)
    lipstick: Colour | None = None
    beard: bool = False
    droop_mm: float = 0.0
    notch_mm: float = 0.0
    lip_shadow: float = 0.0  # from 0 to 1: how dark a light from above leaves the skin under the lower lip

    def shade(self, red: float, green: float, blue: float) -> Floats:
        """The skin's colour, scaled."""
        return np.minimum(np.multiply(self.skin, (red, green, blue)), 255).astype(np.float32)


@dataclass(frozen=True, slots=True)
class Shape:
    """The face at one instant. `rounding`, `teeth` (how well lit) and `tongue` (how high) run from 0 to 1."""

    a_mm: float = 0.0
    b_mm: float = 0.0
    rounding: float | None = None  # None: follows from a_mm
    teeth: float = 1.0
    tongue: float = 0.3
    blink: bool = False

    @property
    def is_open(self) -> bool:
        return self.a_mm > 0 and self.b_mm > 0

    @property
    def roundness(self) -> float:
        if self.rounding is not None:
            return self.rounding
        if not self.is_open:
            return 0.0
        return min(1.0, max(0.0, (_UNROUNDED_A_MM - self.a_mm) / (_UNROUNDED_A_MM - _ROUNDED_A_MM)))


@dataclass(frozen=True, slots=True)
class View:
    """The camera. `light` scales brightness; `noise` is the sensor's standard deviation in grey levels."""

    width: int = 640
    height: int = 480
    px_per_mm: float = 1.6
    shift_px: tuple[float, float] = (0.0, 0.0)  # of the face from the frame's centre
    roll_deg: float = 0.0  # clockwise
    light: float = 1.0
    noise: float = 0.0


REST = Shape()
SPREAD = Shape(45, 9)  # as in /i/
OPEN = Shape(41, 23)  # as in /a/
MID_ROUND = Shape(26, 14)  # as in /o/
ROUND = Shape(16, 7)  # as in /u/
