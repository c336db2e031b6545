"""Choosing whom to follow among the faces in a picture."""

import math

import cv2

from analysis.arrays import Image
from analysis.formats.pictures import Patch, Picture
from analysis.tracking.detector import Detection, close_ups, detect
from analysis.tracking.face import Face

SEARCH_PX = 640  # the longer side of the frame, as searched
CLOSE_UP_INTERVAL_S = 1.0  # close-ups cost several whole searches
SAME_PLACE = 1.0  # in face widths: how far a face may move between sightings and still be known by its place
UNCHANGED_LEVELS = 6  # thumbnails that differ nowhere by more than this show the same scene


class Search:
    """Remembers where the speaker and any bystanders were, so that a bystander is never taken for the speaker."""

    def __init__(self) -> None:
        self._speaker: tuple[float, float] | None = None
        self._bystanders: list[Detection] = []
        self._closed_up_s = -math.inf
        self._empty_scene: Image | None = None

    def candidates(self, picture: Picture, patch: Patch) -> list[Detection]:
        """Faces that could be the speaker, likeliest first: the nearest to their last place, or else the largest."""
        scene = cv2.resize(patch.rgb, (32, 32), interpolation=cv2.INTER_AREA)
        close_up = picture.time_s - self._closed_up_s >= CLOSE_UP_INTERVAL_S
        unchanged = self._empty_scene is not None and cv2.absdiff(scene, self._empty_scene).max() <= UNCHANGED_LEVELS
        if unchanged and not close_up:
            return []
        faces = detect(patch)
        if not faces and close_up:
            self._closed_up_s = picture.time_s
            faces = [face for window in close_ups(picture.width, picture.height) for face in detect(patch, window)]
            faces.sort(key=lambda face: -face.width_px)
        self._empty_scene = None if faces else scene
        self._bystanders = [face for face in faces if self._is_bystander(face)] or self._bystanders
        faces = [face for face in faces if face not in self._bystanders]
        if (speaker := self._speaker) is not None:
            faces.sort(key=lambda face: math.dist(face[:2], speaker))
        return faces

    def follow(self, face: Face, seen: list[Detection] | None = None) -> None:
        """Notes where the speaker is. All other faces `seen` in the same picture are bystanders."""
        self._speaker = place = face.view.x, face.view.y
        if seen is not None:
            self._bystanders = [other for other in seen if math.dist(other[:2], place) > other.width_px * 0.6]

    @property
    def bystanders(self) -> list[Detection]:
        return self._bystanders

    def _is_bystander(self, face: Detection) -> bool:
        distance = min((math.dist(face[:2], other[:2]) for other in self._bystanders), default=math.inf)
        to_speaker = math.inf if self._speaker is None else math.dist(face[:2], self._speaker)
        return distance < min(face.width_px * SAME_PLACE, to_speaker)
