"""The check's third stage: open each new video and still, one per piece, since a bad file may crash its decoder."""

from django.utils.translation import gettext as _

from analysis.errors import InputError
from lipweb.corpora import report
from lipweb.corpora.models import Recording
from lipweb.corpora.subjects import corpus_of, recording_of, recording_parts
from lipweb.jobs.kinds import Part
from lipweb.jobs.models import Job
from lipweb.jobs.work import Work


def plan(job: Job) -> list[Part]:
    return recording_parts(corpus_of(job).recordings.filter(width=None, is_unreadable=False).exclude(kind="cloud"))


def run(work: Work) -> None:
    recording = recording_of(work)
    try:
        with recording.open_media() as media:
            found = {name: getattr(media, name) for name in ("width", "height", "duration_s", "rate_hz")}
    except InputError as error:
        raise InputError(_("It cannot be opened: %(cause)s. Add a working copy.") % {"cause": error}) from None
    with work.saving():
        as_opened = {"field_order": recording.field_order, "pixel_aspect": recording.pixel_aspect}
        Recording.objects.filter(pk=recording.pk, **as_opened).update(is_unreadable=False, **found)
        report.note(recording, report.Step.OPEN, None)


def on_failure(recording_id: str, error: str) -> None:
    Recording.objects.filter(pk=recording_id).update(is_unreadable=True)
    report.note_failure(report.Step.OPEN, recording_id, error)
