"""Runs a corpus's jobs from the command line, with a progress bar."""

import signal
import time
from typing import Any

from django.core.management import CommandError
from django.db.models import Q
from django.utils import timezone
from tqdm import tqdm

from lipweb.corpora.models import Corpus
from lipweb.jobs.models import UNFINISHED, Job, State
from lipweb.jobs.progress import progress_of
from lipweb.jobs.workers import Workers

POLL_S = 0.25
MAX_PRINTED = 50


def work_until_done(corpus: Corpus, workers: int) -> None:
    """Workers of a running site join in. Ctrl-C leaves the rest queued."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    jobs = Job.objects.filter(Q(finished_at=None) | Q(finished_at__gte=timezone.now()), scope=corpus.scope)
    bar_format = "{percentage:3.0f}% {bar:20} {desc}"
    try:
        with Workers(workers), tqdm(total=1, bar_format=bar_format, leave=False, disable=None) as bar:
            while job := jobs.filter(state__in=UNFINISHED).last():
                progress = progress_of(job)
                bar.n = progress.fraction
                bar.set_description_str(progress.summary)
                time.sleep(POLL_S)
    except KeyboardInterrupt:
        raise CommandError("Stopped. The rest is queued, and goes on when the site runs.", returncode=130) from None
    if failed := jobs.filter(state=State.FAILED).last():
        piece = failed.pieces.filter(state=State.FAILED).first()
        raise CommandError(f"{failed.kind.label} failed: {piece.error if piece else failed.error}")


def print_report(corpus: Corpus, out: Any) -> None:
    problems = corpus.problems.order_by("path", "pk")
    for problem in problems[:MAX_PRINTED]:
        out.write(str(problem))
    recordings = corpus.recordings.filter(is_unreadable=False)
    counts = {
        "recordings": recordings.count(),
        "speakers": corpus.speakers.count(),
        "vowel tokens": sum(recordings.values_list("token_count", flat=True)),
        "problems": problems.count(),
    }
    out.write(f"{corpus}: " + ", ".join(f"{name} {count}" for name, count in counts.items()))
    out.write(f"With the site running, it is at {corpus.get_absolute_url()}")
