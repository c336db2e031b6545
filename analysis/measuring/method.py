"""What every measuring method takes and gives."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

from analysis.arrays import Floats
from analysis.formats.pictures import Patch, Picture
from analysis.measuring.opening import Opening
from analysis.tracking.face import Face
from analysis.tracking.views import View, bounds

# Methods work in nominal millimetres: those of a face with this distance between its outer eye corners, an adult's.
# Their constants so fit a child too, and no result depends on the iris until the pipeline scales it.
NOMINAL_EYE_WIDTH_MM = 89.0


@dataclass(slots=True)
class Mouth:
    """One frame's tracked mouth."""

    picture: Picture
    patch: Patch  # about 100 x 90 mm around the lips
    lips: Floats  # (40, 2) frame pixels; see `analysis.tracking.lips`
    face: Face  # as on the last key frame
    view: View = field(init=False)  # centred on the lips, level with the eye line, in nominal millimetres
    points: Floats = field(init=False)  # `lips` in `view`

    def __post_init__(self) -> None:
        level = View(0.0, 0.0, self.face.roll, self.face.eye_width_px / NOMINAL_EYE_WIDTH_MM)
        points = level.from_frame(self.lips)
        x, y, _, _ = bounds(points)
        self.view, self.points = level.centred(x, y), points - (x, y)


class Method(ABC):
    """Measures one speaker's frames in time order. It may learn from them."""

    extras: ClassVar[tuple[str, ...]] = ()  # the keys of `Opening.extras`

    @abstractmethod
    def measure(self, mouth: Mouth) -> Opening | None:
        """The opening in `mouth.view`, or None when the method finds no lips."""

    def reset(self) -> None:  # noqa: B027
        """The next frame does not follow from the last: tracking was lost, or a new file begins."""
