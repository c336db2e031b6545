"""`lipweb serve`"""

import errno
import signal
import socket
from argparse import ArgumentParser
from ipaddress import IPv4Address
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.urls import reverse

from lipweb.accounts.first_admin import setup_path
from lipweb.hosting import certificates
from lipweb.hosting.migrating import migrate
from lipweb.jobs.workers import Workers, default_count

THIS_MACHINE, EVERY_NETWORK = "127.0.0.1", "0.0.0.0"
BODY_BLOCK_BYTES = 256 * 1024  # Daphne's 8 KB would cut each uploaded chunk into 500 messages
PROXY_HEADERS = {
    "proxy_forwarded_address_header": "X-Forwarded-For",
    "proxy_forwarded_proto_header": "X-Forwarded-Proto",
}


class Command(BaseCommand):
    help = "Run the site and its job workers until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--port", type=int, default=8000, help="default: 8000")
        add("--workers", type=int, default=default_count(), help="for jobs; default here: %(default)s")
        add("--https", action="store_true", help="serve HTTPS to the local network, so that a phone can use its camera")
        add("--bind", type=IPv4Address, metavar="ADDRESS", help="default: 127.0.0.1, or with --https every address")

    def handle(self, *args: Any, port: int, workers: int, https: bool, bind: IPv4Address | None, **_: Any) -> None:
        address = str(bind or (EVERY_NETWORK if https else THIS_MACHINE))
        if bind and not (bind.is_loopback or https or settings.BEHIND_PROXY):
            raise CommandError("That would put health data on the network unencrypted. Add --https, or use a proxy.")
        if https and settings.BEHIND_PROXY:
            raise CommandError("Behind a proxy, HTTPS is the proxy's job. Leave out --https, or unset LIPWEB_PROXY.")
        _check_port(address, port)
        migrate()
        hosts = [*certificates.network_addresses(), THIS_MACHINE] if address == EVERY_NETWORK else [address]
        settings.ALLOWED_HOSTS += hosts
        endpoint = f"{_use_https() if https else 'tcp'}:port={port}:interface={address}"
        _serve(endpoint, workers, _greeting(_urls(hosts, port, https), https))


def _use_https() -> str:
    """Returns the start of Twisted's description of the endpoint."""
    from twisted.internet.endpoints import quoteStringArgument

    settings.SESSION_COOKIE_SECURE = settings.CSRF_COOKIE_SECURE = True
    return f"ssl:privateKey={quoteStringArgument(str(certificates.ensure_certificate(settings.ALLOWED_HOSTS)))}"


def _serve(endpoint: str, workers: int, greeting: str) -> None:
    from daphne.server import Server
    from twisted.internet import reactor

    from lipweb.asgi import application

    reactor.callWhenRunning(print, greeting, flush=True)  # type: ignore[attr-defined]
    server = Server(
        application,
        endpoints=[endpoint],
        request_buffer_size=BODY_BLOCK_BYTES,
        websocket_max_message_size=settings.WEBSOCKET_MAX_MESSAGE_BYTES,
        websocket_max_frame_size=settings.WEBSOCKET_MAX_MESSAGE_BYTES,
        **(PROXY_HEADERS if settings.BEHIND_PROXY else {}),
    )
    # A shell starts background jobs with SIGINT ignored, and Twisted would leave it so.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with Workers(workers):
        server.run()
    if server.abort_start:
        raise CommandError("Could not listen on the port.")


def _urls(hosts: list[str], port: int, https: bool) -> list[str]:
    if settings.BEHIND_PROXY and settings.PUBLIC_HOSTS:
        return [f"https://{settings.PUBLIC_HOSTS[0]}"]
    return [f"{'https' if https else 'http'}://{host}:{port}" for host in hosts]


def _greeting(urls: list[str], https: bool) -> str:
    lines = [f"lipweb is running at {urls[0]}/ (Ctrl-C stops it)", *(f"  and at {url}/" for url in urls[1:])]
    lines.append(f"Data folder: {settings.DATA_DIR}")
    if https:
        lines += [
            "",
            "The certificate is lipweb's own, so each browser warns at first: choose Advanced, then continue.",
            f"To end the warnings, and on an iPhone or iPad, install {urls[0]}{reverse('hosting:certificate')}",
        ]
    if path := setup_path():
        lines += ["", "Open this link to create the admin account. It works once:", f"  {urls[0]}{path}", ""]
    return "\n".join(lines)


def _check_port(address: str, port: int) -> None:
    if not 0 < port < 2**16:
        raise CommandError("The port must be between 1 and 65535.")
    try:
        socket.create_server((address, port)).close()
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL:
            raise CommandError(f"{address} is not an address of this machine.") from None
        cause = "is in use, perhaps by another lipweb" if error.errno == errno.EADDRINUSE else "is not allowed"
        raise CommandError(f"Port {port} {cause}. Choose another with --port.") from None
