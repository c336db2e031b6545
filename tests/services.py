"""Real Redis, PostgreSQL and Caddy on loopback, each in a `with` block. A test skips if its program is missing."""

import json
import os
import shutil
import signal
import socket
import ssl
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest

from tests.server import ROOT, free_port, wait_until


def find(program, *folders):
    path = os.pathsep.join([os.environ["PATH"], *map(str, folders)])
    return shutil.which(program, path=path) or pytest.skip(f"needs {program}")


class Service:
    stop_signal = signal.SIGKILL

    def __enter__(self):
        self.port, self.process = free_port(), None
        self.folder = Path(tempfile.mkdtemp(prefix="lipweb-service-"))  # pytest's own is closed to other users
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def launch(self, *command, **options):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(map(str, command), cwd=self.folder, stdout=log, stderr=log, **options)
        wait_until(self._is_up)

    def kill(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()

    def knock(self):
        socket.create_connection(("127.0.0.1", self.port)).close()

    def _is_up(self):
        assert self.process.poll() is None, self.log
        with suppress(OSError, psycopg.OperationalError):
            self.knock()
            return True


class Redis(Service):
    def start(self):
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.launch(find("redis-server"), "--port", self.port, "--bind", "127.0.0.1", "--save", "")


class PostgreSQL(Service):
    stop_signal = signal.SIGQUIT  # at once, and with its children

    def start(self):
        initdb = Path(find("initdb", *Path("/usr/lib/postgresql").glob("*/bin")))
        user = "nobody" if os.geteuid() == 0 else None  # it will not run as root
        if user:
            shutil.chown(self.folder, user)
        (self.folder / "password").write_text("secret")
        (self.folder / "password").chmod(0o644)
        options = "-D data -U lipweb --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync"
        subprocess.run([initdb, *options.split()], cwd=self.folder, user=user, check=True, capture_output=True)
        self.url = f"postgres://lipweb:secret@127.0.0.1:{self.port}/postgres"
        server = initdb.with_name("postgres")
        self.launch(server, "-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", "", "-F", user=user)

    def knock(self):
        self.query("SELECT 1")

    def query(self, sql):
        with psycopg.connect(self.url) as database:
            return database.execute(sql).fetchall()


class Caddy(Service):
    """docker/Caddyfile in front of one web process. It is kept to loopback, and out of the machine's trust store."""

    def __init__(self, web_port):
        self.web_port = web_port

    def start(self):
        environment = {
            **dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self.folder)),
            "LIPWEB_HOST": f"localhost:{self.port}",
            "LIPWEB_TLS": "tls internal",
            "LIPWEB_WEB_HOST": "127.0.0.1",
            "LIPWEB_WEB_PORT": str(self.web_port),
        }
        adapt = [find("caddy"), "adapt", "--config", ROOT / "docker/Caddyfile"]
        config = json.loads(subprocess.check_output(adapt, env=environment))
        [server] = config["apps"]["http"]["servers"].values()
        server.update(listen=[f"127.0.0.1:{self.port}"], automatic_https={"disable_redirects": True})
        config["apps"]["pki"] = {"certificate_authorities": {"local": {"install_trust": False}}}
        (self.folder / "caddy.json").write_text(json.dumps(config))
        self.launch(find("caddy"), "run", "--config", "caddy.json", env=environment)

    def knock(self):
        self.tls = ssl.create_default_context(cafile=self.folder / "caddy/pki/authorities/local/root.crt")
        with socket.create_connection(("127.0.0.1", self.port)) as plain:
            self.tls.wrap_socket(plain, server_hostname="localhost").close()
