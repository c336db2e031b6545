"""Choosing whom to follow among the faces in a picture."""

import math
from collections.abc import Iterator

import cv2

from analysis.arrays import Image
from analysis.formats.pictures import Patch, Picture, Region
from analysis.tracking.detector import Detection, close_ups, detect
from analysis.tracking.face import Face

SEARCH_PX = 640  # the longer side of the frame, as searched
CLOSE_UP_INTERVAL_S = 1.0  # close-ups cost several whole searches
SCENE_CELLS = 32  # a side of the thumbnail: the smallest face that a survey finds covers a cell
UNCHANGED_LEVELS = 6  # thumbnails that differ nowhere by more than this show the same scene
ARRIVAL_LEVELS = 16  # a face that comes or goes changes some cell by more


class Search:
    """Remembers where the speaker and any bystanders were, so that a bystander is never taken for the speaker."""

    def __init__(self) -> None:
        self._speaker: tuple[float, float] | None = None
        self._seen: list[Detection] = []
        self._bystanders: list[Detection] = []
        self._closed_up_s = -math.inf
        self._empty_scene: Image | None = None
        self._surveyed: Image | None = None

    def candidates(self, picture: Picture, patch: Patch) -> Iterator[Detection]:
        """Faces that could be the speaker, likeliest first: the nearest to their last place, or else the largest.

        The caller stops at the first that proves to be a face, which spares the dearer searches.
        """
        scene = _scene(patch)
        close_up = picture.time_s - self._closed_up_s >= CLOSE_UP_INTERVAL_S
        unchanged = self._empty_scene is not None and cv2.absdiff(scene, self._empty_scene).max() <= UNCHANGED_LEVELS
        if unchanged and not close_up:
            return
        self._empty_scene = self._surveyed = None
        if self._speaker is None:
            yield from self._rank(detect(patch, "near"))
        yield from self._rank(detect(patch))
        if close_up:
            self._closed_up_s = picture.time_s
            squares = close_ups(picture.width, picture.height)
            yield from self._rank([face for square in squares for face in detect(patch, square=square)])
        self._empty_scene = scene

    def survey(self, patch: Patch, speaker: Region) -> None:
        """Looks for bystanders in the whole frame, unless only the `speaker` has moved since the last survey.

        `follow` then tells them from the speaker.
        """
        scene = _scene(patch)
        if self._surveyed is not None:
            across, down = (SCENE_CELLS * patch.scale / side for side in patch.rgb.shape[1::-1])
            x, y, width, height, _ = speaker
            change = cv2.absdiff(scene, self._surveyed)
            change[round(y * down) : round((y + height) * down), round(x * across) : round((x + width) * across)] = 0
            if change.max() < ARRIVAL_LEVELS:
                return
        self._seen, self._bystanders, self._surveyed = detect(patch), [], scene

    def follow(self, face: Face) -> None:
        """Notes where the speaker is. All other faces just seen are bystanders."""
        self._speaker = place = face.view.x, face.view.y
        others = [other for other in self._seen if math.dist(other[:2], place) > other.width_px * 0.6]
        self._seen, self._bystanders = [], others or self._bystanders

    def _rank(self, faces: list[Detection]) -> list[Detection]:
        self._seen = faces
        self._bystanders = [face for face in faces if self._is_bystander(face)] or self._bystanders
        speaker = self._speaker
        faces = [face for face in faces if face not in self._bystanders]
        return sorted(faces, key=lambda face: -face.width_px if speaker is None else math.dist(face[:2], speaker))

    def _is_bystander(self, face: Detection) -> bool:
        distance = min((math.dist(face[:2], other[:2]) for other in self._bystanders), default=math.inf)
        to_speaker = math.inf if self._speaker is None else math.dist(face[:2], self._speaker)
        return distance < min(face.width_px, to_speaker)


def _scene(patch: Patch) -> Image:
    coarse = cv2.resize(patch.rgb, (4 * SCENE_CELLS, 4 * SCENE_CELLS))
    return cv2.resize(coarse, (SCENE_CELLS, SCENE_CELLS), interpolation=cv2.INTER_AREA)
