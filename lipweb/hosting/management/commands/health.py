"""`lipweb health`"""

import sys
from typing import Any

from django.core.management import BaseCommand

from lipweb.hosting.health import CHECKS, report


class Command(BaseCommand):
    help = "Check the database, the broker, the workers and the disk."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        is_well, text = report(CHECKS)
        self.stdout.write(text)
        if not is_well:
            sys.exit(1)
