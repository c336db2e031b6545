"""From measurements to a chosen phrase: start, choose, confirm."""

from dataclasses import dataclass
from enum import StrEnum
from math import ceil, inf

from analysis.pipeline.records import Measurement
from analysis.switching.calibration import RangeCalibrator
from analysis.switching.codes import codes, count_openings, read_code
from analysis.switching.gate import MAX_GAP_S, Gate, Range, Reading
from analysis.switching.gestures import Gesture, HoldWatcher

LEAD_IN_S = 1.0  # at least this long, in whole beats; it also covers the trip to the screen
TAIL_S = 0.3  # for a late last movement
CONFIRM_S = 5.0  # to read the phrase and begin to confirm it, beyond the user's own pause
LONGEST_OPENING_S = 6.0  # while counting


class Mode(StrEnum):
    SLOTS = "slots"
    COUNT = "count"


class Phase(StrEnum):
    CALIBRATING = "calibrating"
    WAITING = "waiting"
    CHOOSING = "choosing"
    CONFIRMING = "confirming"


class Ending(StrEnum):
    """How an attempt ended."""

    SENT = "sent"
    CANCELLED = "cancelled"
    UNCLEAR = "unclear"
    EMPTY = "empty"  # no phrase has that code
    LOST = "lost"


@dataclass(frozen=True, slots=True)
class Rules:
    """`places` are those of the board that hold a phrase, from 0. Place n has the nth code, or n + 1 openings."""

    places: frozenset[int]
    mode: Mode = Mode.SLOTS
    slots: int = 4
    slot_s: float = 0.6
    hold_s: float = 1.0
    pause_s: float = 2.0  # closed for this long ends a count

    @property
    def lead_in_s(self) -> float:
        return ceil(LEAD_IN_S / self.slot_s) * self.slot_s


class Switch:
    """Takes one person's measurements in time order. With no range, it first calibrates."""

    def __init__(self, rules: Rules, lip_range: Range | None = None) -> None:
        self.rules, self.range = rules, lip_range
        self.calibrator = RangeCalibrator()
        self.reading: Reading | None = None  # the newest
        self.place: int | None = None  # of the phrase to confirm, or just sent
        self.count = 0
        self.slots_start_s = 0.0
        self._gate = Gate(lip_range) if lip_range else None
        self._seen_s = self._moved_s = -inf
        self._readings: list[Reading] = []
        self._enter(Phase.WAITING if lip_range else Phase.CALIBRATING, 0.0)

    def step(self, measured: Measurement) -> Ending | None:
        """How the attempt ended, if it did so on this frame."""
        if self._gate is None:
            if lip_range := self.calibrator.add(measured):
                self.range, self._gate = lip_range, Gate(lip_range)
                self._enter(Phase.WAITING, measured.time_s)
            return None
        reading = self._gate.read(measured)
        if measured.time_s - self._seen_s > MAX_GAP_S:
            self.reading = None
            was_waiting = self.phase == Phase.WAITING
            self._enter(Phase.WAITING, measured.time_s)
            if not was_waiting:
                return Ending.LOST
        if reading is None:
            return None
        if self.reading is None or reading.is_open != self.reading.is_open:
            self._moved_s = reading.time_s
        self.reading, self._seen_s = reading, measured.time_s
        ending = self._advance(reading)
        if ending:
            self._enter(Phase.WAITING, reading.time_s)
        return ending

    def _enter(self, phase: Phase, time_s: float) -> None:
        self.phase, self._since_s = phase, time_s
        self.hold = HoldWatcher(self.rules.hold_s)

    def _advance(self, reading: Reading) -> Ending | None:
        if self.phase == Phase.CHOOSING:
            self._readings.append(reading)
            return self._read_slots(reading) if self.rules.mode == Mode.SLOTS else self._count(reading)
        gesture = self.hold.add(reading)
        if self.phase == Phase.CONFIRMING:
            return self._confirm(reading, gesture)
        if gesture == Gesture.HOLD:
            self._readings, self.count, self.place = [reading], 0, None
            self.slots_start_s = reading.time_s + self.rules.lead_in_s
            self._enter(Phase.CHOOSING, reading.time_s)
        return None

    def _read_slots(self, reading: Reading) -> Ending | None:
        slots, slot_s = self.rules.slots, self.rules.slot_s
        if reading.time_s < self.slots_start_s + slots * slot_s + TAIL_S:
            return None
        code = read_code(self._readings, self.slots_start_s, slots, slot_s)
        return Ending.UNCLEAR if code is None else self._offer(codes(slots).index(code), reading.time_s)

    def _count(self, reading: Reading) -> Ending | None:
        self.count = count_openings(seen.is_open for seen in self._readings)
        still_s = reading.time_s - self._moved_s
        if self.count > max(self.rules.places, default=-1) + 1:
            return Ending.EMPTY
        if reading.is_open:
            return Ending.UNCLEAR if still_s > LONGEST_OPENING_S else None
        if not self.count:
            return Ending.CANCELLED if still_s > CONFIRM_S + self.rules.pause_s else None
        return self._offer(self.count - 1, reading.time_s) if still_s >= self.rules.pause_s else None

    def _offer(self, place: int, time_s: float) -> Ending | None:
        if place not in self.rules.places:
            return Ending.EMPTY
        self.place = place
        self._enter(Phase.CONFIRMING, time_s)
        if self.reading and not self.reading.is_open:  # lips that are closed already need not wait again
            self.hold.add(self.reading._replace(time_s=self._moved_s))
        return None

    def _confirm(self, reading: Reading, gesture: Gesture | None) -> Ending | None:
        if gesture:
            return Ending.SENT if gesture == Gesture.HOLD else Ending.CANCELLED
        is_late = reading.time_s - self._since_s > CONFIRM_S + self.rules.pause_s
        return Ending.CANCELLED if is_late and not self.hold.progress else None
