"""Judges a goal from the sessions that count toward it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import NamedTuple

RECENT_SESSIONS = 3  # pooled against the aim line, since one session of ten trials is mostly chance


class Trend(StrEnum):
    UNKNOWN = "unknown"
    ON_TRACK = "on_track"
    BEHIND = "behind"


@dataclass(frozen=True, slots=True)
class Criterion:
    percent: int
    least_trials: int
    sessions: int  # in a row
    due: date


class Tally(NamedTuple):
    """One session's trials at one vowel. `pin` is the same for sessions judged by the same target and width."""

    day: date
    hits: int
    scored: int
    pin: int


class Standing(NamedTuple):
    run: int
    met_on: date | None
    latest_share: float | None
    trend: Trend


def judge(criterion: Criterion, tallies: Sequence[Tally], pin: int, baseline: Tally | None = None) -> Standing:
    """`tallies` are oldest first, and `pin` is today's.

    A session with too few trials neither counts nor breaks the run. A new pin restarts it, but a goal stays met.
    """
    counted = [tally for tally in tallies if tally.scored >= criterion.least_trials]
    run, last_pin = 0, None
    for tally in counted:
        passed = 100 * tally.hits >= criterion.percent * tally.scored
        run, last_pin = passed * (1 + run * (tally.pin == last_pin)), tally.pin
        if run == criterion.sessions:
            return Standing(run, tally.day, tally.hits / tally.scored, Trend.ON_TRACK)
    current = [tally for tally in counted if tally.pin == pin]
    if not current:
        return Standing(0, None, None, Trend.UNKNOWN)
    trend = Trend.ON_TRACK if run else _trend(criterion, [baseline, *current] if baseline else current)
    return Standing(run, None, current[-1].hits / current[-1].scored, trend)


def _trend(criterion: Criterion, tallies: Sequence[Tally]) -> Trend:
    """Sets recent sessions against the aim line, which runs from the first tally to the criterion on its due day."""
    start, recent = tallies[0], tallies[1:][-RECENT_SESSIONS:]
    if not recent:
        return Trend.UNKNOWN
    start_share, days = start.hits / start.scored, max(1, (criterion.due - start.day).days)
    gain = criterion.percent / 100 - start_share
    wanted = sum(tally.scored * (start_share + gain * min(1, (tally.day - start.day).days / days)) for tally in recent)
    return Trend.ON_TRACK if sum(tally.hits for tally in recent) >= wanted else Trend.BEHIND
