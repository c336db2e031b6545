"""Every corpus page with 5,000 recordings and one of an hour, against the limits of 1 s and 2 MB.

    python -m benchmarks.corpus_pages

The data are synthetic. One clip is really measured; the 5,000 are copies of its rows with scattered vowels, and the
hour repeats its packets, labels and frames. Times are of each address's first request to a running server. Sizes leave
out the site's static files, which the browser keeps.
"""

import json
import os
import random
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

RECORDINGS, SPEAKERS, MARKS = 5000, 50, 4800  # as many marks as the paper had
HOUR_S, RATE_HZ, CLIP_S = 3600, 50, 3
LIMIT_S, LIMIT_BYTES = 1.0, 2_000_000


def write_corpus(folder: Path) -> None:
    from analysis.synthetic import OPEN, REST, ROUND, SPREAD, Segment, View, write_recording

    vowels = [("AA1", OPEN), ("UW1", ROUND), ("IY1", SPREAD)] * 4
    script = [part for label, shape in vowels for part in (Segment("B", REST, 0.1), Segment(label, shape, 0.15))]
    (folder / "s0").mkdir(parents=True)
    write_recording(folder / "s0/clip.mp4", script, view=View(720, 576), rate=RATE_HZ)


def repeat_video(source: Path, target: Path, times: int) -> None:
    import av

    with av.open(str(source)) as clip, av.open(str(target), "w") as hour:
        stream = hour.add_stream_from_template(clip.streams.video[0])
        ticks = round(CLIP_S / (clip.streams.video[0].time_base or 1))
        for turn in range(times):
            clip.seek(0)
            for packet in clip.demux(video=0):
                if packet.dts is not None and packet.pts is not None:
                    packet.pts, packet.dts, packet.stream = packet.pts + turn * ticks, packet.dts + turn * ticks, stream
                    hour.mux(packet)


def add_hour(clip: Any, scratch: Path) -> Any:
    import numpy as np

    from analysis.formats.annotations import Interval, Tier, format_textgrid
    from lipweb.corpora import labelling, tracks, uploads

    corpus, track, times = clip.corpus, clip.tracks.get(), HOUR_S // CLIP_S
    phones = labelling.labels_of(clip).tiers[0].intervals
    shifts_s = range(0, HOUR_S, CLIP_S)
    tier = Tier(
        "phones", [Interval(start + shift, end + shift, text) for shift in shifts_s for start, end, text in phones]
    )
    (scratch / "hour.TextGrid").write_text(format_textgrid([tier]))
    repeat_video(clip.location, scratch / "hour.mp4", times)
    for name in ("hour.mp4", "hour.TextGrid"):
        uploads.copy_in(corpus, f"s0/{name}", scratch / name)
    from lipweb.corpora.jobs import CHECK, start_job

    work_through(start_job(CHECK, corpus))
    hour = corpus.recordings.get(path="s0/hour.mp4")
    frames = np.tile(tracks.load_track(track), times)
    frames["frame"] = np.arange(len(frames))
    frames["time_s"] = frames["frame"] / RATE_HZ
    track.pk, track.recording = None, hour
    tracks.save_track(track, frames, tracks.write_draft(frames, scratch))
    return hour


def work_through(job: Any) -> None:
    """Run this job here, and none of those that it queues."""
    from lipweb.jobs import running
    from lipweb.jobs.models import Job

    while Job.objects.get(pk=job.pk).is_unfinished:
        running.work_on(job.pk)
    Job.objects.filter(pk__gt=job.pk).delete()


def add_copies(clip: Any) -> None:
    from dataclasses import asdict

    from lipweb.corpora.models import Recording, StoredFile, Track

    chance, corpus, track = random.Random(0), clip.corpus, clip.tracks.get()
    speakers = [corpus.speakers.create(name=f"s{number}") for number in range(1, SPEAKERS + 1)]
    paths = [f"{speakers[number % SPEAKERS]}/{number}.mp4" for number in range(RECORDINGS)]
    StoredFile.objects.bulk_create(StoredFile(corpus=corpus, path=path, sha256=clip.sha256, size=1) for path in paths)
    copies = Recording.objects.bulk_create(
        copy(
            clip,
            path=path,
            speaker_id=speakers[number % SPEAKERS].pk,
            source_fields=asdict(replace(clip.source, path=path)),
        )
        for number, path in enumerate(paths)
    )

    def scattered() -> list[list[Any]]:
        return [[*row[:3], *(round(chance.gauss(mm, 2), 4) for mm in row[3:])] for row in track.token_values]

    Track.objects.bulk_create(copy(track, recording_id=item.pk, token_values=scattered()) for item in copies)


