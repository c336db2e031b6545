"""Follows one speaker's mouth: the whole face on key frames, the lips alone on every frame."""

import math
from dataclasses import replace

from analysis.arrays import Floats
from analysis.formats.pictures import Patch, Picture, Region
from analysis.measuring.method import NOMINAL_EYE_WIDTH_MM, Mouth
from analysis.pipeline.presence import Presence
from analysis.pipeline.records import Request, Status
from analysis.pipeline.scale import Scale
from analysis.pipeline.search import SEARCH_PX, Search
from analysis.tracking.face import MESH_PX, Face, find_face, window_for
from analysis.tracking.lips import LEFT, MESH_INDICES, OUTER, RIGHT, TOP, LipTracker
from analysis.tracking.networks import light_level
from analysis.tracking.views import View, covers, direction, whole_frame

KEY_INTERVAL_S = 1.0
QUICK_INTERVAL_S = 0.2  # while the head is turning, leaning or out of range, and between a live source's searches
SURVEY_INTERVAL_S = 3.0  # between looks at the whole frame for bystanders
GAP_S = 0.5  # after a longer pause between frames, the last frame says little about this one

# What calls for a key frame before its time. Speech alone moves the upper lip by less.
MOVED_MM = 9.0
TILTED_DEG = 6.0
# What counts as a head on the move between two key frames.
LEANED = 0.02
TURNED_DEG = 5.0
NODDED_DEG = 9.0  # opening the jaw alone moves the mesh's pitch by up to 7

LEAST_EYE_WIDTH_PX = 28  # a pixel is then 3 mm: more than a small opening
LEAST_LEVEL = 16  # of 255, in the brightest channel around the mouth
MOST_YAW_DEG, MOST_PITCH_DEG = 40.0, 35.0

MOUTH_CROP_MM = (110, 90)  # what the lip tracker sees of a wide-open mouth, with room for a live source's delay
MOUTH_MM_PER_PX = 0.7  # finer crops add bytes, not accuracy
FACE_CROP_MARGIN = 1.2


