"""`lipweb backup`"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils import timezone

from analysis.errors import InputError
from lipweb.hosting.backups import back_up


class Command(BaseCommand):
    help = "Write the database and all files to one zip file. The site can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("target", type=Path, metavar="PATH", help="a new file, or a folder to make a dated one in")

    def handle(self, *args: Any, target: Path, **options: Any) -> None:
        if target.is_dir():
            target /= f"lipweb-{timezone.now():%Y-%m-%d-%H%M%S}.zip"
        try:
            files = back_up(target)
        except InputError as error:
            raise CommandError(error) from None
        except OSError as error:
            raise CommandError(f"Could not write {target}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {target}: the database and {files} files. It holds health data, unencrypted.")
