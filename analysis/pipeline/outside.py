"""Another tracker's landmarks, in the place of lipweb's own."""

import numpy as np

from analysis.arrays import Floats
from analysis.errors import InputError
from analysis.formats.landmarks import Landmarks
from analysis.formats.media import Media
from analysis.formats.pictures import Picture
from analysis.formats.planes import StoredPicture
from analysis.tracking.lips import LEFT, RIGHT, RING

# Where the 68-point scheme's 12 outer and 8 inner points fall on the rings of 20.
OUTER_PLACES = (0, 2, 4, 5, 6, 8, 10, 12, 14, 15, 16, 18)
INNER_PLACES = (0, 3, 5, 7, 10, 13, 15, 17)
# A frame's landmarks show the instant between its fields: a quarter of a frame from each.
FIELD_OFFSET = 0.25
# A declared length is rough, but a track made a field at a time, or from another video, overshoots it by far more.
MOST_OVERSHOOT = 1.25

_MIRRORED = np.concatenate([(RIGHT - np.arange(RING)) % RING + start for start in (0, RING)])


def _ring_weights(places: tuple[int, ...]) -> Floats:
    """The (20, n) matrix that puts the other points on straight lines between those given."""
    return np.column_stack([np.interp(np.arange(RING), places, unit, period=RING) for unit in np.eye(len(places))])


_OUTER, _INNER = _ring_weights(OUTER_PLACES), _ring_weights(INNER_PLACES)


def to_rings(lips: Floats) -> Floats:
    """The 20 lip points of the 68-point scheme, in the upright frame, as the tracker's 40."""
    rings = np.vstack([_OUTER @ lips[: len(OUTER_PLACES)], _INNER @ lips[len(OUTER_PLACES) :]])
    # Landmarks found in a mirrored file run the other way round once it is turned upright.
    return rings if rings[LEFT, 0] <= rings[RIGHT, 0] else rings[_MIRRORED]


class OutsideTrack:
    """Gives the lips for each picture of a file. Pass it to the pipeline as `outside_lips`."""

    def __init__(self, landmarks: Landmarks) -> None:
        self._landmarks = landmarks

    def check(self, media: Media) -> None:
        """Raises InputError when the landmarks are plainly not of this file's stored frames and pixels."""
        if not self._landmarks:
            raise InputError("its landmark file has no frame with a face")
        geometry, tracked = media.geometry, max(self._landmarks) + 1
        if media.duration_s and media.rate_hz:
            frames = round(media.duration_s * media.rate_hz / (1 + media.interlaced))
            if tracked > frames * MOST_OVERSHOOT + 1:
                raise InputError(f"it has {frames} frames, but its landmarks run to frame {tracked}; track it again")
        centre = np.median([lips[0] for lips in self._landmarks.values()], axis=0)
        if not (0 < centre[0] < geometry.stored_width and 0 < centre[1] < geometry.stored_height):
            size = f"{geometry.stored_width}x{geometry.stored_height}"
            raise InputError(f"its landmarks lie outside its {size} stored pixels; track it again without resizing")

    def __call__(self, picture: Picture) -> Floats | None:
        assert isinstance(picture, StoredPicture)
        lips = self._landmarks.get(picture.stored_frame)
        if lips is None:
            return None
        if picture.field is not None:
            neighbour = self._landmarks.get(picture.stored_frame + (1 if picture.is_second_field else -1), lips)
            lips = lips + FIELD_OFFSET * (neighbour - lips)
        return to_rings(picture.geometry.to_upright(lips))
