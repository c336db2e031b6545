"""One try at one target. It scores the shape that was held steady, so passing through the target is no hit."""

from dataclasses import dataclass
from enum import StrEnum

from analysis.coaching import traces
from analysis.coaching.calibration import Calibration
from analysis.coaching.cues import Cue, correction
from analysis.coaching.holds import Hold
from analysis.coaching.samples import MAX_GAP_S, Sample, Shape
from analysis.phonetics.vowels import Target

LOST_S = 1.5  # the mouth unseen for this long ends the trial unscored
LEAST_MEASURED_SHARE = 0.7  # with less, the right shape may have been made unseen, so there is no miss
GIVEN_UP_S = 0.4  # back at rest for this long after a held shape: that shape was the answer
LOOKING_S = 2.0  # time to look at the model before resting lips get a correction


class Outcome(StrEnum):
    HIT = "hit"
    MISS = "miss"
    UNMEASURED = "unmeasured"  # counts neither way


@dataclass(frozen=True, slots=True)
class Rules:
    """`patience_s` is how long a wrong shape may be held, which gives time to follow the cue."""

    hold_s: float = 1.0
    patience_s: float = 3.0
    limit_s: float = 10.0


@dataclass(frozen=True, slots=True)
class Result:
    """`held` is None when no shape was held. `cue` is what would have helped after a miss."""

    outcome: Outcome
    target: Target
    held: Shape | None
    cue: Cue | None
    duration_s: float
    measured_share: float
    trace: bytes

    @property
    def distance(self) -> float | None:
        """From the target's centre, in radii: 1 or less is a hit."""
        return self.target.distance(*self.held) if self.held else None


class Trial:
    def __init__(self, target: Target, calibration: Calibration, rules: Rules, start_s: float) -> None:
        self.target = target
        self._calibration = calibration
        self._rules = rules
        self._start_s = self._seen_s = self._frame_s = start_s
        self._moved_s: float | None = None
        self._measured_s = 0.0
        self._samples: list[Sample] = []
        self._hold: Hold | None = None
        self._answer: Hold | None = None  # the last hold that lasted long enough

    @property
    def inside(self) -> bool:
        return self._hold is not None and self.target.distance(*self._hold.mean) <= 1

    @property
    def progress(self) -> float:
        """How much of the hold that makes a hit is done."""
        return min(1.0, self._hold.duration_s / self._rules.hold_s) if self._hold and self.inside else 0.0

    @property
    def steadiness(self) -> float:
        """How much of a hold is done, right or wrong."""
        return min(1.0, self._hold.duration_s / self._rules.hold_s) if self._hold else 0.0

    def cue(self, sample: Sample, shown: str) -> Cue:
        if self._hold:
            return Cue.HOLD if self.inside else correction(self._hold.mean, self.target, shown)
        if self._moved_s is None and sample.time_s - self._start_s < LOOKING_S:
            return Cue.COPY
        return correction(sample.shape, self.target, shown)

    def add(self, time_s: float, sample: Sample | None) -> Result | None:
        """Take the next frame, whose sample is None if it has no value. Returns the result when the trial ends."""
        frame_s, self._frame_s = time_s - self._frame_s, time_s
        if time_s - self._seen_s >= LOST_S:
            return self._result(Outcome.UNMEASURED)
        if sample:
            self._seen_s = time_s
            self._measured_s += frame_s if frame_s <= MAX_GAP_S else 0
            self._follow(sample)
        if self._hold and self._hold is self._answer and self.target.distance(*self._hold.shape) <= 1:
            return self._result(Outcome.HIT, self._hold.shape)
        return self._miss() if self._is_over(time_s) else None

    def _follow(self, sample: Sample) -> None:
        self._samples.append(sample)
        if self._calibration.at_rest(sample):
            self._hold = None
            return
        self._moved_s = sample.time_s
        if self._hold is None or not self._hold.extend(sample):
            self._hold = Hold(sample)
        if self._hold.duration_s >= self._rules.hold_s:
            self._answer = self._hold

    def _is_over(self, time_s: float) -> bool:
        if self._hold and self._hold.duration_s >= self._rules.patience_s:
            return True
        if self._answer and self._moved_s is not None and self._seen_s - self._moved_s >= GIVEN_UP_S:
            return True
        # A promising hold that is under way when time runs out may finish.
        # Where the first shape held is the answer, any hold may: or the timing would tell right from wrong.
        may_finish = self.inside or (self._hold is not None and self._rules.patience_s <= self._rules.hold_s)
        return time_s - self._start_s >= self._rules.limit_s + (self._rules.hold_s if may_finish else 0)

    def _miss(self) -> Result:
        if self._measured_share < LEAST_MEASURED_SHARE:
            return self._result(Outcome.UNMEASURED)
        if self._answer:
            held = self._answer.shape
            return self._result(Outcome.MISS, held, correction(held, self.target))
        cue = correction(self._calibration.rest, self.target) if self._moved_s is None else Cue.HOLD
        return self._result(Outcome.MISS, cue=cue)

    @property
    def _measured_share(self) -> float:
        return min(1.0, self._measured_s / (self._frame_s - self._start_s))

    def _result(self, outcome: Outcome, held: Shape | None = None, cue: Cue | None = None) -> Result:
        trace = traces.encode(self._samples, self._start_s)
        return Result(outcome, self.target, held, cue, self._seen_s - self._start_s, self._measured_share, trace)
