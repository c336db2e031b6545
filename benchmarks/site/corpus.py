"""Fills an installation with a large synthetic corpus. Runs inside `lipweb shell`.

One clip is really measured. The others are copies of its rows with scattered vowels, and the long recording repeats its
packets, labels and frames.
"""

import random
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import av
import numpy as np
from django.conf import settings
from django.core.management import call_command

from analysis.evaluating.truth import Truth
from analysis.formats.annotations import Interval, Tier, format_textgrid
from analysis.synthetic import OPEN, REST, ROUND, SPREAD, Segment, View, write_recording
from lipweb.corpora import labelling, tracks, uploads
from lipweb.corpora.jobs import CHECK, start_job
from lipweb.corpora.models import Recording, StoredFile, Track
from lipweb.jobs import running
from lipweb.jobs.models import Job
from lipweb.truth.marks import Sighting, add_marks
from lipweb.truth.models import Evaluation

RECORDINGS_PER_SPEAKER = 100
RATE_HZ, CLIP_S = 50, 3


def fill(recordings: int, marks: int, long_s: int) -> str:
    """Returns the long recording's address."""
    with TemporaryDirectory(dir=settings.DATA_DIR) as scratch:
        write_corpus(folder := Path(scratch, "synthetic"))
        call_command("import", folder, "--language", "en")
        clip = Recording.objects.get(corpus__name=folder.name)
        long = add_long(clip, long_s, Path(scratch))
    add_copies(clip, recordings)
    add_evaluation(long, marks)
    return f"{clip.corpus.get_absolute_url()}recordings/{long.pk}/"


def write_corpus(folder: Path) -> None:
    vowels = [("AA1", OPEN), ("UW1", ROUND), ("IY1", SPREAD)] * 4
    script = [part for label, shape in vowels for part in (Segment("B", REST, 0.1), Segment(label, shape, 0.15))]
    (folder / "s0").mkdir(parents=True)
    write_recording(folder / "s0/clip.mp4", script, view=View(720, 576), rate=RATE_HZ)


def repeat_video(source: Path, target: Path, times: int) -> None:
    with av.open(str(source)) as clip, av.open(str(target), "w") as long:
        stream = long.add_stream_from_template(clip.streams.video[0])
        ticks = round(CLIP_S / (clip.streams.video[0].time_base or 1))
        for turn in range(times):
            clip.seek(0)
            for packet in clip.demux(video=0):
                if packet.dts is not None and packet.pts is not None:
                    packet.pts, packet.dts, packet.stream = packet.pts + turn * ticks, packet.dts + turn * ticks, stream
                    long.mux(packet)


def add_long(clip: Any, long_s: int, scratch: Path) -> Any:
    corpus, track, times = clip.corpus, clip.tracks.get(), long_s // CLIP_S
    phones = labelling.labels_of(clip).tiers[0].intervals
    shifts_s = range(0, long_s, CLIP_S)
    tier = Tier(
        "phones", [Interval(start + shift, end + shift, text) for shift in shifts_s for start, end, text in phones]
    )
    (scratch / "long.TextGrid").write_text(format_textgrid([tier]))
    repeat_video(clip.location, scratch / "long.mp4", times)
    for name in ("long.mp4", "long.TextGrid"):
        uploads.copy_in(corpus, f"s0/{name}", scratch / name)

    work_through(start_job(CHECK, corpus))
    long = corpus.recordings.get(path="s0/long.mp4")
    frames = np.tile(tracks.load_track(track), times)
    frames["frame"] = np.arange(len(frames))
    frames["time_s"] = frames["frame"] / RATE_HZ
    track.pk, track.recording = None, long
    tracks.save_track(track, frames, tracks.write_draft(frames, scratch))
    return long


def work_through(job: Any) -> None:
    """Run this job here, and none of those that it queues."""

    while Job.objects.get(pk=job.pk).is_unfinished:
        running.work_on(job.pk)
    Job.objects.filter(pk__gt=job.pk).delete()


def add_copies(clip: Any, count: int) -> None:
    chance, corpus, track = random.Random(0), clip.corpus, clip.tracks.get()
    speakers = [corpus.speakers.create(name=f"s{number}") for number in range(1, count // RECORDINGS_PER_SPEAKER + 2)]
    paths = [f"{speakers[number % len(speakers)]}/{number}.mp4" for number in range(count)]
    StoredFile.objects.bulk_create(StoredFile(corpus=corpus, path=path, sha256=clip.sha256, size=1) for path in paths)
    copies = Recording.objects.bulk_create(
        copy(
            clip,
            path=path,
            speaker_id=speakers[number % len(speakers)].pk,
            source_fields=asdict(replace(clip.source, path=path)),
        )
        for number, path in enumerate(paths)
    )

    def scattered() -> list[list[Any]]:
        return [[*row[:3], *(round(chance.gauss(mm, 2), 4) for mm in row[3:])] for row in track.token_values]

    for made in Track.objects.bulk_create(copy(track, recording_id=one.pk, token_values=scattered()) for one in copies):
        made.location.hardlink_to(track.location)


def copy(row: Any, **changes: Any) -> Any:
    fields = {field.attname: getattr(row, field.attname) for field in row._meta.fields if not field.primary_key}
    return type(row)(**{**fields, **changes})


def add_evaluation(long: Any, marks: int) -> None:
    chance, methods = random.Random(0), ["mediapipe", "default", "liu", "ellipse"]
    add_marks(long, (Sighting(n * 30, n * 30 / RATE_HZ, Truth(None, 60, 20)) for n in range(marks)), origin="table")

    def readings(a_px: float) -> list[list[Any]]:
        return [[round(chance.gauss(a_px, 4), 3), round(chance.gauss(20, 2), 3), 0, None] for _ in methods]

    table = [
        [long.pk, long.path, n / 2, f"s{n // RECORDINGS_PER_SPEAKER}", "round", a_px, 20, 0.5, 178, readings(a_px)]
        for n, a_px in enumerate(chance.choices(range(30, 100), k=marks))
    ]
    counts = {"frames": marks, "left_for_fitting": 0, "left_unplaced": 0}
    Evaluation.objects.create(corpus=long.corpus, methods=methods, table=table, **counts)
