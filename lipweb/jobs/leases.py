"""Takes work back from workers that are gone, and offers again what the broker may have lost."""

import shutil
from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from lipweb.jobs import control
from lipweb.jobs.models import UNFINISHED, Job, Piece, State
from lipweb.jobs.work import scratch_root

LEASE = timedelta(seconds=10)  # renewed every second for as long as the worker's process lives
OFFER_LIFE = timedelta(seconds=10)
STALL = timedelta(minutes=30)  # without a report, after which a worker counts as stuck
MAX_CRASHES = 3  # one or two may be a restart or a neighbour's fault


def renew(workers: Iterable[str]) -> None:
    if (pieces := _held_by(workers)).exists():  # an idle site takes no write lock
        pieces.update(leased_until=timezone.now() + LEASE)


def stuck(workers: Iterable[str]) -> list[str]:
    return list(_held_by(workers).filter(reported_at__lt=timezone.now() - STALL).values_list("worker", flat=True))


def release(workers: Iterable[str], *, crashed: bool) -> None:
    """Queue the pieces of workers that have ended."""
    _take_back(_held_by(workers), crashed=crashed)


def sweep() -> None:
    _take_back(Piece.objects.filter(leased_until__lt=timezone.now()), crashed=True)
    unoffered = Q(offered_at=None) | Q(offered_at__lt=timezone.now() - OFFER_LIFE)
    for job in Job.objects.filter(unoffered, state__in=UNFINISHED):
        if control.has_turn(job) and (job.state == State.WAITING or job.pieces.filter(state=State.WAITING).exists()):
            job.offered_at = None
            control.offer(job)
    _clear_scratch()


def _held_by(workers: Iterable[str]) -> QuerySet[Piece]:
    return _leased().filter(worker__in=list(workers))


def _take_back(pieces: QuerySet[Piece], *, crashed: bool) -> None:
    for piece in pieces:
        with transaction.atomic():
            job = control.locked(piece.job_id)
            row, crashes = pieces.filter(pk=piece.pk, lease=piece.lease), piece.crashes + crashed
            freed = row.update(**control.NO_LEASE, state=State.WAITING, crashes=crashes, fraction=0, spent_s=0)
            if job and freed and crashes >= MAX_CRASHES:
                _give_up(job, piece)


def _give_up(job: Job, piece: Piece) -> None:
    error = _("It stopped its worker several times. It may be damaged or too large: convert or split it.")
    job.pieces.filter(pk=piece.pk).update(state=State.FAILED, error=error)
    job.kind.stages[piece.stage].on_failure(piece.key, error)
    control.advance(job)


def _clear_scratch() -> None:
    for folder in scratch_root().glob("*"):
        if not _leased().filter(lease=folder.name).exists():
            shutil.rmtree(folder, ignore_errors=True)


def _leased() -> QuerySet[Piece]:
    return Piece.objects.filter(leased_until__isnull=False)
