"""Made-up sessions. Shapes are drawn at random around a learning curve, then scored by the real targets."""

from dataclasses import asdict, dataclass
from datetime import timedelta
from random import Random

import numpy as np

from analysis.coaching import traces
from analysis.coaching.calibration import USUAL_RESTING_WIDTH, Calibration
from analysis.coaching.coach import FinishedTrial
from analysis.coaching.cues import correction
from analysis.coaching.exercises import Exercise, Plan, Step
from analysis.coaching.feedback import Level
from analysis.coaching.samples import Shape
from analysis.coaching.trials import Outcome, Result
from lipweb.accounts.days import local_date
from lipweb.assignments import work
from lipweb.assignments.models import Assignment
from lipweb.caseload.models import Patient
from lipweb.practice import sessions
from lipweb.practice.models import Session, Trace, Trial
from lipweb.practice.target_sets import OWN, starter
from lipweb.targets import versions

NEUTRAL = Shape(0.72, 0.24)  # errors fall short, toward this
HELP = {Level.LIVE: 0.55, Level.EACH: 0.75, Level.SOME: 0.85}  # the share of the error that feedback leaves
TRIAL_SCATTER, DAY_SCATTER = 0.3, 0.06  # in radii
TIMES_S = np.linspace(0, 2.2, 23)
ANGLES = np.linspace(0, 2 * np.pi, traces.POINTS, endpoint=False)
OUTLINE = np.column_stack((np.cos(ANGLES), np.sin(ANGLES) * (0.75 + 0.25 * np.sin(ANGLES) ** 2))) / 2
TRIAL_EVERY = timedelta(seconds=5)


@dataclass(frozen=True)
class Learner:
    error: float  # at intake, in radii of the starter target
    half_life_days: float
    unseen_share: float = 0.04


class Simulation:
    RESTING_WIDTH = USUAL_RESTING_WIDTH
    CALIBRATION = Calibration(RESTING_WIDTH, 0, 0, 90)

    def __init__(self, patient: Patient, learner: Learner, seed: str) -> None:
        self._patient, self._learner, self._chance = patient, learner, Random(seed)
        self._ideals = starter(patient.language).groups
        self._clock = patient.joined_at

    def do(self, assignment: Assignment, day: int) -> None:
        """One whole session, `day` days after intake."""
        plan, user = work.plan_for(assignment, versions.current(self._patient), self._chance), self._patient.user
        started_at = max(self._clock, self._patient.joined_at + timedelta(days=day)) + timedelta(minutes=2)
        self._clock = started_at + len(plan.steps) * TRIAL_EVERY
        session = Session.objects.create(
            user=user, language=self._patient.language, exercise=Exercise.ASSIGNED, probe=assignment.probe,
            feedback_level=plan.level, target_set=OWN, plan_json=plan.to_json(), calibration=asdict(self.CALIBRATION),
            started_at=started_at, ended_at=self._clock, day=local_date(user, started_at), is_complete=True,
        )  # fmt: skip
        assignment.sessions.create(session=session)
        error = self._learner.error * 0.5 ** (day / self._learner.half_life_days) + self._chance.gauss(0, DAY_SCATTER)
        finished = list(self._trials(plan, error * HELP.get(plan.level, 1)))
        rows = [sessions.trial_row(session, plan, one) for one in finished]
        for row in rows:
            row.ended_at, row.method_version = started_at + (row.number + 1) * TRIAL_EVERY, "synthetic"
        Trial.objects.bulk_create(rows)
        Trace.objects.bulk_create(
            Trace(trial=row, data=one.result.trace) for row, one in zip(rows, finished, strict=True)
        )
        sessions.recount(rows[-1])

    def _trials(self, plan: Plan, error: float) -> list[FinishedTrial]:
        """A trial that was not seen is tried again, as in a real session."""
        done: list[FinishedTrial] = []
        for place, step in enumerate(plan.steps):
            for _try in range(3):
                done.append(FinishedTrial(len(done), place, step, self.CALIBRATION, self._result(plan, step, error)))
                if done[-1].result.outcome != Outcome.UNMEASURED:
                    break
        return done

    def _result(self, plan: Plan, step: Step, error: float) -> Result:
        target, ideal = plan.targets[step.group], self._ideals[step.group]
        if self._chance.random() < self._learner.unseen_share:
            return Result(Outcome.UNMEASURED, target, None, None, 1.5, 0.2, traces.encode([], 0))
        toward = np.array(ideal.offset(*NEUTRAL)) / ideal.distance(*NEUTRAL)
        off_a, off_b = (self._chance.gauss(error * part, TRIAL_SCATTER) for part in toward.tolist())
        held = Shape(max(0.1, ideal.a + off_a * ideal.a_radius), max(0.04, ideal.b + off_b * ideal.b_radius))
        outcome, cue = (Outcome.HIT, None) if target.distance(*held) <= 1 else (Outcome.MISS, correction(held, target))
        return Result(outcome, target, held, cue, float(TIMES_S[-1]), 1.0, _trace(held))


def _trace(held: Shape) -> bytes:
    """From closed lips into the shape, with a slight tremor."""
    reached = np.clip((TIMES_S - 0.4) / 0.6, 0, 1) * (1 + 0.02 * np.sin(9 * TIMES_S))
    shapes = np.column_stack((NEUTRAL.a + reached * (held.a - NEUTRAL.a), reached * held.b))
    return traces.pack(np.column_stack((TIMES_S, shapes, (shapes[:, None] * OUTLINE).reshape(len(shapes), -1))))
