"""The jobs on a corpus. A check follows every change, and queues alignment and correction where they are due."""

from functools import partial
from typing import Any

from django.db import transaction
from django.dispatch import Signal
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lipweb.accounts.models import User
from lipweb.corpora import aligning, correcting, demo, fitting, labelling, opening, pairing, report, storing
from lipweb.corpora.models import Corpus
from lipweb.corpora.subjects import corpus_id_of, corpus_of
from lipweb.jobs import control
from lipweb.jobs.kinds import JobKind, Stage
from lipweb.jobs.models import Job, State
from lipweb.jobs.work import Work

# Sent with `corpus` and `user` in a check's last transaction. Jobs that a receiver starts run after the correction.
checked = Signal()


def start_job(kind: JobKind, corpus: Corpus, user: User | None = None, **params: Any) -> Job:
    """Queue any app's kind of job on a corpus. Its stages get the corpus from `subjects.corpus_of`."""
    return control.start(kind, scope=corpus.scope, subject=corpus.name, user=user, **params)


@transaction.atomic
def load_demo(user: User | None = None) -> Corpus:
    """There is one demo corpus. Asking again gives the same one."""
    if corpus := Corpus.objects.filter(is_synthetic=True).first():
        return corpus
    corpus = Corpus.objects.create(name=demo.NAME, language=demo.LANGUAGE, is_synthetic=True)
    start_job(DEMO, corpus, user)
    return corpus


def _read_labels(work: Work) -> None:
    labelling.refresh_all(corpus_of(work.job), work)


def _end_check(work: Work) -> None:
    _read_labels(work)
    corpus, user = corpus_of(work.job), work.job.started_by
    opening_stage = [stage.run for stage in work.job.kind.stages].index(opening.run)
    with work.saving():
        if aligning.unaligned(corpus).exists():
            start_job(ALIGN, corpus, user)
        if work.job.pieces.filter(stage=opening_stage, state=State.DONE).exists():
            start_job(CORRECT, corpus, user, method=corpus.method)
        checked.send(Corpus, corpus=corpus, user=user)


def _page(url_name: str, job: Job) -> str:
    return reverse(url_name, args=[corpus_id_of(job)])


CHECK = JobKind(
    "check",
    _("Check files"),
    (
        Stage(_("Storing files"), storing.run, storing.plan),
        Stage(_("Pairing recordings with labels"), pairing.run),
        Stage(_("Opening recordings"), opening.run, opening.plan, opening.on_failure),
        Stage(_("Reading labels"), _end_check),
    ),
    url=partial(_page, "corpora:files"),
)
ALIGN = JobKind(
    "align",
    _("Align words to phones"),
    (
        Stage(_("Aligning"), aligning.run, aligning.plan, partial(report.note_failure, report.Step.ALIGN)),
        Stage(_("Reading labels"), _read_labels),
    ),
    url=partial(_page, "corpora:labels"),
)
CORRECT = JobKind(
    "correct",
    _("Correct lip tracks"),
    (
        Stage(_("Fitting to each speaker"), fitting.run, fitting.plan),
        Stage(_("Measuring"), correcting.run, correcting.plan, partial(report.note_failure, report.Step.MEASURE)),
    ),
    url=partial(_page, "corpora:corpus"),
    named_by="method",
)
DEMO = JobKind(
    "demo",
    _("Load the demo"),
    (Stage(_("Drawing synthetic speakers"), demo.run, demo.plan), *CHECK.stages),
    url=CORRECT.url,
)
JOB_KINDS = (CHECK, ALIGN, CORRECT, DEMO)
