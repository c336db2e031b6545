"""What a stage's `run` function is given."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from lipweb.jobs import control
from lipweb.jobs.models import Piece, State

REPORT_INTERVAL_S = 0.5


class LeaseLost(BaseException):
    """The job was cancelled, or the piece was given to another worker. `except Exception` lets it through."""


class Work:
    """One try at one piece. A piece may be tried again, so change the database only inside `saving()`."""

    def __init__(self, piece: Piece) -> None:
        self.job = piece.job
        self.key = piece.key
        self.params: dict[str, Any] = piece.job.params
        self.result: Any = None  # JSON to keep in the piece's row, for later stages
        self.is_saved = False
        self._piece = piece
        self._started_s = self._reported_s = time.monotonic()

    @property
    def scratch(self) -> Path:
        """An empty folder on the data disk. It is removed when this try ends, however it ends."""
        folder = scratch_root() / self._piece.lease
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def report(self, fraction: float) -> None:
        """Say how far the piece has come, as often as you like. This is also where a cancelled piece stops."""
        if time.monotonic() - self._reported_s < REPORT_INTERVAL_S:
            return
        self._reported_s = time.monotonic()
        self._update(fraction=min(fraction, 1.0), reported_at=timezone.now())

    @contextmanager
    def saving(self) -> Iterator[None]:
        """A transaction that also ends the piece, so what it writes is written exactly once."""
        with self._ending(State.DONE, ""):
            yield

    def fail(self, message: str) -> None:
        with self._ending(State.FAILED, message):
            self.job.kind.stages[self._piece.stage].on_failure(self.key, message)

    def clean_up(self) -> None:
        shutil.rmtree(scratch_root() / self._piece.lease, ignore_errors=True)

    @contextmanager
    def _ending(self, state: State, error: str) -> Iterator[None]:
        with control.unpaused():
            job = control.locked(self.job.pk)
            if job is None or not self._own_row().exists():
                raise LeaseLost
            yield
            self._update(state=state, error=error, result=self.result, fraction=1, **control.NO_LEASE)
            control.advance(job)
        self.is_saved = True

    def _update(self, **fields: Any) -> None:
        if not self._own_row().update(spent_s=time.monotonic() - self._started_s, **fields):
            raise LeaseLost

    def _own_row(self) -> QuerySet[Piece]:
        return Piece.objects.filter(pk=self._piece.pk, lease=self._piece.lease)


def scratch_root() -> Path:
    return settings.DATA_DIR / "scratch"
