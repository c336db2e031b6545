"""Sessions with chosen outcomes, saved the way the socket saves them."""

from datetime import timedelta

from django.utils import timezone

from analysis.coaching import traces
from analysis.coaching.calibration import Calibration
from analysis.coaching.coach import FinishedTrial
from analysis.coaching.samples import Shape
from analysis.coaching.trials import Outcome, Result
from lipweb.assignments import work
from lipweb.practice import sessions

CALIBRATION = Calibration(0.55, 0, 0, 90)
ROUND, SPREAD = Shape(0.36, 0.13), Shape(0.9, 0.18)  # a hit and a miss for /u/


def assign(patient, probe="", **fields):
    usual = {"items": [["u"]], "level": "none" if probe else "live", "days_per_week": 7}
    return patient.assignments.create(probe=probe, **usual | fields)


def do(assignment, shapes):
    """A session in which these shapes are held. None is a trial that could not be measured."""
    session = work.start(assignment)
    recorder, coach, _ = sessions.resume(session.user, session.pk)
    recorder.save_calibration(CALIBRATION)
    for number, held in enumerate(shapes):
        step = coach.plan.steps[min(number, len(coach.plan.steps) - 1)]
        target = coach.targets[step.group]
        outcome = Outcome.UNMEASURED if held is None else Outcome.HIT if target.distance(*held) <= 1 else Outcome.MISS
        result = Result(outcome, target, held, None, 2.0, 1.0, traces.encode([], 0))
        recorder.save_trial(FinishedTrial(number, number, step, CALIBRATION, result), last=number == len(shapes) - 1)
    session.refresh_from_db()
    return session


def scoring(hits, of=10):
    return [ROUND] * hits + [SPREAD] * (of - hits)


class Clock:
    """Stands in for the calendar, since therapy takes weeks."""

    def __init__(self, monkeypatch, start):
        self.now = start
        monkeypatch.setattr(timezone, "datetime", type("Frozen", (type(start),), {"now": self._tick}))

    def _tick(self, tz=None):
        self.now += timedelta(milliseconds=1)
        return self.now

    def skip(self, days=1):
        self.now += timedelta(days=days)
