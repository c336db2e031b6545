"""Leads one learner through a session, frame by frame: camera check, calibration, then trials with rests between."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from analysis.coaching.calibration import USUAL_RESTING_WIDTH, Calibration, RestCalibrator, WidestCalibrator
from analysis.coaching.cues import Cue, Steadier, correction
from analysis.coaching.exercises import Plan, Position, Step
from analysis.coaching.feedback import Level
from analysis.coaching.samples import Sample, Sampler
from analysis.coaching.trials import Outcome, Result, Trial
from analysis.pipeline.records import Measurement, Status

BREAK_S = 1.8  # the least time between trials, in which the last result is read
RESTED_S = 0.3
# Rest drifts as people tire. After this long, any posture that is not already the next target will do.
REST_PATIENCE_S = 6.0


class Phase(StrEnum):
    WAITING = "waiting"  # for the learner to start: the camera check, a pause, or a refused calibration
    REST = "rest"
    WIDEST = "widest"
    BREAK = "break"
    TRIAL = "trial"
    FREE = "free"
    DONE = "done"


@dataclass(frozen=True, slots=True)
class FinishedTrial:
    number: int  # in the session, from 0
    step: int
    vowel: Step
    calibration: Calibration
    result: Result


@dataclass(slots=True)
class Feedback:
    """What to show for one frame. `say` is a `Cue`, or the `Status` that explains why the mouth is not seen."""

    sample: Sample | None
    say: str
    progress: float = 0.0  # of the calibration or the hold
    matched: str = ""  # the practice group whose target the lips are in
    finished: FinishedTrial | None = None


class Coach:
    """Pass `calibration` and the `outcomes` so far to resume a session."""

    def __init__(self, plan: Plan, calibration: Calibration | None = None, outcomes: Iterable[Outcome] = ()) -> None:
        self.plan = plan
        self.calibration = calibration
        self.targets = calibration.fit(plan.targets) if calibration else plan.targets
        self.position = Position(outcomes, plan.tries)
        self.phase = Phase.DONE if self._is_complete else Phase.WAITING
        self.refusal: Status | None = None
        self.aim = ""  # the group that the learner chose in free play
        self._sampler = Sampler()
        self._starting = False
        self._steadier: Steadier | None = None
        self._task: RestCalibrator | WidestCalibrator | Trial | None = None
        self._phase_s = self._unrested_s = 0.0

    def start(self) -> None:
        """Calibrate, or go on, from the next frame."""
        self._starting = self.phase == Phase.WAITING

    def pause(self) -> None:
        """A trial or calibration under way is dropped and counts for nothing."""
        self._starting = False
        if self.phase != Phase.DONE:
            self._enter(Phase.WAITING, self._phase_s)

    def end(self) -> None:
        self._enter(Phase.DONE, self._phase_s)

    def pick_next(self, ipa: str) -> None:
        """Make this the vowel after the one under way. In free play, aim at it now."""
        if not self.plan.steps:
            self.aim = self.plan.groups[ipa]
        elif self.phase != Phase.DONE:
            steps, place = self.plan.steps, self.position.step
            place += self.phase == Phase.TRIAL or self.position.is_step_begun
            self.plan = replace(
                self.plan, steps=(*steps[:place], Step(ipa, self.plan.groups[ipa]), *steps[place + 1 :])
            )

    def step(self, measured: Measurement) -> Feedback:
        time_s = measured.time_s
        if self._starting:
            self._starting, self.refusal = False, None
            self._proceed(time_s)
        known = self._task.calibration if isinstance(self._task, WidestCalibrator) else self.calibration
        sample = self._sampler.sample(measured, known.resting_width if known else USUAL_RESTING_WIDTH)
        finished = self._advance(measured, sample)
        feedback = self._feedback(sample) if sample else Feedback(None, measured.status)
        self._steadier = self._steadier or Steadier(feedback.say, time_s)
        feedback.say = self._steadier.update(feedback.say, time_s)
        feedback.progress = self._progress
        feedback.finished = finished
        return feedback

    @property
    def _progress(self) -> float:
        if isinstance(self._task, Trial) and self.plan.level != Level.LIVE:
            return self._task.steadiness
        return self._task.progress if self._task else 0.0

    @property
    def _is_complete(self) -> bool:
        return 0 < len(self.plan.steps) <= self.position.step

    @property
    def _vowel(self) -> Step:
        return self.plan.steps[self.position.step]

    def _enter(
        self, phase: Phase, time_s: float, task: RestCalibrator | WidestCalibrator | Trial | None = None
    ) -> None:
        self.phase, self._task, self._steadier = phase, task, None
        self._phase_s = self._unrested_s = time_s

    def _proceed(self, time_s: float) -> None:
        if self.calibration is None:
            self._enter(Phase.REST, time_s, RestCalibrator(time_s))
        elif not self.plan.steps:
            self._enter(Phase.FREE, time_s)
        else:
            self._enter(Phase.DONE if self._is_complete else Phase.BREAK, time_s)

    def _advance(self, measured: Measurement, sample: Sample | None) -> FinishedTrial | None:
        time_s, task = measured.time_s, self._task
        if isinstance(task, RestCalibrator):
            self._take_rest(task.add(measured), time_s)
        elif isinstance(task, WidestCalibrator):
            if calibration := task.add(time_s, sample):
                self._calibrated(calibration, time_s)
        elif self.calibration and isinstance(task, Trial):
            if result := task.add(time_s, sample):
                finished = FinishedTrial(
                    self.position.trials, self.position.step, self._vowel, self.calibration, result
                )
                self.position.record(result.outcome)
                self._proceed(time_s)
                return finished
        elif self.calibration and self.phase == Phase.BREAK:
            self._await_rest(self.calibration, time_s, sample)
        return None

    def _take_rest(self, verdict: Calibration | Status | None, time_s: float) -> None:
        if isinstance(verdict, Status):
            self.refusal = verdict
            self._enter(Phase.WAITING, time_s)
        elif verdict and self.plan.measure_widest:
            self._enter(Phase.WIDEST, time_s, WidestCalibrator(verdict, time_s))
        elif verdict:
            self._calibrated(verdict.pinned(self.plan.resting_width) if self.plan.resting_width else verdict, time_s)

    def _calibrated(self, calibration: Calibration, time_s: float) -> None:
        self.calibration, self.targets = calibration, calibration.fit(self.plan.targets)
        self._proceed(time_s)

    def _await_rest(self, calibration: Calibration, time_s: float, sample: Sample | None) -> None:
        target, waited_s = self.targets[self._vowel.group], time_s - self._phase_s
        patience_over = waited_s >= REST_PATIENCE_S
        if not (sample and (calibration.at_rest(sample) or (patience_over and target.distance(*sample.shape) > 1))):
            self._unrested_s = time_s
        elif waited_s >= BREAK_S and time_s - self._unrested_s >= RESTED_S:
            self._enter(Phase.TRIAL, time_s, Trial(target, calibration, self.plan.rules, time_s))

    def _feedback(self, sample: Sample) -> Feedback:
        shown = self._steadier.shown if self._steadier else ""
        if isinstance(self._task, Trial) and self.plan.level != Level.LIVE:
            asking = Cue.SAY if self.plan.level == Level.NONE else Cue.COPY
            return Feedback(sample, Cue.HOLD if self._task.steadiness else asking)
        if isinstance(self._task, Trial):
            matched = self._vowel.group if self._task.inside else ""
            return Feedback(sample, self._task.cue(sample, shown), matched=matched)
        if self.calibration and self.phase == Phase.FREE:
            return self._free_play(self.calibration, sample, shown)
        if self.phase == Phase.BREAK and self._unrested_s - self._phase_s >= REST_PATIENCE_S + RESTED_S:
            return Feedback(sample, Cue.SHUT)  # they may be relaxed already, but in the shape of the next target
        return Feedback(sample, {Phase.WAITING: Cue.READY, Phase.WIDEST: Cue.WIDEST}.get(self.phase, Cue.RELAX))

    def _free_play(self, calibration: Calibration, sample: Sample, shown: str) -> Feedback:
        group = self.aim or min(self.targets, key=lambda name: self.targets[name].distance(*sample.shape))
        inside = self.targets[group].distance(*sample.shape) <= 1 and not calibration.at_rest(sample)
        if not self.aim:
            return Feedback(sample, Cue.PLAY, matched=group if inside else "")
        if inside:
            return Feedback(sample, Cue.HOLD, matched=group)
        return Feedback(sample, correction(sample.shape, self.targets[group], shown))
