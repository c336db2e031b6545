"""Choose frames to mark, spread over lip shapes. A plain random sample of speech would be mostly closed lips."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats

CELLS = 4  # along A and along B
APART_S = 0.2  # frames closer than a syllable show much the same lips


class Candidates(NamedTuple):
    """Measured frames, one entry each."""

    recording: Floats
    time_s: Floats
    a: Floats
    b: Floats


def spread_sample(
    frames: Candidates, count: int, *, taken: Iterable[tuple[int, float]] = (), seed: int = 0
) -> list[int]:
    """Up to `count` indices, drawn from the cells of a grid on the A-B plane in turn, in shuffled order.

    `taken` holds the recording and time of frames chosen before, which the new ones keep away from.
    """
    if not len(frames.a):
        return []
    rng = np.random.default_rng(seed)
    near: dict[int, list[float]] = defaultdict(list)
    for recording, time_s in taken:
        near[recording].append(time_s)
    cell = _band(frames.a) * CELLS + _band(frames.b)
    queues: list[Iterator[int]] = [
        iter(rng.permutation(np.flatnonzero(cell == value)).tolist()) for value in rng.permutation(np.unique(cell))
    ]

    def is_free(index: int) -> bool:
        return all(abs(frames.time_s[index] - time_s) >= APART_S for time_s in near[int(frames.recording[index])])

    chosen: list[int] = []
    while queues and len(chosen) < count:
        queue = queues.pop(0)
        if (index := next(filter(is_free, queue), None)) is not None:
            chosen.append(index)
            near[int(frames.recording[index])].append(float(frames.time_s[index]))
            queues.append(queue)
    return [int(index) for index in rng.permutation(chosen)]


def _band(values: Floats) -> Floats:
    low, high = np.percentile(values, [1, 99])  # so that a few wild frames do not stretch the grid
    return np.digitize(values, np.linspace(low, high, CELLS + 1)[1:-1])
