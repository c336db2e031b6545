"""Starts each kind of job as its page would, and works until it is done. Runs inside `lipweb shell`."""

from collections.abc import Callable
from functools import partial

from analysis.evaluating.designs import Design
from lipweb.classifiers import labelling, training
from lipweb.classifiers.jobs import LABEL
from lipweb.corpora.following import work_until_done
from lipweb.corpora.jobs import ALIGN, CHECK, CORRECT, start_job
from lipweb.corpora.models import Corpus, Track
from lipweb.exports.formats import FORMATS, OVERLAY
from lipweb.exports.jobs import EXPORT
from lipweb.lipreading.jobs import FIND_ITEMS
from lipweb.lipreading.models import Release
from lipweb.truth.importing import TABLE
from lipweb.truth.jobs import EVALUATE, IMPORT, SAMPLE


def correct(corpus: Corpus) -> None:
    Track.objects.filter(recording__corpus=corpus).delete()
    start_job(CORRECT, corpus, method="default")


def sample(corpus: Corpus) -> None:
    start_job(SAMPLE, corpus, method="default", speaker="", count=corpus.recordings.count(), for_fitting=False)


def import_truth(corpus: Corpus) -> None:
    start_job(IMPORT, corpus, source=TABLE + corpus.truth_tables[0], mask_value=None, for_fitting=False)


def align(corpus: Corpus) -> None:
    corpus.recordings.update(aligned_digest="")
    start_job(ALIGN, corpus)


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
    "truth": import_truth,
    "evaluate": partial(start_job, EVALUATE, methods=["mediapipe", "default"]),
    "train": partial(training.start, design=Design(curve=True)),
    "label": label,
    "teach": teach,
    "export": export,
    "align": align,
}


def run(name: str, workers: int) -> None:
    STARTERS[name](corpus := Corpus.objects.latest("pk"))
    work_until_done(corpus, workers)
