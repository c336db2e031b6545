"""One pass over a recording, which keeps all that any classifier needs. Lengths are in nominal millimetres."""

import math
from collections.abc import Callable, Sequence
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from analysis.arrays import Floats, Image
from analysis.classifying.archives import Arrays
from analysis.classifying.clouds import POINTS, depth_cloud, file_cloud, mesh_cloud
from analysis.classifying.samples import CROP_MM_PER_PX, CROP_PX, JAW_DROP_MM, JAW_MM_PER_PX, JAW_PX, MOMENTS, SIZES
from analysis.corpus.records import Token
from analysis.corpus.summaries import REACH_S
from analysis.formats.clouds import read_cloud, read_depth
from analysis.formats.pictures import Patch, Picture
from analysis.measuring.ellipse import EllipseMethod
from analysis.measuring.method import NOMINAL_EYE_WIDTH_MM, Method, Mouth
from analysis.pipeline import Pipeline, Status
from analysis.pipeline.fitting import Recording
from analysis.tracking.lips import RING
from analysis.tracking.views import View

MOST_HELD = 24  # frames of one long vowel that wait in memory to be chosen from
ELLIPSE_OFFSETS_S = (-0.04, 0.0, 0.04)  # Czap's three frames span the middle 120 ms
SAME_TIME_S = 1e-6

_sizes = attrgetter(*SIZES)


class _Frame(NamedTuple):
    number: int
    time_s: float
    mouth: Mouth


class _Watching(Pipeline):
    """Keeps the mouth that it last measured."""

    latest: Mouth | Status

    def mouth(self, picture: Picture) -> Mouth | Status:
        self.latest = super().mouth(picture)
        return self.latest


def observe(
    recording: Recording,
    tokens: Sequence[Token],
    method: str | Method = "default",
    *,
    depth: Path | None = None,
    on_progress: Callable[[float], object] | None = None,
) -> Arrays:
    """Sizes and lips for every frame; and for every token, crops, ellipses and a cloud from frames inside it.

    `depth` is a still's registered depth image. `on_progress` gets the share done.
    """
    pipeline, times_s, sizes, lips = _Watching(method, outside_lips=recording.outside_lips), [], [], []
    with recording.open() as media:
        duration_s = media.duration_s or 0.0
        collector = _Collector(tokens, duration_s, read_depth(depth) if depth and media.is_still else None)
        for number, picture in enumerate(media):
            seen, mouth = pipeline.measure(picture), pipeline.latest
            times_s.append(picture.time_s)
            sizes.append(np.array(_sizes(seen), np.float32) * (NOMINAL_EYE_WIDTH_MM / seen.eye_width_mm))
            if isinstance(mouth, Mouth) and seen.lips is not None:
                collector.add(_Frame(number, picture.time_s, mouth))
                lips.append(mouth.points.astype(np.float32))
            else:
                lips.append(np.full((2 * RING, 2), np.nan, np.float32))
            if on_progress:
                on_progress(picture.time_s / (duration_s or math.inf))
    return {**_per_frame(times_s, sizes, lips), **collector.finish()}


def observe_cloud(path: Path, tokens: Sequence[Token]) -> Arrays:
    """A PLY or PCD file has no frames, so only `pointnet` can use it."""
    per_token = _blank(len(tokens))
    per_token["clouds"][:], per_token["real_depth"][:] = file_cloud(read_cloud(path)), True
    return {**_per_frame([], [], []), **per_token}


def _per_frame(times_s: list[float], sizes: list[Floats], lips: list[Floats]) -> Arrays:
    return {
        "time_s": np.array(times_s, float),
        "sizes": np.array(sizes, np.float32).reshape(-1, len(SIZES)),
        "lips": np.array(lips, np.float32).reshape(-1, 2 * RING, 2),
    }


def _blank(tokens: int) -> Arrays:
    return {
        "frames": np.full((tokens, MOMENTS), -1, np.int32),
        "views": np.zeros((tokens, len(View._fields)), np.float32),
        "crops": np.zeros((tokens, MOMENTS, *CROP_PX[::-1], 3), np.uint8),
        "jaws": np.zeros((tokens, MOMENTS, *JAW_PX[::-1]), np.uint8),
        "ellipses": np.full((tokens, len(ELLIPSE_OFFSETS_S), 3), np.nan, np.float32),
        "clouds": np.full((tokens, POINTS, 3), np.nan, np.float32),
        "real_depth": np.zeros(tokens, bool),
    }


