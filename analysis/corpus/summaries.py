"""What the dashboards keep of a track: a count of its frames, and one lip shape for each vowel token."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.corpus.records import Token
from analysis.pipeline.records import Status

REACH_S = 0.025  # a vowel shorter than the frame period takes the nearest frame; this is half a period at 20 fps


class TokenValue(NamedTuple):
    frame: int
    time_s: float
    a_mm: float
    b_mm: float
    raw_a_mm: float
    raw_b_mm: float


def count_statuses(track: NDArray[Any]) -> dict[str, int]:
    statuses, counts = np.unique(track["status"].astype(str), return_counts=True)
    return dict(zip(statuses.tolist(), counts.tolist(), strict=True))


def token_values(track: NDArray[Any], tokens: Sequence[Token]) -> list[TokenValue | None]:
    """The measured frame nearest to each vowel's middle. None where no frame inside the vowel was measured."""
    frames = np.flatnonzero(track["status"].astype(str) == Status.OK)
    times_s = track["time_s"][frames]
    if not len(frames):
        return [None] * len(tokens)
    values: list[TokenValue | None] = []
    for token in tokens:
        end_s = float(track["time_s"][-1]) if token.is_whole else token.end_s
        middle_s = (token.start_s + end_s) / 2
        after = int(np.searchsorted(times_s, middle_s))
        nearest = min((max(after - 1, 0), min(after, len(frames) - 1)), key=lambda i: abs(times_s[i] - middle_s))
        if abs(times_s[nearest] - middle_s) > max(end_s - middle_s, REACH_S):
            values.append(None)
            continue
        row = track[frames[nearest]]
        values.append(TokenValue(int(frames[nearest]), *(float(row[name]) for name in TokenValue._fields[1:])))
    return values
