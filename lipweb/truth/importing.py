"""The job that takes ground truth from a corpus's own files: a table, its masks, or its .pts files."""

from collections import defaultdict
from functools import cache

import numpy as np
from django.utils.translation import gettext as _

from analysis.arrays import Floats
from analysis.corpus.paths import MediaIndex
from analysis.errors import InputError
from analysis.evaluating.truth import INNER_POINTS, Truth, TruthRow, checked_outline, mask_outline, read_truth_table
from analysis.formats.landmarks import LIPS, read_pts, read_pts_files
from lipweb.corpora.models import Corpus, Recording
from lipweb.corpora.subjects import corpus_of, recording_of, recording_parts
from lipweb.dashboards.parts import frame_times
from lipweb.jobs.kinds import Part
from lipweb.jobs.models import Job
from lipweb.jobs.work import Work
from lipweb.truth.marks import Sighting, add_marks
from lipweb.truth.models import Mark

MASKS, POINTS, TABLE = "masks", "points", "table:"  # a table's path follows the colon
MAX_LISTED_FAULTS = 20
LATEST_S = 0.1  # a time further than this from any frame is in another unit, or of another recording


def sources(corpus: Corpus) -> list[tuple[str, str]]:
    """What there is to import, as choices for a form."""
    found = [(TABLE + path, path) for path in corpus.truth_tables]
    if count := len(_having(corpus, MASKS)):
        found.append((MASKS, _("Masks (%(count)s)") % {"count": count}))
    if count := len(_having(corpus, POINTS)):
        found.append((POINTS, _(".pts files (recordings: %(count)s)") % {"count": count}))
    return found


def _having(corpus: Corpus, source: str) -> list[int]:
    recordings = corpus.recordings.measurable()
    if source == MASKS:
        return list(recordings.filter(kind="still", source_fields__mask__iendswith=".png").values_list("pk", flat=True))
    return list(recordings.filter(source_fields__landmarks__0__iendswith=".pts").values_list("pk", flat=True))


def plan(job: Job) -> list[Part]:
    corpus, source = corpus_of(job), job.params["source"]
    if source.startswith(TABLE):
        return [Part()]
    ids = set(_having(corpus, source))
    return recording_parts(item for item in corpus.recordings.only("corpus", "path", "duration_s") if item.pk in ids)


def run(work: Work) -> None:
    source, faults = work.params["source"], list[str]()
    if source.startswith(TABLE):
        origin, found = Mark.Origin.TABLE, _from_table(corpus_of(work.job), source.removeprefix(TABLE), faults)
    elif source == MASKS:
        origin, found = Mark.Origin.MASK, {(item := recording_of(work)): _from_mask(item, work.params["mask_value"])}
    else:
        origin, found = Mark.Origin.POINTS, {(item := recording_of(work)): _from_points(item)}
    if not found:
        raise InputError(faults[0] if faults else _("The table has no rows."))
    if work.params["for_fitting"] and any(seen.truth.b > 0 for truths in found.values() for seen in truths):
        raise InputError(_("Fitting needs outlines, and this table gives only sizes. Import it for evaluation."))
    with work.saving():
        for recording, truths in found.items():
            add_marks(recording, truths, origin=origin, for_fitting=work.params["for_fitting"])
        work.result = {"faults": faults[:MAX_LISTED_FAULTS], "count": len(faults)} if faults else None


def _from_mask(recording: Recording, value: int | None) -> list[Sighting]:
    data = recording.corpus.locate(recording.source.mask).read_bytes()
    return [Sighting(0, 0.0, Truth(mask_outline(data, recording.width or 1, recording.height or 1, value=value)))]


def _from_points(recording: Recording) -> list[Sighting]:
    """The points are in stored pixels and frames. A frame's are taken as its first field's."""
    files = [(path, recording.corpus.locate(path).read_bytes()) for path in recording.source.landmarks]
    files = [(path, data) for path, data in files if path.casefold().endswith(".pts")]
    lips = {0: read_pts(files[0][1])[LIPS.start :]} if recording.kind == "still" else read_pts_files(files)
    times_s = _measured_times(recording)
    with recording.open_media() as media:
        outlines = {
            frame * (1 + media.interlaced): media.geometry.to_upright(lips[frame][-INNER_POINTS:]) for frame in lips
        }
    if max(outlines, default=0) >= len(times_s):
        raise InputError(_("It has more .pts files than frames. Check that they are its own."))
    return [Sighting(frame, times_s[frame], _checked(Truth(points), recording)) for frame, points in outlines.items()]


def _from_table(corpus: Corpus, path: str, faults: list[str]) -> dict[Recording, list[Sighting]]:
    """Rows that cannot be used go to `faults`, and do not hold up the others."""
    recordings = {
        item.path: item for item in corpus.recordings.measurable().select_related("speaker").defer("token_rows")
    }
    index = MediaIndex({name: item.speaker.name for name, item in recordings.items()})
    times_of = cache(_measured_times)
    found = defaultdict(list)
    for row in read_truth_table(corpus.locate(path).read_bytes()):
        if isinstance(row, InputError):
            faults.append(str(row))
            continue
        try:
            groups = index.find_written(row.file, beside=path)
            if len(groups) != 1:
                raise InputError(_("%(name)r matches no single recording.") % {"name": row.file[:100]})
            recording = recordings[groups[0][0]]
            frame = _frame_of(row, times_s := times_of(recording))
            sighting = Sighting(frame, times_s[frame], _checked(row.truth, recording))
            found[recording].append(sighting)
        except InputError as error:
            faults.append(f"{row.where}: {error}")
    return found


def _measured_times(recording: Recording) -> Floats:
    if recording.kind == "still":
        return np.zeros(1)
    if (track := recording.tracks.filter(frames__gt=0).defer("token_values").first()) is None:
        raise InputError(_("%(name)s is not measured yet. Run the correction first.") % {"name": recording})
    return frame_times(recording, track)


def _frame_of(row: TruthRow, times_s: Floats) -> int:
    """A time is preferred, since tools count frames in different ways."""
    if len(times_s) == 1:
        return 0
    if row.time_s is not None:
        if (gaps_s := np.abs(times_s - row.time_s)).min() <= LATEST_S:
            return int(gaps_s.argmin())
    elif row.frame is None:
        raise InputError(_("A video's row needs a frame or a time_s."))
    elif row.frame < len(times_s):
        return row.frame
    message = _("The video has no such frame: it ends with frame %(frame)s, at %(time).2f s.")
    raise InputError(message % {"frame": len(times_s) - 1, "time": times_s[-1]})


def _checked(truth: Truth, recording: Recording) -> Truth:
    if truth.outline is None or not len(truth.outline):
        return truth
    return Truth(checked_outline(truth.outline, recording.width or 0, recording.height or 0))
