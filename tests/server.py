"""A real installation in its own processes, for tests and benchmarks."""

import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent
PASSWORD = "plum-harbour-42"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, timeout_s=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {timeout_s} s"
        time.sleep(0.05)
    return value


class Site:
    def __init__(self, folder, *, program=(sys.executable, str(ROOT / "manage.py")), **environment):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.data_dir = Path(environment.get("LIPWEB_DATA_DIR", folder / "data"))
        self.program = program
        self.host, self.port = "127.0.0.1", free_port()
        self.tls = None  # a client's SSLContext, if the site serves HTTPS
        self.process = None
        self.environment = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "lipweb.settings",
            "LIPWEB_DATA_DIR": str(self.data_dir),
            **environment,
        }
        self.environment.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def url(self):
        return f"{'https' if self.tls else 'http'}://{self.host}:{self.port}"

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def start(self, workers=1, *options):
        self.launch("serve", "--port", self.port, "--workers", workers, *options)
        wait_until(self.answers)

    def launch(self, *arguments):
        """Start a `lipweb` command that runs until it is killed."""
        with (self.folder / "log").open("a") as log:
            command = [*self.program, *map(str, arguments)]
            self.process = subprocess.Popen(command, env=self.environment, cwd=self.folder, stdout=log, stderr=log)

    def processes(self):
        """The server, then its workers."""
        server = psutil.Process(self.process.pid)
        return [server, *server.children(recursive=True)]

    def kill(self):
        """End the server and its workers at once, as a power cut would."""
        if self.process and self.process.poll() is None:
            for process in self.processes():
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self.process.wait()

    def run(self, *arguments, check=True):
        """Run a `lipweb` command on this installation."""
        command = [*self.program, *map(str, arguments)]
        result = subprocess.run(command, env=self.environment, cwd=self.folder, capture_output=True, text=True)
        assert not (check and result.returncode), result.stdout + result.stderr
        return result

    def python(self, code):
        """What `code` prints in `lipweb shell`, where every model is already imported."""
        return self.run("shell", "--verbosity", "0", "--command", code).stdout.strip()

    def add_users(self, **roles):
        """`add_users(kim="learner")`. All have the password PASSWORD."""
        self.python(
            "from django.contrib.auth.hashers import make_password\n"
            f"password = make_password({PASSWORD!r})\n"
            f"for name, role in {roles!r}.items(): User.objects.create(username=name, role=role, password=password)"
        )

    def session_cookie(self, username):
        """The value of a Cookie header that is logged in as this user."""
        return self.python(
            "from django.test import Client\n"
            f"client = Client(); client.force_login(User.objects.get(username={username!r}))\n"
            "print('lipweb_session=' + client.session.session_key)"
        )

    def get(self, path, **headers):
        return self.send("GET", path, None, **headers)

    def send(self, method, path, body, **headers):
        """The response, with its bytes in `body`."""
        connect = partial(HTTPSConnection, context=self.tls) if self.tls else HTTPConnection
        connection = connect(self.host, self.port, timeout=30)
        try:
            connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
            response = connection.getresponse()
            response.body = response.read()
            return response
        finally:
            connection.close()

    def answers(self):
        assert self.process.poll() is None, self.log
        with suppress(OSError):
            return self.get("/healthz").status == 200
