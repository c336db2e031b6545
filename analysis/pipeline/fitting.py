"""Fit a method to one speaker, from their own recordings and any frames that someone has marked."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from math import inf
from os import PathLike
from typing import Any

import numpy as np

from analysis.arrays import Floats
from analysis.errors import InputError
from analysis.formats.media import FieldOrder, Media, open_media
from analysis.formats.pictures import Picture
from analysis.measuring.fittable import FIT_FORMAT, Fit, Fittable
from analysis.measuring.method import Method, Mouth
from analysis.measuring.opening import Opening
from analysis.measuring.registry import make_method, method_class
from analysis.pipeline.outside import OutsideTrack
from analysis.pipeline.speaker import OutsideLips, Pipeline

FIT_FRAMES = 3000  # two minutes of speech holds every lip shape many times
MOST_RECORDINGS = 40  # unmarked ones; those with marks are always used
RUN_FRAMES = 75  # a long recording is sampled in runs of this length, spread over it
LEAST_SEEKING_STRIDE = 4  # runs closer than this many lengths apart are reached as soon by decoding
LEAD_IN_FRAMES = 5  # tracked before a marked frame, so that the lips have settled

# The true opening in some frames, by frame number: its outline as (n, 2) frame pixels, or None for closed lips.
Marks = Mapping[int, Floats | None]


@dataclass(frozen=True)
class Recording:
    """A video or photo, and how to read it."""

    path: str | PathLike[str]
    field_order: FieldOrder | None = None
    pixel_aspect: float | None = None
    outside_lips: OutsideLips | None = None
    marks: Marks = field(default_factory=dict)

    @contextmanager
    def open(self, threads: int = 1) -> Iterator[Media]:
        with open_media(
            self.path, field_order=self.field_order, pixel_aspect=self.pixel_aspect, threads=threads
        ) as media:
            if isinstance(self.outside_lips, OutsideTrack):
                self.outside_lips.check(media)
            yield media


def fit_speaker(
    name: str,
    recordings: Sequence[Recording],
    *,
    on_error: Callable[[Recording, InputError], object] | None = None,
    on_progress: Callable[[float], object] | None = None,
) -> Fit | None:
    """A fit for `make_method`, made of plain JSON values. None for a method that takes no fit, or with no face to fit.

    A recording that cannot be read raises InputError, unless `on_error` is given: it is then left out.
    `on_progress` is called now and then with the share done.
    """
    cls = method_class(name)
    if not issubclass(cls, Fittable):
        return None
    method = cls()
    picked = set(np.linspace(0, len(recordings) - 1, min(len(recordings), MOST_RECORDINGS)).round().tolist())
    chosen = [recording for index, recording in enumerate(recordings) if recording.marks or index in picked]
    observations, marked = [], 0
    for done, recording in enumerate(chosen):

        def report(share: float, done: int = done) -> None:
            if on_progress:
                on_progress((done + share) / len(chosen))

        try:
            for observation, is_marked in _observe(method, recording, max(1, FIT_FRAMES // len(chosen)), report):
                observations.append(observation)
                marked += is_marked
        except InputError as error:
            if on_error is None:
                raise
            on_error(recording, error)
    if not observations:
        return None
    model = method.fit(observations)
    return {"format": FIT_FORMAT, "method": name, "frames": len(observations), "marked": marked, "model": model}


def fitted_method(name: str, recording: Recording, fit: Fit | None = None) -> Method:
    """The method that measures a recording. One that takes a fit, and is given none, is fitted to the recording."""
    return make_method(name, fit_speaker(name, [recording]) if fit is None else fit)


def _observe(
    method: Fittable, recording: Recording, budget: int, report: Callable[[float], object]
) -> Iterator[tuple[Any, bool]]:
    """About `budget` frames from all over the recording, and every marked frame."""
    pipeline, marked = Pipeline(method, outside_lips=recording.outside_lips), sorted(recording.marks)
    with recording.open() as media:
        # Frame numbers are only estimates after a seek, and marks and landmarks go by them.
        runs = _runs(media, budget, may_seek=not marked and recording.outside_lips is None)
        for frame, (picture, in_run) in enumerate(runs):
            if frame % RUN_FRAMES == 0:
                report(min(1.0, picture.time_s / (media.duration_s or inf)))
            ahead = marked[(next_mark := bisect_left(marked, frame)) : next_mark + 1]
            if budget <= 0 and not ahead:
                break
            sampled = in_run and budget > 0
            if not sampled and not (ahead and ahead[0] - frame <= LEAD_IN_FRAMES):
                continue
            mouth = pipeline.mouth(picture)
            if isinstance(mouth, Mouth) and (sampled or frame in recording.marks):
                mark = _opening(recording.marks[frame], mouth) if frame in recording.marks else None
                yield method.observe(mouth, mark), mark is not None
                budget -= sampled


def _runs(media: Media, budget: int, *, may_seek: bool) -> Iterator[tuple[Picture, bool]]:
    """Pictures, and whether each is in one of the evenly spread runs that together hold about `budget` frames."""
    rate_hz, run = media.rate_hz or 1, min(RUN_FRAMES, budget)
    frames = round((media.duration_s or 0) * rate_hz)
    stride = max(1, round(frames / budget))
    if may_seek and stride >= LEAST_SEEKING_STRIDE:
        for start in range(stride // 2 * run, frames, stride * run):
            yield from ((picture, True) for picture in islice(media.pictures_from(start / rate_hz), run))
    else:
        yield from ((picture, frame // run % stride == stride // 2) for frame, picture in enumerate(media))


def _opening(outline: Floats | None, mouth: Mouth) -> Opening:
    if outline is None or len(outline) < 3:
        return Opening.closed(0.0, 0.0)
    return Opening.from_outline(mouth.view.from_frame(np.asarray(outline, float)))
