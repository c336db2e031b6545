"""`lipweb measure` and the library beside a plain MediaPipe loop."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import cv2
import psutil
from mediapipe.python.solutions.face_mesh import FaceMesh

from analysis.arrays import Image
from analysis.formats.media import open_media
from analysis.formats.pictures import ArrayPicture
from analysis.pipeline import Pipeline, warm_up
from analysis.synthetic import write_video
from benchmarks.common import DATA, ROOT, Row, grid_clips, python
from benchmarks.plain_mediapipe import a_and_b

LONG_FRAMES, ROUNDS = 750, 3
SHORT_ROUNDS = 11  # a process of a second or two varies more
PLAIN = "Plain MediaPipe"


def decoded(path: Path, frames: int | None = None) -> list[Image]:
    with open_media(path) as media:
        return [picture.rgb() for picture in islice(media, frames)]


def there_and_back(frames: list[Image], path: Path, count: int, scale: float = 1.0) -> Path:
    """A longer video with no cuts, made by playing the frames forward and backward."""
    scaled = [cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) for rgb in frames]
    write_video(path, islice(cycle(scaled + scaled[::-1]), count), rate=25)
    return path


def whole_process(name: str, paths: list[Path], rounds: int) -> Iterator[Row]:
    """Medians over rounds in which the sides take turns."""
    commands = (("manage.py", "measure", "--jobs", 1), ("manage.py", "measure"), ("benchmarks/plain_mediapipe.py",))
    alone, usual, plain = zip(*([python(*command, *paths) for command in commands] for _ in range(rounds)), strict=True)
    yield Row(f"{name}, whole process, CPU", median(c.cpu_s for c in alone), PLAIN, median(c.cpu_s for c in plain))
    yield Row(f"{name}, by the clock", median(c.wall_s for c in usual), PLAIN, median(c.wall_s for c in plain))


def per_frame(name: str, clips: list[list[Image]]) -> Row:
    """Each clip is played forward and backward, from a new start. The sides take turns, clip by clip."""
    warm_up()
    ours_s = plain_s = 0.0
    for clip in clips:
        frames = list(islice(cycle(clip + clip[::-1]), LONG_FRAMES))
        pipeline, started = Pipeline(), time.process_time()
        for index, rgb in enumerate(frames):
            pipeline.measure(ArrayPicture(rgb, index / 25))
        ours_s += time.process_time() - started
        with FaceMesh(refine_landmarks=True) as mesh:
            a_and_b(mesh, frames[0])
            started = time.process_time()
            for rgb in frames:
                a_and_b(mesh, rgb)
            plain_s += time.process_time() - started
    to_ms = 1000 / LONG_FRAMES / len(clips)
    return Row(f"{name}, a frame, start-up and decoding aside", ours_s * to_ms, PLAIN, plain_s * to_ms, "ms")


def peak_mb(path: Path) -> float:
    """Polled, because the kernel's own figure for a child starts at this process's size."""
    command = [sys.executable, ROOT / "manage.py", "measure", "--jobs", "1", path]
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.05)
    return peak / 2**20


def rows() -> Iterator[Row]:
    clips, french = grid_clips(100), decoded(DATA / "french/demo.mp4", 100)
    speakers = [decoded(min(folder.glob("*.mp4"))) for folder in sorted(DATA.glob("grid/s*"))]
    yield from whole_process("One GRID clip", clips[:1], SHORT_ROUNDS)
    yield from whole_process(f"{len(clips)} GRID clips", clips, ROUNDS)
    with tempfile.TemporaryDirectory() as folder:
        smaller = there_and_back(french, Path(folder, "720.mp4"), 300, 2 / 3)
        yield from whole_process("12 s of 720p", [smaller], SHORT_ROUNDS)
        yield from whole_process("12 s of 1080p", [DATA / "french/demo.mp4"], SHORT_ROUNDS)
        yield per_frame(f"{len(speakers)} GRID speakers", speakers)
        yield per_frame("720p", [[cv2.resize(rgb, None, fx=2 / 3, fy=2 / 3) for rgb in french]] * ROUNDS)
        yield per_frame("1080p", [french] * ROUNDS)
        short, long = (there_and_back(speakers[0], Path(folder, f"{count}.mp4"), count) for count in (750, 7500))
        yield Row("Peak memory for 5 minutes of video", peak_mb(long), "30 s", peak_mb(short), "MB")
