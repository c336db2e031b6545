"""What classifiers are given: one `Sample` for each vowel token. Lengths are in nominal millimetres."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from analysis.arrays import Floats, Image
from analysis.classifying.archives import Arrays, read_archive, write_archive
from analysis.corpus.records import Token

Task = Literal["vowel", "viseme"]
TASKS: tuple[Task, ...] = get_args(Task)
Need = Literal["frames", "ellipses", "cloud"]

OBSERVATION_KIND = "lipweb observation"
OBSERVATION_VERSION = 2  # raise it when the same recording would give other arrays
SIZES = ("a_mm", "b_mm", "raw_a_mm", "raw_b_mm", "outer_width_mm", "outer_height_mm")
A, B, RAW_A, RAW_B, OUTER_WIDTH, OUTER_HEIGHT = range(len(SIZES))
MOMENTS = 3  # frames kept of a vowel: its first, middle and last
CROP_PX, CROP_MM_PER_PX = (48, 40), 1.6  # the lips of a wide-open mouth, and little else
JAW_PX, JAW_MM_PER_PX, JAW_DROP_MM = (40, 56), 1.8, 12.0  # from the nose to below the chin


@dataclass(frozen=True, eq=False)
class Clip:
    """A recording as `observing.observe` saw it. `key` is the same for copies of one file."""

    name: str
    key: str
    speaker: str
    tokens: Sequence[Token]
    arrays: Arrays

    @property
    def samples(self) -> list["Sample"]:
        return [Sample(self, index) for index in range(len(self.tokens))]

    @cached_property
    def measured(self) -> Floats:
        """The numbers of the frames that have values."""
        return np.flatnonzero(np.isfinite(self.arrays["sizes"]).all(axis=1))

    @cached_property
    def closed(self) -> Floats:
        return self.measured[self.arrays["sizes"][self.measured, B] == 0]

    def only(self, indices: Sequence[int]) -> "Clip":
        """The clip as if nothing inside its other tokens had been measured."""
        times_s, hidden = self.arrays["time_s"], np.zeros(len(self.arrays["time_s"]), bool)
        for index in {*range(len(self.tokens))} - {*indices}:
            start_s, end_s = self.tokens[index][:2]
            hidden[np.searchsorted(times_s, start_s) : np.searchsorted(times_s, end_s, "right")] = True
        own = self.arrays["frames"][list(indices)]
        hidden[own[own >= 0]] = False
        return replace(self, arrays={**self.arrays, "sizes": np.where(hidden[:, None], np.nan, self.arrays["sizes"])})


@dataclass(frozen=True, slots=True)
class Sample:
    """Its `MOMENTS` frames all lie inside the vowel, and repeat in a short one."""

    clip: Clip
    index: int

    @property
    def token(self) -> Token:
        return self.clip.tokens[self.index]

    def label(self, task: Task) -> str:
        return self.token.vowel if task == "vowel" else self.token.viseme

    def has(self, need: Need) -> bool:
        if need == "frames":
            return bool(self.frames[0] >= 0)
        return bool(np.isfinite(self.cloud if need == "cloud" else self.ellipses).all())

    @property
    def frames(self) -> Floats:
        return self._own("frames")

    @property
    def times_s(self) -> Floats:
        return self._of_frames("time_s")

    @property
    def sizes(self) -> Floats:
        """(MOMENTS, len(SIZES))"""
        return self._of_frames("sizes")

    @property
    def lips(self) -> Floats:
        """(MOMENTS, 40, 2), centred and level."""
        return self._of_frames("lips")

    @property
    def crops(self) -> Image:
        """(MOMENTS, height, width, 3), centred and level."""
        return self._own("crops")

    @property
    def jaws(self) -> Image:
        """(MOMENTS, height, width), grey and level."""
        return self._own("jaws")

    @property
    def view(self) -> Floats:
        """Where the middle frame's mouth lies in the picture: the fields of a `View`."""
        return self._own("views")

    @property
    def ellipses(self) -> Floats:
        """Czap's a, b and k on three frames."""
        return self._own("ellipses")

    @property
    def cloud(self) -> Floats:
        return self._own("clouds")

    @property
    def has_real_depth(self) -> bool:
        return bool(self._own("real_depth"))

    def _own(self, name: str) -> Floats:
        return np.asarray(self.clip.arrays[name][self.index])

    def _of_frames(self, name: str) -> Floats:
        return np.asarray(self.clip.arrays[name][self.frames])


def plane(raw: bool) -> list[int]:
    """The columns of `sizes` that hold A and B."""
    return [RAW_A, RAW_B] if raw else [A, B]


def cloud_at(arrays: Arrays, time_s: float | None) -> tuple[Floats, bool] | None:
    """The cloud of the token whose middle frame is at `time_s` (None for a cloud file), and if its depth is real."""
    for frames, cloud, is_real in zip(arrays["frames"], arrays["clouds"], arrays["real_depth"], strict=True):
        middle_s = arrays["time_s"][frames[MOMENTS // 2]] if frames[0] >= 0 else None
        if middle_s == time_s and np.isfinite(cloud).all():
            return cloud, bool(is_real)
    return None


def save_observation(path: Path, arrays: Arrays) -> None:
    write_archive(path, OBSERVATION_KIND, OBSERVATION_VERSION, {}, arrays)


def load_observation(path: Path) -> Arrays:
    return read_archive(path, OBSERVATION_KIND, OBSERVATION_VERSION)[1]
