"""`lipweb restore`"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from analysis.errors import InputError
from lipweb.data_dir import secret_key
from lipweb.hosting.backups import restore


class Command(BaseCommand):
    help = "Bring back the database and all files from a backup."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", type=Path, metavar="FILE", help="made by `lipweb backup`")
        parser.add_argument("--replace", action="store_true", help="lose what this installation holds now")

    def handle(self, *args: Any, source: Path, replace: bool, **options: Any) -> None:
        try:
            restore(source, replace=replace)
        except InputError as error:
            raise CommandError(error) from None
        except OSError as error:
            raise CommandError(f"Could not restore {source}: {error.strerror}.") from None
        self.stdout.write(f"Restored {source} into {settings.DATA_DIR}.")
        if secret_key(settings.DATA_DIR) != settings.SECRET_KEY:
            self.stdout.write("If the site is running, restart it now, so that it takes the backup's secret key.")
