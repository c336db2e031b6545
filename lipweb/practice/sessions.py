"""Starting, resuming, recording and ending a session."""

import uuid
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Sum
from django.dispatch import Signal
from django.utils import timezone

from analysis.coaching.calibration import Calibration
from analysis.coaching.coach import BREAK_S, Coach, FinishedTrial
from analysis.coaching.exercises import Exercise, Plan
from analysis.coaching.trials import Outcome
from analysis.pipeline import METHOD_VERSION
from lipweb.accounts.days import local_date
from lipweb.accounts.models import User
from lipweb.practice.models import Session, Trace, Trial
from lipweb.practice.progress import ruled_counts

ABANDONED_AFTER = timedelta(hours=12)

trial_scored = Signal()  # with `trial`, when it is saved or overruled


class SupersededError(Exception):
    """The session has ended, or a newer connection has taken it over."""


def start(user: User, language: str, exercise: Exercise, plan: Plan, **fields: Any) -> Session:
    """Also ends what the user left open on an earlier day."""
    for old in user.practice_sessions.filter(ended_at=None, started_at__lt=timezone.now() - ABANDONED_AFTER):
        end(old)
    fields |= {"plan_json": plan.to_json(), "feedback_level": plan.level, "day": local_date(user)}
    return Session.objects.create(user=user, language=language, exercise=exercise, **fields)


def recount(trial: Trial) -> None:
    """Bring what is worked out from a trial up to date, after it is saved or overruled."""
    found = trial.session.trials.aggregate(**ruled_counts(), seconds=Sum("duration_s"))
    Session.objects.filter(pk=trial.session_id).update(
        trial_count=found["tried"],
        scored_count=found["scored"],
        hit_count=found["hits"],
        practised_s=found["seconds"] + BREAK_S * found["tried"],
    )
    trial_scored.send(None, trial=trial)


@transaction.atomic
def end(session: Session) -> bool:
    """False if the session had no trials, and so is gone."""
    Session.objects.filter(pk=session.pk, ended_at=None).update(ended_at=timezone.now(), connection=None)
    if session.trials.exists():
        return True
    session.delete()
    return False


@transaction.atomic
def resume(user: User, session_id: uuid.UUID) -> tuple["Recorder", Coach, list[dict[str, Any]]] | None:
    """Make the caller the session's one connection. The list holds the trials so far, as the browser gets them."""
    session = user.practice_sessions.select_for_update().filter(pk=session_id).first()
    if session is None:
        return None
    if session.ended_at is None:
        session.connection = uuid.uuid4()
        session.save(update_fields=["connection"])
    trials = [dict(row) for row in session.trials.order_by("number").values("step", "outcome", "cue", "a", "b")]
    calibration = Calibration.from_json(session.calibration) if session.calibration else None
    coach = Coach(session.plan, calibration, [Outcome(str(trial["outcome"])) for trial in trials])
    if session.ended_at:
        coach.end()
    return Recorder(session), coach, trials


class Recorder:
    """Saves for one connection, for as long as no other has replaced it. So no trial is stored twice."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def save_calibration(self, calibration: Calibration) -> None:
        self._update(calibration=calibration.to_json())

    def save_plan(self, plan: Plan) -> None:
        self._update(plan_json=plan.to_json())

    @transaction.atomic
    def save_trial(self, finished: FinishedTrial, *, last: bool) -> None:
        self._update(ended_at=timezone.now() if last else None, is_complete=last)
        trial = trial_row(self._session, self._session.plan, finished)
        trial.save()
        Trace.objects.create(trial=trial, data=finished.result.trace)
        recount(trial)

    def _update(self, **fields: Any) -> None:
        own = Session.objects.filter(
            pk=self._session.pk, connection=self._session.connection, ended_at=None, user__is_active=True
        )
        if not own.update(**fields):
            raise SupersededError


def trial_row(session: Session, plan: Plan, finished: FinishedTrial) -> Trial:
    result = finished.result
    return Trial(
        session=session,
        number=finished.number,
        ipa=finished.vowel.ipa,
        group=finished.vowel.group,
        distance=result.distance,
        gap=result.target.gap(*result.held) if result.held else None,
        made=plan.group_made(*result.held) if result.held else "",
        duration_s=result.duration_s,
        measured_share=result.measured_share,
        target=asdict(result.target),
        calibration=finished.calibration.to_json(),
        method_version=METHOD_VERSION,
        feedback_level=session.feedback_level,
        **verdict(finished),
    )


def verdict(finished: FinishedTrial) -> dict[str, Any]:
    result = finished.result
    a, b = result.held or (None, None)
    return {"step": finished.step, "outcome": result.outcome, "cue": result.cue or "", "a": a, "b": b}