class _Collector:
    """Holds each token's measured frames until the token is over, then describes it."""

    def __init__(self, tokens: Sequence[Token], duration_s: float, depth_mm: Floats | None) -> None:
        self._tokens, self._duration_s, self._depth_mm = tokens, duration_s, depth_mm
        self._waiting = sorted(range(len(tokens)), key=lambda index: -tokens[index].start_s)
        self._held: dict[int, list[_Frame]] = {}
        self._arrays = _blank(len(tokens))

    def add(self, frame: _Frame) -> None:
        while self._waiting and self._tokens[self._waiting[-1]].start_s - REACH_S <= frame.time_s:
            self._held[self._waiting.pop()] = []
        for index, frames in list(self._held.items()):
            start_s, end_s = self._tokens[index][:2]
            length_s = self._duration_s if math.isinf(end_s) else end_s - start_s
            if frame.time_s > end_s + REACH_S:
                self._describe(index, self._held.pop(index))
            elif not frames or frame.time_s - frames[-1].time_s >= length_s / MOST_HELD:
                frames.append(frame)

    def finish(self) -> Arrays:
        for index, frames in self._held.items():
            self._describe(index, frames)
        return self._arrays

    def _describe(self, index: int, near: list[_Frame]) -> None:
        if not (inside := _inside(near, self._tokens[index])):
            return
        chosen = [_nearest(inside, time_s) for time_s in np.linspace(inside[0].time_s, inside[-1].time_s, MOMENTS)]
        middle, arrays = chosen[MOMENTS // 2], self._arrays
        arrays["frames"][index] = [frame.number for frame in chosen]
        arrays["views"][index] = middle.mouth.view
        arrays["crops"][index] = _each(_mouth_crop, chosen)
        arrays["jaws"][index] = _each(_jaw_crop, chosen)
        arrays["ellipses"][index] = _each(_ellipse, [_nearest(inside, middle.time_s + s) for s in ELLIPSE_OFFSETS_S])
        cloud = mesh_cloud(middle.mouth) if self._depth_mm is None else depth_cloud(middle.mouth, self._depth_mm)
        arrays["clouds"][index] = np.nan if cloud is None else cloud
        arrays["real_depth"][index] = self._depth_mm is not None


def _inside(near: list[_Frame], token: Token) -> list[_Frame]:
    """A vowel that falls between two frames takes the nearer."""
    inside = [frame for frame in near if token.start_s - SAME_TIME_S <= frame.time_s <= token.end_s + SAME_TIME_S]
    return inside or ([_nearest(near, (token.start_s + token.end_s) / 2)] if near else [])


def _nearest(frames: list[_Frame], time_s: float) -> _Frame:
    return min(frames, key=lambda frame: abs(frame.time_s - time_s))


def _each(describe: Callable[[Mouth], ArrayLike], frames: list[_Frame]) -> list[ArrayLike]:
    """Frames repeat in a short vowel, and are described once."""
    described = {number: describe(mouth) for number, mouth in {one.number: one.mouth for one in frames}.items()}
    return [described[frame.number] for frame in frames]


def _mouth_crop(mouth: Mouth) -> Image:
    return _crop(mouth.patch, mouth.view._replace(step=mouth.view.step * CROP_MM_PER_PX / 2), CROP_PX)


def _jaw_crop(mouth: Mouth) -> Image:
    fine, picture = mouth.view.centred(0, JAW_DROP_MM)._replace(step=mouth.view.step * JAW_MM_PER_PX / 2), mouth.picture
    region = fine.region(2 * JAW_PX[0], 2 * JAW_PX[1], picture.width, picture.height)
    return cv2.cvtColor(_crop((region and picture.face_patch(region)) or mouth.patch, fine, JAW_PX), cv2.COLOR_RGB2GRAY)


def _crop(patch: Patch, fine: View, size: tuple[int, int]) -> Image:
    """Sampled at twice the size, and averaged down."""
    return cv2.resize(fine.sample(patch, 2 * size[0], 2 * size[1]), size, interpolation=cv2.INTER_AREA)


def _ellipse(mouth: Mouth) -> list[float]:
    """The inner ellipse's semi-axes and intensity factor. Closed lips give zeros, and a grey picture NaN."""
    if (opening := EllipseMethod().measure(mouth)) is None:
        return [math.nan] * 3
    a_px, b_px, k = (opening.extras[f"inner_{name}"] for name in ("a_px", "b_px", "k"))
    return [a_px / mouth.view.step, b_px / mouth.view.step, k if a_px else 0.0]
