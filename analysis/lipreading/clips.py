"""An item as an MP4 that holds only what the viewer may see and hear."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats, Image
from analysis.errors import InputError
from analysis.formats.clips import SOUND_RATE_HZ, write_clip
from analysis.formats.media import Media, open_media
from analysis.formats.sound import sound_blocks
from analysis.lipreading.views import Shot, Show, draw, window_for
from analysis.pipeline.tracks import Frames
from analysis.tracking.lips import RING

TRACK_COLUMNS = ("time_s", "status", "eye_width_mm", "mm_per_px", "roll_deg", "contour", "lips")
STILL_S = 0.32  # the first and last pictures stay this long, for the eye to find the mouth
_STILL_STEP_S = 0.08
_SAME_TIME_S = 1e-4


def recorded_pictures(media: Media, frames: Frames, show: Show) -> Iterator[tuple[float, Image]]:
    """`frames` are the item's rows of the track. Those with no value take the outlines of the one before."""
    measured = frames[frames["status"] == "ok"]
    if not len(measured):
        raise InputError("The mouth was not measured there.")
    outers, inners = measured["lips"][:, :RING].astype(float), measured["contour"].astype(float)
    eye_width_px = float(np.median(measured["eye_width_mm"] / measured["mm_per_px"]))
    window = window_for(show, list(outers), eye_width_px, float(np.median(measured["roll_deg"])))
    first_s, last_s = frames["time_s"][[0, -1]].tolist()
    for picture in takewhile(lambda seen: seen.time_s < last_s + _SAME_TIME_S, media.pictures_from(first_s)):
        row = max(int(np.searchsorted(measured["time_s"], picture.time_s + _SAME_TIME_S)) - 1, 0)
        shot = Shot(lambda picture=picture: picture, outers[row], inners[row])  # type: ignore[misc]
        yield max(picture.time_s - first_s, 0), draw(show, shot, window)


def recorded_speech(path: Path, frames: Frames) -> Floats:
    """The sound for as long as these frames are on show. Empty if the file has none."""
    start_s, last_s = frames["time_s"][[0, -1]].tolist()
    wanted, blocks = round((last_s - start_s) * len(frames) / (len(frames) - 1) * SOUND_RATE_HZ), [np.zeros(0)]
    for block in sound_blocks(path, SOUND_RATE_HZ, start_s=start_s):
        blocks.append(block.astype(float))
        if sum(map(len, blocks)) >= wanted:
            break
    return np.concatenate(blocks)[:wanted]


def write_item(path: Path, pictures: Iterable[tuple[float, Image]], sound: NDArray[np.int16] | None = None) -> float:
    """Returns the clip's seconds. `pictures` have times from 0, as has `sound`. With none, it has no sound track."""
    still = round(STILL_S * SOUND_RATE_HZ)
    write_clip(path, _with_stills(pictures), [] if sound is None else [np.pad(sound, still)])
    with open_media(path) as written:
        return written.duration_s or 0.0


def _with_stills(pictures: Iterable[tuple[float, Image]]) -> Iterator[tuple[float, Image]]:
    steps_s = np.arange(0, STILL_S - _SAME_TIME_S, _STILL_STEP_S).tolist()
    last = None
    for time_s, rgb in pictures:
        if last is None:
            yield from ((step_s, rgb) for step_s in steps_s)
        yield (last := (STILL_S + time_s, rgb))
    if last:
        yield from ((last[0] + _STILL_STEP_S + step_s, last[1]) for step_s in steps_s)
