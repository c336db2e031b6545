"""Which workers are alive, on any machine: each has an empty file in the shared data folder that is kept fresh."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from django.conf import settings

FRESH_S = 15


def begin(name: str) -> None:
    """A worker calls this once it has reached the broker."""
    with suppress(OSError):  # a full disk must not stop it
        _folder().mkdir(exist_ok=True)
        (_folder() / name).touch()


def renew(names: Iterable[str]) -> None:
    for name in names:
        with suppress(OSError):
            os.utime(_folder() / name)


def end(names: Iterable[str]) -> None:
    for name in names:
        (_folder() / name).unlink(missing_ok=True)


def count() -> int:
    alive = 0
    for path in _folder().glob("*"):
        with suppress(FileNotFoundError):
            alive += time.time() - path.stat().st_mtime < FRESH_S
    return alive


def _folder() -> Path:
    return settings.DATA_DIR / "workers"
