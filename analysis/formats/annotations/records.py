"""What every annotation format is read into."""

from dataclasses import dataclass
from typing import NamedTuple

from analysis.errors import InputError


class Interval(NamedTuple):
    """A label over a stretch of a recording. A point has `end_s == start_s`."""

    start_s: float
    end_s: float
    label: str


@dataclass(frozen=True, slots=True)
class Tier:
    """One layer of labels, in order of time. Names need not be unique within a file."""

    name: str
    intervals: list[Interval]
    is_points: bool = False

    @property
    def labelled(self) -> list[Interval]:
        """Without the blank intervals that fill gaps. A blank point still marks a time."""
        return [interval for interval in self.intervals if self.is_points or interval.label.strip()]


class NoTimesError(InputError):
    """The file is text without times, such as a transcript."""

    def __init__(self) -> None:
        super().__init__("No times were found. Each line needs a start time, an end time and a label.")
