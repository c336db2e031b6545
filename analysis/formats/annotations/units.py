"""Time units, and the question asked when a file does not state its own."""

import re
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from analysis.errors import InputError
from analysis.formats.annotations.records import Interval, Tier


class TimeUnit(NamedTuple):
    key: str
    name: str
    per_second: float


TIME_UNITS = {
    unit.key: unit
    for unit in (
        TimeUnit("s", "seconds", 1),
        TimeUnit("ms", "milliseconds", 1_000),
        TimeUnit("cs", "hundredths of a second", 100),
        TimeUnit("us", "microseconds", 1_000_000),
        TimeUnit("htk", "HTK units of 100 ns", 10_000_000),
        TimeUnit("grid", "GRID units of 1/25000 s", 25_000),
        *(TimeUnit(f"{rate}fps", f"frames at {rate} a second", rate) for rate in (25, 29.97, 30, 50, 60)),
        *(TimeUnit(f"{rate}hz", f"samples at {rate} Hz", rate) for rate in (16_000, 22_050, 44_100, 48_000)),
    )
}


class TimeUnitQuestion(InputError):
    """The file's times could be in several units. Read it again with `time_unit` set to a key of `TIME_UNITS`."""

    def __init__(self, last_time: float) -> None:
        super().__init__(last_time)
        self.last_time = last_time

    def __str__(self) -> str:
        return f"The times run to {self.last_time:.10g}, and the file does not say in what unit. Which unit is it?"

    @property
    def choices(self) -> list[tuple[TimeUnit, float]]:
        """Each unit, with the time in seconds at which the labels would then end."""
        return [(unit, self.last_time / unit.per_second) for unit in TIME_UNITS.values()]


def units_per_second(time_unit: str) -> float:
    """For a key of `TIME_UNITS`, or any rate written as "100fps" or "8000hz"."""
    key = time_unit.strip().casefold()
    if key in TIME_UNITS:
        return TIME_UNITS[key].per_second
    rate = re.fullmatch(r"([1-9]\d{0,8}(?:\.\d+)?) ?(?:fps|hz)", key)
    if rate is None:
        raise InputError(f"Unknown time unit {time_unit!r}. Use s, ms, cs, us, htk, grid, or a rate: 25fps, 16000hz.")
    return float(rate[1])


# Read as seconds, labels that are really in milliseconds would typically last longer than this: no phone is shorter.
LONGEST_TYPICAL_LABEL_S = 15
# Read as HTK units, labels that are really in audio samples would typically be shorter than this, HTK's finest frame.
SHORTEST_TYPICAL_LABEL_S = 0.005


def to_seconds(tiers: list[Tier], *, answer: str | None, usual: str | None = None) -> list[Tier]:
    """Convert tiers whose file states no unit. `usual` is the format's own unit for whole numbers.

    `answer` is used only when the numbers leave the unit open, so that one answer can serve a corpus of mixed files.
    """
    intervals = [interval for tier in tiers for interval in tier.intervals]
    times = [time for interval in intervals for time in interval[:2]]
    if not any(times):
        return tiers
    typical = median([end - start for start, end, _ in intervals if end > start] or [max(times) / len(intervals)])
    if any(time % 1 for time in times) and typical <= LONGEST_TYPICAL_LABEL_S:
        return tiers
    if usual and typical / units_per_second(usual) >= SHORTEST_TYPICAL_LABEL_S:
        return scaled(tiers, usual)
    if answer:
        return scaled(tiers, answer)
    raise TimeUnitQuestion(max(times))


def scaled(tiers: list[Tier], time_unit: str) -> list[Tier]:
    """Tiers in `time_unit` as tiers in seconds."""
    rate = units_per_second(time_unit)
    return [
        replace(tier, intervals=[Interval(start / rate, end / rate, label) for start, end, label in tier.intervals])
        for tier in tiers
    ]
