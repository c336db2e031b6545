"""A worker's side of a job: lease a piece, run it, record how it went."""

import logging
import os
import time
from contextlib import suppress
from uuid import uuid4

from django.db import InterfaceError, OperationalError, connection, transaction
from django.utils import timezone

from analysis.errors import InputError
from lipweb.jobs import control
from lipweb.jobs.errors import describe
from lipweb.jobs.leases import LEASE
from lipweb.jobs.models import Job, Piece, State
from lipweb.jobs.work import LeaseLost, Work

logger = logging.getLogger(__name__)

TURN_S = 3  # a worker then goes back to the queue, so that a short job need not wait for a long one
RETRY_S = 1
WORKER_NAME_VARIABLE = "LIPWEB_WORKER_NAME"


def work_on(job_id: int) -> None:
    """Run pieces of the job for one turn."""
    Job.objects.filter(pk=job_id).update(offered_at=None)
    ends_s = time.monotonic() + TURN_S
    while piece := claim(job_id):
        run(piece)
        if time.monotonic() > ends_s:
            _pass_on(job_id)
            return


@control.unpaused()
def claim(job_id: int) -> Piece | None:
    """Lease the next piece. If there are more, the job is offered again, and so spreads over all idle workers."""
    job = control.locked(job_id)
    if job is None or not control.has_turn(job):
        return None
    now = timezone.now()
    if job.state == State.WAITING:
        job.state, job.started_at = State.RUNNING, job.started_at or now
        job.save()
        control.advance(job)
    waiting = list(job.pieces.filter(state=State.WAITING).order_by("pk")[:2])
    if not waiting:
        return None
    piece = waiting[0]
    piece.state, piece.lease, piece.leased_until, piece.reported_at = State.RUNNING, uuid4().hex, now + LEASE, now
    piece.worker = os.environ.get(WORKER_NAME_VARIABLE, "")
    piece.save(update_fields=["state", "lease", "leased_until", "reported_at", "worker"])
    if len(waiting) > 1:
        control.offer(job)
    return piece


def run(piece: Piece) -> None:
    work = Work(piece)
    try:
        piece.job.kind.stages[piece.stage].run(work)
        if not work.is_saved:
            with work.saving():
                pass
    except LeaseLost:
        pass
    except Exception as error:
        with suppress(LeaseLost):  # then the error is only that the piece's subject was deleted under it
            _record_failure(work, describe(error))
            if not isinstance(error, InputError):
                logger.exception("Piece %d of job %d failed", piece.pk, piece.job_id)
    finally:
        work.clean_up()


def _record_failure(work: Work, message: str) -> None:
    """Wait out a full disk or a database that is down. Giving up would leave the piece leased to an idle worker."""
    while True:
        try:
            work.fail(message)
            return
        except (OperationalError, InterfaceError):
            connection.close()
            time.sleep(RETRY_S)


@transaction.atomic
def _pass_on(job_id: int) -> None:
    job = control.locked(job_id)
    if job and job.pieces.filter(state=State.WAITING).exists():
        control.offer(job)
