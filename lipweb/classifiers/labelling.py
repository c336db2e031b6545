"""The job that labels a corpus's recordings with a run's model. Each piece's result is a TextGrid."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

from django.db.models import QuerySet

from lipweb.classifiers import observations, training
from lipweb.classifiers.models import Run
from lipweb.corpora.models import Corpus, Recording
from lipweb.corpora.subjects import corpus_of, recording_of, recording_parts
from lipweb.jobs.kinds import Part
from lipweb.jobs.models import Job, State
from lipweb.jobs.work import Work

KIND = "label_recordings"
UNLABELLED, KEEP_TIMES, FIND = "unlabelled", "keep_times", "find"  # which recordings, and where their times come from


def jobs_of(run: Run) -> QuerySet[Job]:
    return Job.objects.filter(kind_name=KIND, params__run=run.pk, created_at__gte=run.created_at)


def chosen(corpus: Corpus, mode: str) -> QuerySet[Recording]:
    recordings = training.readable(corpus)
    return recordings.filter(token_count=0) if mode == UNLABELLED else recordings


def plan(job: Job) -> list[Part]:
    return recording_parts(chosen(corpus_of(job), job.params["mode"]))


def run(work: Work) -> None:
    from analysis.classifying.models import shared_model

    recording, model = recording_of(work), shared_model(training.run_of(work.job).model_location)
    known = recording.tokens if work.params["mode"] == KEEP_TIMES else []
    seen = observations.stored(recording, model.method) if known else None
    text = model.label(lambda tokens: seen or observations.observed(recording, tokens, model.method, work), known)
    work.result = [recording.path, text]


def archive(job: Job) -> bytes:
    """The TextGrids, under their recordings' paths."""
    from analysis.classifying.models import textgrid_names

    made: dict[str, str] = dict(piece.result for piece in job.pieces.filter(state=State.DONE) if piece.result)
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED) as zipped:
        for name, text in zip(textgrid_names(made), made.values(), strict=True):
            zipped.writestr(name, text)
    return buffer.getvalue()