def copy(row: Any, **changes: Any) -> Any:
    fields = {field.attname: getattr(row, field.attname) for field in row._meta.fields if not field.primary_key}
    return type(row)(**{**fields, **changes})


def add_evaluation(hour: Any) -> tuple[int, int]:
    from analysis.evaluating.truth import Truth
    from lipweb.truth.marks import Sighting, add_marks
    from lipweb.truth.models import Evaluation

    chance, methods = random.Random(0), ["mediapipe", "default", "liu", "ellipse"]
    add_marks(hour, (Sighting(n * 30, n * 30 / RATE_HZ, Truth(None, 60, 20)) for n in range(MARKS)), origin="table")

    def readings(a_px: float) -> list[list[Any]]:
        return [[round(chance.gauss(a_px, 4), 3), round(chance.gauss(20, 2), 3), 0, None] for _ in methods]

    table = [
        [hour.pk, hour.path, n / 2, f"s{n % SPEAKERS}", "round", a_px, 20, 0.5, 178, readings(a_px)]
        for n, a_px in enumerate(chance.choices(range(30, 100), k=MARKS))
    ]
    counts = {"frames": MARKS, "left_for_fitting": 0, "left_unplaced": 0}
    return hour.marks.last().pk, Evaluation.objects.create(
        corpus=hour.corpus, methods=methods, table=table, **counts
    ).pk


def fill() -> None:
    """Runs inside the installation, and prints the addresses to time."""
    from lipweb.corpora.models import Recording

    clip = Recording.objects.get()
    with tempfile.TemporaryDirectory(dir=os.environ["LIPWEB_DATA_DIR"]) as scratch:
        hour = add_hour(clip, Path(scratch))
    add_copies(clip)
    mark, evaluation = add_evaluation(hour)
    tabs = [
        "dashboard/",
        "dashboard/?by=viseme",
        "recordings/",
        "files/",
        "labels/",
        "truth/",
        "evaluations/",
        "exports/",
    ]
    parts = ["", "part/?part=600", "labels/?part=600", "picture/?part=600", "luminance/?t=3001"]
    pages = [*tabs, f"truth/{mark}/", f"truth/{mark}/picture/", f"evaluations/{evaluation}/"]
    pages += [f"recordings/{hour.pk}/{part}" for part in parts]
    print(json.dumps([f"/corpora/{clip.corpus_id}/{page}" for page in pages]))


def main() -> int:
    from tests.server import Site

    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        write_corpus(Path(folder, "lab"))
        site.run("import", Path(folder, "lab"), "--language", "en")
        site.add_users(admin="admin")
        addresses = json.loads(
            site.python(f"import runpy; runpy.run_path({str(Path(__file__).resolve())!r})['fill']()")
        )
        cookie = site.session_cookie("admin")
        site.start()
        site.get("/corpora/", Cookie=cookie)
        server, worst = site.processes()[0], [0.0, 0.0]
        print(f"{'address':52} seconds  CPU s      MB")
        for address in addresses:
            started_s, cpu_s = time.perf_counter(), sum(server.cpu_times()[:2])
            response = site.get(address, Cookie=cookie)
            took_s, cpu_s = time.perf_counter() - started_s, sum(server.cpu_times()[:2]) - cpu_s
            assert response.status == 200, (address, response.status, site.log)
            print(f"{address:52} {took_s:7.2f} {cpu_s:6.2f} {len(response.body) / 1e6:7.3f}")
            worst = [max(worst[0], took_s / LIMIT_S), max(worst[1], len(response.body) / LIMIT_BYTES)]
    print(f"Worst, as a share of its limit: time {worst[0]:.2f}, size {worst[1]:.2f}")
    return int(max(worst) > 1)


if __name__ == "__main__":
    sys.exit(main())
