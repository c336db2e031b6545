"""The one pipeline behind the socket, the jobs and the command line."""

import math
from collections.abc import Callable
from dataclasses import replace

import cv2

from analysis.arrays import Floats
from analysis.formats.pictures import Picture
from analysis.measuring.method import NOMINAL_EYE_WIDTH_MM, Method, Mouth
from analysis.measuring.opening import STATIONS, Opening
from analysis.measuring.registry import make_method
from analysis.pipeline.follower import Follower
from analysis.pipeline.records import Measurement, Request, Status
from analysis.pipeline.scale import Scale
from analysis.tracking.face import Face
from analysis.tracking.lips import BOTTOM, LEFT, RIGHT, RING, TOP
from analysis.tracking.views import covers

METHOD_VERSION = "1"  # stored with results; raise it when the same frames would give other values

# Another tracker's lips for a picture, as (40, 2) frame pixels, or None where it lost the face.
OutsideLips = Callable[[Picture], Floats | None]

cv2.setNumThreads(1)  # crops are so small that handing them to other threads costs more than it saves


class Pipeline:
    """Measures one speaker's pictures, in time order and one call at a time. Values are not smoothed.

    With `skip_still`, a picture that the tracker finds unchanged repeats the last values. That saves a third of a live
    server's work while shapes are held, and hides movements under about 0.3 mm until the next key frame.
    """

    def __init__(
        self,
        method: str | Method = "default",
        *,
        pupil_distance_mm: float | None = None,
        outside_lips: OutsideLips | None = None,
        skip_still: bool = False,
    ) -> None:
        self.method = make_method(method) if isinstance(method, str) else method
        self.method.reset()
        self.scale = Scale(pupil_distance_mm)
        self._follower = Follower(self.scale)
        self._outside_lips = outside_lips
        self._skip_still = skip_still
        self._last: tuple[Face, Measurement] | None = None

    def request(self, width: int, height: int) -> Request:
        """What a live source with frames of this size should crop next. It may be nothing at all."""
        return self._follower.request(width, height)

    def fix_scale(self, eye_width_mm: float | None) -> None:
        """Stops estimating the face's size, so that millimetres hold still. None resumes it."""
        self.scale.fixed_mm, self._last = eye_width_mm, None

    def mouth(self, picture: Picture) -> Mouth | Status:
        """Tracks the next picture without measuring it."""
        mouth = self._follower.follow(picture)
        if self._outside_lips is None or isinstance(mouth, Status):
            return mouth
        lips = self._outside_lips(picture)
        # Lips away from the face that is followed are another person's, or belong to another picture.
        return replace(mouth, lips=lips) if lips is not None and covers(mouth.patch, lips) else Status.NO_FACE

    def measure(self, picture: Picture) -> Measurement:
        """Tracks and measures the next picture."""
        mouth = self.mouth(picture)
        if isinstance(mouth, Mouth):
            if self._last and self._last[0] is mouth.face and self._last[1].lips is mouth.lips:
                return replace(self._last[1], time_s=picture.time_s)
            if (opening := self.method.measure(mouth)) is not None:
                measured = _measurement(mouth, opening, self.scale.eye_width_mm)
                self._last = (mouth.face, measured) if self._skip_still else None
                return measured
        self.method.reset()
        return Measurement(picture.time_s, mouth if isinstance(mouth, Status) else Status.NO_CONTOUR)


def _measurement(mouth: Mouth, opening: Opening, eye_width_mm: float) -> Measurement:
    face, view, points = mouth.face, mouth.view, mouth.points.tolist()
    size = eye_width_mm / NOMINAL_EYE_WIDTH_MM
    across, down = size / math.cos(math.radians(face.yaw_deg)), size / math.cos(math.radians(face.pitch_deg))
    outer_ys = [y for _, y in points[:RING]]
    return Measurement(
        time_s=mouth.picture.time_s,
        status=Status.OK,
        state="open" if opening.is_open else "closed",
        a_mm=opening.a * across,
        b_mm=opening.b * down,
        a_px=opening.a * view.step,
        b_px=opening.b * view.step,
        raw_a_mm=(points[RING + RIGHT][0] - points[RING + LEFT][0]) * across,
        raw_b_mm=max(points[RING + BOTTOM][1] - points[RING + TOP][1], 0.0) * down,
        area_mm2=opening.area * across * down,
        left_mm=opening.height_at(3 * STATIONS // 4) * down,
        right_mm=opening.height_at(STATIONS // 4) * down,
        outer_width_mm=(points[RIGHT][0] - points[LEFT][0]) * across,
        outer_height_mm=(max(outer_ys) - min(outer_ys)) * down,
        eye_width_mm=eye_width_mm,
        mm_per_px=size / view.step,
        yaw_deg=face.yaw_deg,
        pitch_deg=face.pitch_deg,
        roll_deg=math.degrees(face.roll),
        contour=view.to_frame(opening.contour),
        lips=mouth.lips,
        extras=opening.extras,
    )
