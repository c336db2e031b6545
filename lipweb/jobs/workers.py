"""Keeps some Celery workers running, and renews their leases while they live.

Each worker is a process of its own with Celery's solo pool. So nothing forks after MediaPipe has loaded, a crash
touches one piece, and a worker that is deep in native code cannot miss a renewal.
"""

import logging
import os
import subprocess
import sys
import threading
import time
from typing import Self
from uuid import uuid4

from django.db import connection

from lipweb.command_line import cores
from lipweb.jobs import heartbeats, leases
from lipweb.jobs.running import WORKER_NAME_VARIABLE

logger = logging.getLogger(__name__)

TICK_S = 1.0
TIDY_INTERVAL_S = 600
MAX_DEFAULT_WORKERS = 4  # each takes about 400 MB while it measures


def default_count() -> int:
    return min(cores(), MAX_DEFAULT_WORKERS)


class Workers:
    """Use in a `with` block. On leaving it, the pieces that were running go back to the queue."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep, name="workers", daemon=True)
        self._next_tidy_s = time.monotonic() + TIDY_INTERVAL_S

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()
        for process in self._processes.values():
            process.kill()
        for process in self._processes.values():
            process.communicate()
        heartbeats.end(self._processes)
        leases.release(self._processes, crashed=False)

    def _keep(self) -> None:
        while not self._stopping.is_set():
            try:
                self._tick()
            except Exception:  # the database or the broker may come back
                logger.exception("Could not look after the job workers")
                connection.close()
            self._stopping.wait(TICK_S)
        connection.close()

    def _tick(self) -> None:
        self._replace_ended()
        heartbeats.renew(self._processes)
        leases.renew(self._processes)
        for name in leases.stuck(self._processes):
            self._processes[name].kill()
        leases.sweep()
        if time.monotonic() >= self._next_tidy_s:
            from lipweb.celery import tidy_broker

            self._next_tidy_s = time.monotonic() + TIDY_INTERVAL_S
            tidy_broker()

    def _replace_ended(self) -> None:
        for name, process in list(self._processes.items()):
            if process.poll() is not None:
                logger.warning("A job worker ended with status %d. Starting another.", process.returncode)
                heartbeats.end([name])
                leases.release([name], crashed=True)
                self._processes.pop(name).communicate()
        while len(self._processes) < self._count:
            name = uuid4().hex
            self._processes[name] = subprocess.Popen(
                [sys.executable, "-P", "-m", "lipweb.jobs.worker_process"],
                env={**os.environ, WORKER_NAME_VARIABLE: name},
                stdin=subprocess.PIPE,  # it closes if this process is killed, which ends the worker
                process_group=0,  # out of Ctrl-C's reach; a new session would also escape Linux's `nice`
            )
