"""The job that chooses frames to mark, speaker by speaker."""

from lipweb.corpora.models import Speaker
from lipweb.corpora.subjects import corpus_of
from lipweb.jobs.kinds import Part
from lipweb.jobs.models import Job
from lipweb.jobs.work import Work
from lipweb.truth.marks import choose_frames
from lipweb.truth.models import Mark


def plan(job: Job) -> list[Part]:
    speakers = corpus_of(job).speakers.order_by("name")
    if job.params["speaker"]:
        speakers = speakers.filter(name=job.params["speaker"])
    return [Part(speaker.pk, speaker.name) for speaker in speakers]


def run(work: Work) -> None:
    method, count, for_fitting = (work.params[name] for name in ("method", "count", "for_fitting"))
    marks = choose_frames(Speaker.objects.get(pk=work.key), method, count, for_fitting=for_fitting)
    with work.saving():
        Mark.objects.bulk_create(marks, ignore_conflicts=True)
