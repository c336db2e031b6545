"""lipweb and the baseline, each running in a process of its own."""

import json
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil

from benchmarks.live.footage import Footage
from tests.server import ROOT, Site, free_port, wait_until

SEATS = 64
ADD_LEARNERS = f"""
import json
from django.test import Client
from analysis.coaching.exercises import Plan, Step
from analysis.phonetics.vowels import vowel_set
from lipweb.practice.sessions import start
plan, seats = Plan((Step("ɑ", "open"),) * 500, vowel_set("en").groups), []
for index in range({SEATS}):
    user, client = User.objects.create(username=f"learner{{index}}"), Client()
    client.force_login(user)
    user.consents.create()
    session = start(user, "en", "one", plan)
    seats.append((f"/ws/practice/{{session.pk}}/", "lipweb_session=" + client.session.session_key))
print(json.dumps(seats))
"""


class Server(NamedTuple):
    name: str
    process: psutil.Process
    host: str
    seats: list[tuple[str, str]]  # each learner's socket path and cookie
    message: Callable[[int, dict[str, Any]], bytes]


@contextmanager
def lipweb(footage: Footage) -> Iterator[Server]:
    with TemporaryDirectory() as folder, Site(Path(folder), LIPWEB_MAX_LEARNERS="1000") as site:
        site.start()
        seats = json.loads(site.python(ADD_LEARNERS))
        yield Server("lipweb", site.processes()[0], f"127.0.0.1:{site.port}", seats, footage.crops)


@contextmanager
def baseline(footage: Footage) -> Iterator[Server]:
    port = free_port()
    command = [sys.executable, "-m", "daphne", "-v0", "-p", str(port), "benchmarks.live.whole_frames:application"]
    with psutil.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: _listens(port))
            yield Server("whole frames", process, f"127.0.0.1:{port}", [("/", "none=")] * SEATS, footage.whole)
        finally:
            process.kill()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
