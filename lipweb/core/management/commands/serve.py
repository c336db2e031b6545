"""`lipweb serve`"""

import errno
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command

from lipweb.accounts.first_admin import setup_path
from lipweb.jobs.workers import Workers, default_count

ADDRESS = "127.0.0.1"
BODY_BLOCK_BYTES = 256 * 1024  # Daphne's 8 KB would cut each uploaded chunk into 500 messages


class Command(BaseCommand):
    help = "Run the site and its job workers until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument("--workers", type=int, default=default_count(), help="for jobs; default here: %(default)s")

    def handle(self, *args: Any, port: int, workers: int, **options: Any) -> None:
        _check_port(port)
        call_command("migrate", verbosity=0, interactive=False)
        self._serve(port, workers)

    def _serve(self, port: int, workers: int) -> None:
        from daphne.server import Server
        from twisted.internet import reactor

        from lipweb.asgi import application

        greeting = _greeting(f"http://{ADDRESS}:{port}")
        reactor.callWhenRunning(print, greeting, flush=True)  # type: ignore[attr-defined]
        server = Server(
            application,
            endpoints=[f"tcp:port={port}:interface={ADDRESS}"],
            request_buffer_size=BODY_BLOCK_BYTES,
            websocket_max_message_size=settings.WEBSOCKET_MAX_MESSAGE_BYTES,
            websocket_max_frame_size=settings.WEBSOCKET_MAX_MESSAGE_BYTES,
        )
        with Workers(workers):
            server.run()
        if server.abort_start:
            raise CommandError(f"Could not listen on port {port}.")


def _greeting(url: str) -> str:
    lines = [f"lipweb is running at {url}/ (Ctrl-C stops it)", f"Data folder: {settings.DATA_DIR}"]
    if path := setup_path():
        lines += ["", "Open this link to create the admin account. It works once:", f"  {url}{path}", ""]
    return "\n".join(lines)


def _check_port(port: int) -> None:
    if not 0 < port < 2**16:
        raise CommandError("The port must be between 1 and 65535.")
    try:
        socket.create_server((ADDRESS, port)).close()
    except OSError as error:
        cause = "is in use, perhaps by another lipweb" if error.errno == errno.EADDRINUSE else "is not allowed"
        raise CommandError(f"Port {port} {cause}. Choose another with --port.") from None
