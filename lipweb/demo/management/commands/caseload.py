"""`lipweb caseload`"""

from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, call_command

from lipweb.demo import caseload


class Command(BaseCommand):
    help = "Load a synthetic demo caseload with eight weeks of history, or remove it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--remove", action="store_true", help="Remove it, with its accounts.")

    def handle(self, *args: Any, remove: bool, **options: Any) -> None:
        call_command("migrate", verbosity=0, interactive=False)
        if remove:
            caseload.remove()
            self.stdout.write("The synthetic caseload is removed.")
        else:
            caseload.load()
            self.stdout.write("A synthetic caseload is loaded. An admin can enter it from the home page.")
