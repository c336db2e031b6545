import re
from pathlib import PurePosixPath

from django.urls import reverse
from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _

from analysis.errors import InputError
from lipweb.corpora.subjects import corpus_id_of, corpus_of
from lipweb.exports.formats import FORMATS
from lipweb.exports.models import Export
from lipweb.exports.selection import Selection, tracks_for
from lipweb.jobs.kinds import JobKind, Stage
from lipweb.jobs.work import Work

MAX_NAME_LENGTH = 60  # of each part of a file's name


def _write(work: Work) -> None:
    corpus, params = corpus_of(work.job), work.params
    tracks = tracks_for(corpus, params["method"], params["speaker"], params["recording"])
    if (first := tracks.first()) is None:
        raise InputError(str(_("Nothing is measured with this method. Run the correction first.")))
    kind, draft = FORMATS[params["format"]], work.scratch / "export"
    import_string(kind.writer)(Selection(corpus, tracks, work.report, params["decimal_comma"]), draft)
    subject = PurePosixPath(first.recording.path).stem if params["recording"] else params["speaker"]
    marker = "synthetic" if corpus.is_synthetic and "synthetic" not in corpus.name.casefold() else ""
    parts = [_plain(part) for part in (corpus.name, marker, subject, params["method"])]
    with work.saving():
        name = "-".join([*filter(None, parts), kind.ending])
        export = Export.objects.create(corpus=corpus, name=name, size=draft.stat().st_size, recordings=tracks.count())
        export.location.parent.mkdir(exist_ok=True)
        draft.replace(export.location)


def _plain(text: str) -> str:
    return re.sub(r"\W+", "_", text).strip("_")[:MAX_NAME_LENGTH]


EXPORT = JobKind(
    "export",
    _("Export"),
    (Stage(_("Writing"), _write),),
    url=lambda job: reverse("exports:index", args=[corpus_id_of(job)]),
    named_by="format",
)
JOB_KINDS = (EXPORT,)
