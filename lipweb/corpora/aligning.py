"""The alignment job: phones for English recordings that have only words."""

from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from analysis.formats.annotations import format_textgrid
from lipweb.corpora import labelling, report
from lipweb.corpora.models import Corpus, Recording
from lipweb.corpora.subjects import corpus_of, recording_of, recording_parts
from lipweb.jobs.kinds import Part
from lipweb.jobs.models import Job
from lipweb.jobs.work import Work

MAX_NAMED = 5


def unaligned(corpus: Corpus) -> QuerySet[Recording]:
    """Leaves out those whose present words have failed, which the report lists and a retry takes up."""
    failed = corpus.problems.filter(step=report.Step.ALIGN).values("path")
    wanted = corpus.recordings.measurable().exclude(words_digest="").exclude(path__in=failed)
    return wanted.exclude(aligned_digest=F("words_digest"))


def plan(job: Job) -> list[Part]:
    return recording_parts(unaligned(corpus_of(job)))


def run(work: Work) -> None:
    from analysis.corpus.alignment import align

    recording = recording_of(work)
    source = recording.source
    words = labelling.reader_for(recording.corpus).read(source).words
    if not words:  # the label settings have changed since this was planned
        return
    tiers, skipped = align(recording.corpus.locate(source.audio or source.path), words)
    with work.saving():
        textgrid = format_textgrid(tiers, duration_s=recording.duration_s or 0)
        Recording.objects.filter(pk=recording.pk).update(aligned=textgrid, aligned_digest=recording.words_digest)
        message = _("No phones were found for: %(words)s. Check the spelling, or add phone labels.")
        report.note(
            recording, report.Step.ALIGN, message % {"words": ", ".join(skipped[:MAX_NAMED])} if skipped else ""
        )
