"""The methods that a corpus can be measured with. "NAME+imported" starts from another tracker's landmarks."""

from typing import TYPE_CHECKING

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from analysis.errors import InputError
from analysis.measuring.registry import METHODS
from lipweb.corpora import tracks
from lipweb.corpora.models import Corpus, Recording

if TYPE_CHECKING:
    from analysis.pipeline import fitting

IMPORTED = "+imported"


def method_names(corpus: Corpus) -> list[str]:
    has_landmarks = _with_landmarks(corpus.recordings.all()).exists()
    return [*METHODS, *(name + IMPORTED for name in METHODS if has_landmarks)]


def base_name(method: str) -> str:
    return method.removesuffix(IMPORTED)


def title(method: str) -> str:
    text = METHODS[base_name(method)].title
    return _("%(method)s, from imported landmarks") % {"method": text} if method.endswith(IMPORTED) else text


def suited(recordings: QuerySet[Recording], method: str) -> QuerySet[Recording]:
    """Those that the method can measure, in order of path."""
    found = recordings.filter(width__isnull=False).defer("token_rows", "aligned").order_by("path")
    return _with_landmarks(found) if method.endswith(IMPORTED) else found


def landmarks_digest(recording: Recording, method: str) -> str | None:
    if not method.endswith(IMPORTED):
        return None
    files = recording.corpus.files.filter(path__in=recording.source.landmarks).order_by("path")
    return tracks.fingerprint(*files.values_list("sha256", flat=True))


def readable(recording: Recording, method: str, marks: "fitting.Marks | None" = None) -> "fitting.Recording":
    """The recording as the pipeline takes it."""
    from analysis.formats.landmarks import LIPS, read_openface, read_pts, read_pts_files
    from analysis.pipeline import fitting
    from analysis.pipeline.outside import OutsideTrack

    outside = None
    if method.endswith(IMPORTED):
        files = [(path, recording.corpus.locate(path).read_bytes()) for path in recording.source.landmarks]
        points = [(path, data) for path, data in files if path.lower().endswith(".pts")]
        if not files:
            raise InputError(_("It has no imported landmarks. Add an OpenFace CSV or .pts files of the same name."))
        if not points:
            outside = OutsideTrack(read_openface(files[0][1]))
        elif recording.kind == "still":
            outside = OutsideTrack({0: read_pts(points[0][1])[LIPS.start :]})
        else:
            outside = OutsideTrack(read_pts_files(points))
    return fitting.Recording(recording.location, **recording.reader_options, outside_lips=outside, marks=marks or {})


def _with_landmarks(recordings: QuerySet[Recording]) -> QuerySet[Recording]:
    return recordings.filter(source_fields__landmarks__0__isnull=False)
