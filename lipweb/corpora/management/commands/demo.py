"""`lipweb demo`"""

from typing import Any

from django.core.management import BaseCommand, call_command

from lipweb.corpora import following, jobs
from lipweb.jobs.workers import default_count


class Command(BaseCommand):
    help = "Load a small synthetic corpus, to try the dashboards on."

    def handle(self, *args: Any, **options: Any) -> None:
        call_command("migrate", verbosity=0, interactive=False)
        corpus = jobs.load_demo()
        following.work_until_done(corpus, default_count())
        following.print_report(corpus, self.stdout)
