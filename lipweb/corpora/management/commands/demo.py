"""`lipweb demo`"""

from typing import Any

from django.core.management import BaseCommand, call_command

from lipweb.corpora import following, jobs
from lipweb.hosting.migrating import migrate
from lipweb.jobs.workers import default_count


class Command(BaseCommand):
    help = "Load a small synthetic corpus and a synthetic caseload, to try the site on."

    def handle(self, *args: Any, **options: Any) -> None:
        migrate()
        call_command("caseload")
        corpus = jobs.load_demo()
        following.work_until_done(corpus, default_count())
        following.print_report(corpus, self.stdout)
