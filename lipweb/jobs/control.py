"""Start, cancel and retry jobs, and move them from stage to stage.

Whatever changes a job or its pieces locks the job's row first.
"""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache, partial
from importlib.metadata import version
from typing import Any

from django.db import transaction
from django.db.models import Min, Q
from django.utils import timezone

from analysis.errors import InputError
from lipweb.accounts.models import User
from lipweb.core.locks import lock
from lipweb.jobs.errors import describe
from lipweb.jobs.kinds import JobKind
from lipweb.jobs.models import UNFINISHED, Job, Piece, State

logger = logging.getLogger(__name__)

NO_LEASE = {"lease": "", "leased_until": None, "worker": ""}


def paused() -> AbstractContextManager[None]:
    """Within this, no worker begins or ends a piece."""
    return lock("jobs")


@contextmanager
def unpaused() -> Iterator[None]:
    """A transaction in which a piece may begin or end. It waits first, so as to hold nothing in the database."""
    with lock("jobs", shared=True), transaction.atomic():
        yield


@transaction.atomic
def start(kind: JobKind, *, scope: str, subject: str, user: User | None = None, **params: Any) -> Job:
    """Queue a job. If the very same one is last in its scope's queue and has not begun, that one is returned."""
    last = Job.objects.select_for_update().filter(scope=scope).first()
    if last and (last.kind_name, last.params, last.state, last.stage) == (kind.name, params, State.WAITING, -1):
        return last
    job = Job.objects.create(
        kind_name=kind.name,
        scope=scope,
        subject=subject[:300],
        params=params,
        version=_version(),
        started_by=user,
        takes_turns=kind.takes_turns,
    )
    offer(job)
    return job


@transaction.atomic
def cancel(job_id: int) -> None:
    """What is finished stays. Running pieces lose their lease, so they stop and save nothing."""
    job = locked(job_id)
    if job and job.is_unfinished:
        job.pieces.filter(state__in=UNFINISHED).update(state=State.CANCELLED, **NO_LEASE)
        _end(job, State.CANCELLED)


@transaction.atomic
def retry(job_id: int) -> None:
    """Queue the pieces that failed or were cancelled. Later stages are planned afresh, as they build on those."""
    job = locked(job_id)
    if job is None or job.is_unfinished:
        return
    undone = job.pieces.exclude(state=State.DONE)
    if (stage := undone.aggregate(first=Min("stage"))["first"]) is not None:
        job.stage = stage
    job.pieces.filter(stage__gt=job.stage).delete()
    undone.update(state=State.WAITING, error="", crashes=0, fraction=0, spent_s=0)
    job.state, job.error, job.finished_at, job.offered_at = State.WAITING, "", None, None
    job.save()
    offer(job)


def locked(job_id: int) -> Job | None:
    return Job.objects.select_for_update().filter(pk=job_id).first()


def has_turn(job: Job) -> bool:
    if job.state != State.WAITING or not job.takes_turns:
        return job.is_unfinished
    ahead = Q(state=State.RUNNING) | Q(state=State.WAITING, pk__lt=job.pk)
    return not Job.objects.filter(ahead, scope=job.scope, takes_turns=True).exists()


def advance(job: Job) -> None:
    """If nothing is left of this stage, plan the next that has any parts, or end the job."""
    while not job.pieces.filter(state__in=UNFINISHED).exists():
        if job.stage + 1 == len(job.kind.stages) or _stage_failed_alone(job):
            _end(job, State.FAILED if _nothing_succeeded(job) else State.DONE)
            return
        try:
            _plan(job, job.stage + 1)
        except Exception as error:
            if not isinstance(error, InputError):
                logger.exception("Could not plan job %d", job.pk)
            job.error = describe(error)
            _end(job, State.FAILED)
            return


def offer(job: Job) -> None:
    """Tell the workers of this job after commit, unless a message for it is waiting already."""
    if job.offered_at is None:
        job.offered_at = timezone.now()
        job.save(update_fields=["offered_at"])
        transaction.on_commit(partial(_send, job.pk))


@transaction.atomic
def _plan(job: Job, stage: int) -> None:
    Piece.objects.bulk_create(
        Piece(job=job, stage=stage, key=str(part.key), label=part.label, weight=part.weight)
        for part in job.kind.stages[stage].plan(job)
    )
    job.stage = stage
    job.save(update_fields=["stage"])


def _stage_failed_alone(job: Job) -> bool:
    """Whether a stage that stands for the whole job, and not for one file, has failed."""
    return job.pieces.filter(state=State.FAILED, key="").exists()


def _nothing_succeeded(job: Job) -> bool:
    """Whether the last stage with a failure, and all after it, have nothing to show."""
    failed = job.pieces.filter(state=State.FAILED).order_by("stage").last()
    return failed is not None and not job.pieces.filter(state=State.DONE, stage__gte=failed.stage).exists()


def _end(job: Job, state: State) -> None:
    job.state, job.finished_at = state, timezone.now()
    job.save()
    if following := Job.objects.filter(scope=job.scope, state=State.WAITING, takes_turns=True).last():
        offer(following)


def _send(job_id: int) -> None:
    from lipweb.celery import work_on

    try:
        work_on.delay(job_id)
    except Exception as error:  # each broker has its own errors; the sweep offers the job again
        logger.warning("The broker did not take job %d: %s", job_id, error)


@cache
def _version() -> str:
    return version("lipweb")
