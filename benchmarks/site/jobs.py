"""Starts each kind of job as its page would, and works until it is done. Runs inside `lipweb shell`."""

from collections.abc import Callable
from functools import partial

from analysis.evaluating.designs import Design
from analysis.evaluating.truth import Truth
from lipweb.classifiers import labelling, training
from lipweb.classifiers.jobs import LABEL
from lipweb.corpora.following import work_until_done
from lipweb.corpora.jobs import CHECK, CORRECT, start_job
from lipweb.corpora.models import Corpus, Track
from lipweb.exports.formats import FORMATS, OVERLAY
from lipweb.exports.jobs import EXPORT
from lipweb.lipreading.jobs import FIND_ITEMS
from lipweb.lipreading.models import Release
from lipweb.truth.jobs import EVALUATE, SAMPLE
from lipweb.truth.marks import Sighting, add_marks, marks_of


def correct(corpus: Corpus) -> None:
    Track.objects.filter(recording__corpus=corpus).delete()
    start_job(CORRECT, corpus, method="default")


def sample(corpus: Corpus) -> None:
    start_job(SAMPLE, corpus, method="default", speaker="", count=corpus.recordings.count(), for_fitting=False)


def evaluate(corpus: Corpus) -> None:
    """The sampled frames get made-up marks."""
    for mark in marks_of(corpus):
        add_marks(mark.recording, [Sighting(mark.frame, mark.time_s, Truth(None, 30, 8))], origin="table")
    start_job(EVALUATE, corpus, methods=["mediapipe", "default"])


def label(corpus: Corpus) -> None:
    start_job(LABEL, corpus, run=corpus.classifier_runs.get().pk, mode=labelling.KEEP_TIMES)


def teach(corpus: Corpus) -> None:
    Release.objects.create(corpus=corpus)
    start_job(FIND_ITEMS, corpus)


def export(corpus: Corpus) -> None:
    for name in FORMATS:
        recording = corpus.recordings.earliest("pk").pk if name == OVERLAY else None
        start_job(EXPORT, corpus, format=name, method="default", speaker="", recording=recording, decimal_comma=False)


STARTERS: dict[str, Callable[[Corpus], object]] = {
    "check": partial(start_job, CHECK),
    "correct": correct,
    "sample": sample,
    "evaluate": evaluate,
    "train": partial(training.start, design=Design(curve=True)),
    "label": label,
    "teach": teach,
    "export": export,
}


def run(name: str, workers: int) -> None:
    STARTERS[name](corpus := Corpus.objects.get())
    work_until_done(corpus, workers)
