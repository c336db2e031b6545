"""Finding the items of a corpus that is released for teaching."""

from collections.abc import Iterator

import numpy as np
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lipweb.corpora.correcting import ensure_track
from lipweb.corpora.labelling import labels_of
from lipweb.corpora.models import Recording, Track
from lipweb.corpora.subjects import corpus_id_of, corpus_of, recording_of, recording_parts
from lipweb.corpora.tracks import load_track
from lipweb.jobs.kinds import JobKind, Part, Stage
from lipweb.jobs.models import Job
from lipweb.jobs.work import Work
from lipweb.lipreading.models import Item, Release
from lipweb.lipreading.sources import METHOD, version_of

LEAST_FRAMES = 3
LEAST_MEASURED_SHARE = 0.9


def _plan(job: Job) -> list[Part]:
    return recording_parts(corpus_of(job).recordings.measurable().filter(kind="video"))


def _find(work: Work) -> None:
    recording = recording_of(work)
    track, version = ensure_track(recording, METHOD, work), version_of(recording)
    known = Item.objects.filter(recording=recording)
    if known.filter(version=version).exists():
        return
    items = list(_items(recording, track, version))
    with work.saving():
        known.delete()
        if Release.objects.filter(corpus=recording.corpus).exists():
            Item.objects.bulk_create(items)


def _items(recording: Recording, track: Track, version: str) -> Iterator[Item]:
    from analysis.formats.clips import SOUND_RATE_HZ
    from analysis.formats.sound import sound_blocks
    from analysis.lipreading.items import find_items
    from lipweb.dashboards.pictures import sound_file

    frames = load_track(track, ["time_s", "status"])
    times_s = np.ascontiguousarray(frames["time_s"])
    if len(times_s) < LEAST_FRAMES:
        return
    half_frame_s = float(np.median(np.diff(times_s))) / 2
    has_sound = any(block.any() for block in sound_blocks(sound_file(recording), SOUND_RATE_HZ))
    shared = {"release_id": recording.corpus_id, "recording": recording, "version": version, "has_sound": has_sound}
    for kind, label, look, *span_s in find_items(labels_of(recording), float(times_s[-1]) + 2 * half_frame_s):
        first, stop = np.searchsorted(times_s + half_frame_s, span_s).tolist()
        if stop - first >= LEAST_FRAMES and (frames["status"][first:stop] == "ok").mean() >= LEAST_MEASURED_SHARE:
            yield Item(kind=kind, label=label, look=look, first_frame=first, stop_frame=stop, **shared)


FIND_ITEMS = JobKind(
    "teaching",
    _("Find lipreading items"),
    (Stage(_("Finding items"), _find, _plan),),
    url=lambda job: reverse("lipreading:teaching", args=[corpus_id_of(job)]),
)
JOB_KINDS = (FIND_ITEMS,)
