"""What a corpus's job works on."""

from collections.abc import Iterable

from analysis.errors import InputError
from lipweb.corpora.models import Corpus, Recording
from lipweb.jobs.kinds import Part
from lipweb.jobs.models import Job
from lipweb.jobs.work import Work

STILL_COST_S = 0.5  # a still, or the start of a video, takes as long as this much video


def corpus_id_of(job: Job) -> int:
    return int(job.scope.removeprefix("corpus:"))


def corpus_of(job: Job) -> Corpus:
    return Corpus.objects.get(pk=corpus_id_of(job))


def recording_of(work: Work) -> Recording:
    """The recording of a part that `recording_parts` made."""
    recording = Recording.objects.select_related("corpus").filter(pk=work.key).first()
    if recording is None:
        raise InputError("It has been removed from the corpus.")
    return recording


def recording_parts(recordings: Iterable[Recording]) -> list[Part]:
    return [Part(item.pk, item.path, STILL_COST_S + (item.duration_s or 0)) for item in recordings]