class Follower:
    def __init__(self, scale: Scale) -> None:
        self._scale = scale
        self._search = Search()
        self._presence = Presence()
        self._face: Face | None = None
        self._tracker: LipTracker | None = None  # set whenever `_face` is
        self._lips_at_key: Floats | None = None
        self._measurable = False  # whether the last frame was
        self._no_face = Status.NO_FACE
        self._size = (0, 0)
        self._time_s = self._key_due_s = self._survey_due_s = self._searched_s = -math.inf

    def request(self, width: int, height: int) -> Request:
        """The crops that a live source should send next."""
        if self._face is None or self._size != (width, height):
            due = self._time_s >= self._searched_s + QUICK_INTERVAL_S
            return Request(None, whole_frame(width, height, SEARCH_PX) if due else None)
        face = None
        if self._time_s >= self._key_due_s:
            face = (
                self._whole() if self._time_s >= self._survey_due_s else self._face_region(self._where_now(self._face))
            )
        return Request(self._mouth_region(self._face), face)

    def follow(self, picture: Picture) -> Mouth | Status:
        """The mouth in the next picture, or why it cannot be measured."""
        if self._size != (picture.width, picture.height):
            self._face, self._size, self._search = None, (picture.width, picture.height), Search()
        if abs(picture.time_s - self._time_s) > GAP_S:
            self._key_due_s = self._searched_s = -math.inf
        self._time_s = picture.time_s
        keyed = (self._face is None or self._time_s >= self._key_due_s) and self._key_frame(picture)
        mouth = self._find_mouth(picture)
        in_doubt = self._in_doubt(mouth, keyed)
        self._measurable = isinstance(mouth, Mouth)
        if in_doubt:
            self._key_due_s = -math.inf
            if self._key_frame(picture):
                mouth = self._find_mouth(picture)
                self._measurable = isinstance(mouth, Mouth)
        if not self._measurable:
            self._key_due_s = min(self._key_due_s, self._time_s + QUICK_INTERVAL_S)
        return mouth

    def _key_frame(self, picture: Picture) -> bool:
        """Looks at the whole face, unless the picture has none of it to give."""
        face = None
        if self._face is not None:
            view = self._where_now(self._face)
            if (patch := picture.face_patch(self._face_region(view))) is None:
                return False
            face = self._look(patch, view)
        if face is None or self._time_s >= self._survey_due_s:
            if (patch := picture.face_patch(self._whole())) is None:
                return False
            height, width = patch.rgb.shape[:2]
            if width * height / patch.scale**2 > 0.9 * picture.width * picture.height:
                self._searched_s, self._survey_due_s = self._time_s, self._time_s + SURVEY_INTERVAL_S
                if face is not None:
                    self._search.survey(patch, self._face_region(face.view))
            face = face or self._find_speaker(picture, patch)
        self._adopt(face)
        return True

    def _look(self, patch: Patch, view: View) -> Face | None:
        face = find_face(patch, view)
        return face and self._scale.add(face, sharp=patch.scale >= min(1.0, 0.75 / face.view.step))

    def _find_speaker(self, picture: Picture, patch: Patch) -> Face | None:
        self._face = None
        for view in map(window_for, self._search.candidates(picture, patch)):
            if face := self._look(picture.face_patch(self._face_region(view)) or patch, view):
                return face
        self._no_face = Status.TOO_DARK if light_level(patch.rgb) < LEAST_LEVEL else Status.NO_FACE
        return None

    def _adopt(self, face: Face | None) -> None:
        previous, self._face, self._lips_at_key = self._face, face, None
        if face is None:
            return
        self._search.follow(face)
        lips = face.mesh[MESH_INDICES, :2]
        # The mesh's own lips are coarse, so they replace the tracked ones only when those are lost.
        tracked = previous is not None and self._measurable and self._tracker
        if tracked and math.dist(lips[TOP], tracked.lips[TOP]) < _px(MOVED_MM / 2, face):
            tracked.rescale(face.view.step)
        else:
            self._tracker = LipTracker(lips, face.view.step)
        steady = previous is None or _steady(previous, face)
        if steady and previous is not None:
            # The mesh's sizes jitter by about 0.4%, which would show as steps in A and B.
            self._face = replace(face, eye_width_px=(previous.eye_width_px + face.eye_width_px) / 2)
        self._key_due_s = self._time_s + (KEY_INTERVAL_S if steady else QUICK_INTERVAL_S) - 1e-3

    def _find_mouth(self, picture: Picture) -> Mouth | Status:
        face, tracker = self._face, self._tracker
        if face is None or tracker is None:
            return self._no_face
        if face.eye_width_px < LEAST_EYE_WIDTH_PX:
            return Status.TOO_SMALL
        if abs(face.yaw_deg) > MOST_YAW_DEG or abs(face.pitch_deg) > MOST_PITCH_DEG:
            return Status.TURNED_AWAY
        if (region := self._mouth_region(face)) is None:
            return Status.MOUTH_HIDDEN
        if (patch := picture.mouth_patch(region)) is None:
            return Status.UNSTEADY
        tracker.look(patch)
        if tracker.level < LEAST_LEVEL:
            return Status.TOO_DARK
        if not tracker.unchanged:
            lips = tracker.find()
            if not covers(patch, lips[OUTER]) or not self._presence.shows_mouth(tracker):
                return Status.MOUTH_HIDDEN
            tracker.accept(lips)
        if self._lips_at_key is None:
            self._lips_at_key = tracker.lips
        return Mouth(picture, patch, tracker.lips, face)

    def _in_doubt(self, mouth: Mouth | Status, keyed: bool) -> bool:
        """Whether this frame calls for a look at the whole face."""
        jumped = self._presence.take_jump()
        if isinstance(mouth, Status):
            return self._face is not None and (self._measurable or (jumped and not keyed))
        if keyed or self._lips_at_key is None:
            return False
        then, now = self._lips_at_key, mouth.lips
        tilt = math.remainder(direction(now[LEFT], now[RIGHT]) - direction(then[LEFT], then[RIGHT]), math.tau)
        moved = math.dist(now[TOP], then[TOP]) > _px(MOVED_MM, mouth.face) or abs(tilt) > math.radians(TILTED_DEG)
        return moved or jumped or not self._measurable

    def _where_now(self, face: Face) -> View:
        """The face's window, moved as its lips have since the key frame."""
        if self._tracker is None or self._lips_at_key is None:
            return face.view
        dx, dy = (self._tracker.lips[TOP] - self._lips_at_key[TOP]).tolist()
        return face.view._replace(x=face.view.x + dx, y=face.view.y + dy)

    def _whole(self) -> Region:
        return whole_frame(*self._size, SEARCH_PX)

    def _face_region(self, view: View) -> Region:
        side = MESH_PX * FACE_CROP_MARGIN
        return view.region(side, side, *self._size) or self._whole()

    def _mouth_region(self, face: Face) -> Region | None:
        assert self._tracker is not None
        view = View(self._tracker.view.x, self._tracker.view.y, face.roll, _px(MOUTH_MM_PER_PX, face))
        return view.region(MOUTH_CROP_MM[0] / MOUTH_MM_PER_PX, MOUTH_CROP_MM[1] / MOUTH_MM_PER_PX, *self._size)


def _px(nominal_mm: float, face: Face) -> float:
    return nominal_mm * face.eye_width_px / NOMINAL_EYE_WIDTH_MM


def _steady(before: Face, after: Face) -> bool:
    turned = abs(after.yaw_deg - before.yaw_deg) >= TURNED_DEG or abs(after.pitch_deg - before.pitch_deg) >= NODDED_DEG
    return abs(after.breadth_px / before.breadth_px - 1) < LEANED and not turned
