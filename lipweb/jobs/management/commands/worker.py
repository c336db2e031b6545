"""`lipweb worker`"""

import signal
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.core.management import BaseCommand

from lipweb.jobs.workers import Workers, default_count


class Command(BaseCommand):
    help = "Run more job workers beside a running site, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--workers", type=int, default=default_count(), help="default here: %(default)s")

    def handle(self, *args: Any, workers: int, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt), Workers(workers):
            self.stdout.write(f"Workers running: {workers} (Ctrl-C stops them)")
            signal.pause()
