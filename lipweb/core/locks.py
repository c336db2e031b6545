"""Locks between the processes that share a data folder. A process that dies lets go of its own."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings


@contextmanager
def lock(name: str, *, shared: bool = False, wait: bool = True) -> Iterator[None]:
    """Raises BlockingIOError where it would have to wait and may not."""
    with (settings.DATA_DIR / f"{name}.lock").open("a+") as file:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
        yield
