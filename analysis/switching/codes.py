"""Time-slot codes: in each of N slots the lips are open or closed, which gives 2^N codes."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby, pairwise, product

import numpy as np

from analysis.switching.gate import Reading

Code = tuple[bool, ...]  # whether each slot is open

# In slots. People and cameras lag behind a metronome. The span is under one slot, so no code can pass for another.
LAGS = np.linspace(-0.2, 0.4, 25)
USUAL_LAG = 0.1
TOLERANCE = 0.35  # of each movement, once the lag that all share is taken off


def count_openings(states: Iterable[bool]) -> int:
    return sum(is_open for is_open, _ in groupby(states))


@cache
def codes(slots: int) -> tuple[Code, ...]:
    """All of them, easiest first. The one that needs no movement comes last, as it is the easiest to make by chance."""
    every = product((True, False), repeat=slots)
    return tuple(sorted(every, key=lambda code: (not any(code), count_openings(code), sum(code))))


def read_code(readings: Sequence[Reading], start_s: float, slots: int, slot_s: float) -> Code | None:
    """The code that begins at `start_s`, from closed lips. None unless each movement falls on a beat of its own."""
    moves_s = [(old.time_s + new.time_s) / 2 for old, new in pairwise(readings) if old.is_open != new.is_open]
    moves = (np.array(moves_s) - start_s) / slot_s - LAGS[:, np.newaxis]  # a row for each lag
    errors = moves - np.rint(moves)
    best = np.argmin((errors**2).sum(axis=1) + (LAGS - USUAL_LAG) ** 2)
    beats = np.rint(moves[best]).astype(int).tolist()
    on_own_beats = len(set(beats)) == len(beats) and set(beats) <= set(range(slots + 1))
    if not on_own_beats or (abs(errors[best]) > TOLERANCE).any():
        return None
    return tuple(sum(beat <= slot for beat in beats) % 2 == 1 for slot in range(slots))
