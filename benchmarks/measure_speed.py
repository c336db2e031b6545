"""`lipweb measure --jobs 1` beside a plain MediaPipe loop, in CPU time, as a Markdown table.

python -m benchmarks.measure_speed [--clips 100]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import cv2
import psutil
from mediapipe.python.solutions.face_mesh import FaceMesh

from analysis.arrays import Image
from analysis.formats.media import open_media
from analysis.formats.pictures import ArrayPicture
from analysis.pipeline import Pipeline, warm_up
from analysis.synthetic import write_video
from benchmarks.common import DATA, ROOT, grid_clips, python
from benchmarks.plain_mediapipe import a_and_b

LONG_FRAMES = 900


def decoded(path: Path, frames: int | None = None) -> list[Image]:
    with open_media(path) as media:
        return [picture.rgb() for picture in islice(media, frames)]


def there_and_back(frames: list[Image], path: Path, count: int, scale: float = 1.0) -> Path:
    """A longer video with no cuts, made by playing the frames forward and backward."""
    scaled = [cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) for rgb in frames]
    write_video(path, islice(cycle(scaled + scaled[::-1]), count), rate=25)
    return path


def row(name: str, ours_s: float, plain_s: float, unit: str = "s") -> None:
    print(f"| {name} | {ours_s:.2f} {unit} | {plain_s:.2f} {unit} | {plain_s / ours_s:.1f}x |", flush=True)


def whole_process(name: str, paths: list[Path]) -> None:
    ours = python("manage.py", "measure", "--jobs", 1, *paths)
    row(name, ours.cpu_s, python("benchmarks/plain_mediapipe.py", *paths).cpu_s)


def per_frame(name: str, frames: list[Image]) -> None:
    frames = list(islice(cycle(frames + frames[::-1]), LONG_FRAMES))
    warm_up()
    pipeline, started = Pipeline(), time.process_time()
    for index, rgb in enumerate(frames):
        pipeline.measure(ArrayPicture(rgb, index / 25))
    ours_s = time.process_time() - started
    with FaceMesh(refine_landmarks=True) as mesh:
        a_and_b(mesh, frames[0])
        started = time.process_time()
        for rgb in frames:
            a_and_b(mesh, rgb)
        row(name, ours_s / len(frames) * 1000, (time.process_time() - started) / len(frames) * 1000, "ms")


def peak_mb(path: Path) -> float:
    """Polled, because the kernel's own figure for a child starts at this process's size."""
    command = [sys.executable, ROOT / "manage.py", "measure", "--jobs", "1", path]
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.05)
    return peak / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=100)
    clips = grid_clips(parser.parse_args().clips)
    grid, french = decoded(clips[0]), decoded(DATA / "french/demo.mp4", 100)
    print("| Work | lipweb | Plain MediaPipe | Throughput |", "|---|--:|--:|--:|", sep="\n")
    whole_process(f"{len(clips)} GRID clips, whole process", clips)
    whole_process("One GRID clip (3 s), whole process", clips[:1])
    with tempfile.TemporaryDirectory() as folder:
        whole_process("720p, 12 s, whole process", [there_and_back(french, Path(folder, "720.mp4"), 300, 2 / 3)])
        whole_process("1080p, 12 s, whole process", [DATA / "french/demo.mp4"])
        per_frame("GRID, a frame, start-up and decoding aside", grid)
        per_frame("720p, likewise", [cv2.resize(rgb, None, fx=2 / 3, fy=2 / 3) for rgb in french])
        per_frame("1080p, likewise", french)
        short, long = (there_and_back(grid, Path(folder, f"{count}.mp4"), count) for count in (750, 7500))
        peaks = [peak_mb(path) for path in (short, long)]
    print(f"\nPeak memory on 5 minutes of video over that on 30 s: {peaks[1]:.0f} / {peaks[0]:.0f} MB")


if __name__ == "__main__":
    main()
