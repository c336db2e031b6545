"""Many recordings to CSV rows, on several processes."""

import multiprocessing
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from analysis.errors import InputError
from analysis.formats.landmarks import landmarks_beside
from analysis.formats.media import FieldOrder
from analysis.formats.tables import write_csv
from analysis.measuring.fittable import Fit
from analysis.measuring.registry import make_method, method_class
from analysis.pipeline.fitting import Recording, fitted_method
from analysis.pipeline.outside import OutsideTrack
from analysis.pipeline.records import Status
from analysis.pipeline.speaker import Pipeline
from analysis.pipeline.tracks import NUMBERS, Frames, measure_blocks

DECIMALS = {"time_s": 6, "mm_per_px": 5}  # the rest have 3
POLL_S = 0.2
MOST_DECODERS = 8  # threads for one file; each holds frames of its own


@dataclass(frozen=True)
class Settings:
    method: str = "default"
    pupil_distance_mm: float | None = None
    field_order: FieldOrder | None = None
    pixel_aspect: float | None = None
    fit: Fit | None = None
    landmarks: bool = False  # whether another tracker's, saved beside each file, replace lipweb's own

    def check(self) -> None:
        """Refuses bad settings once, rather than for each file."""
        Pipeline(make_method(self.method, self.fit), pupil_distance_mm=self.pupil_distance_mm)

    def recording(self, path: Path) -> Recording:
        outside = OutsideTrack(landmarks_beside(path)) if self.landmarks and path.is_file() else None
        return Recording(path, self.field_order, self.pixel_aspect, outside)

    def pipeline(self, recording: Recording) -> Pipeline:
        method = fitted_method(self.method, recording, self.fit)
        return Pipeline(method, pupil_distance_mm=self.pupil_distance_mm, outside_lips=recording.outside_lips)

    def columns(self) -> list[str]:
        return ["frame", "time_s", "status", *NUMBERS[:4], "state", *NUMBERS[4:], *method_class(self.method).extras]


class Outcome(NamedTuple):
    """What became of one recording. `rows` is a temporary CSV file with no header, or None after an error."""

    path: Path
    rows: Path | None
    message: str | None
    frames: int = 0
    measured: int = 0


def measure_files(
    paths: Sequence[Path], settings: Settings, *, jobs: int, on_progress: Callable[[float], object]
) -> Iterator[Outcome]:
    """Each path's outcome, in order. `on_progress` gets the number of files done, counting parts of files."""
    # Decoding threads often wait for each other's frames, so a file with cores to spare gets two for each.
    threads = min(2 * jobs // len(paths), MOST_DECODERS) if jobs > len(paths) > 0 else 1
    with tempfile.TemporaryDirectory(prefix="lipweb-") as folder:
        tasks = [(path, Path(folder, f"{i}.csv"), settings, threads) for i, path in enumerate(paths)]
        for outcome in (
            _in_parallel(tasks, jobs, on_progress) if min(jobs, len(paths)) > 1 else _in_turn(tasks, on_progress)
        ):
            yield outcome
            if outcome.rows:
                outcome.rows.unlink()


Task = tuple[Path, Path, Settings, int]
_shares: Any = None  # in a worker: the share done of each task, in memory that the parent reads


def _in_turn(tasks: list[Task], on_progress: Callable[[float], object]) -> Iterator[Outcome]:
    for done, task in enumerate(tasks):
        yield _measure_file(*task, lambda share, done=done: on_progress(done + share))  # type: ignore[misc]


def _in_parallel(tasks: list[Task], jobs: int, on_progress: Callable[[float], object]) -> Iterator[Outcome]:
    shares = multiprocessing.RawArray("d", len(tasks))
    done, workers = 0, min(jobs, len(tasks))
    while done < len(tasks):
        # After a crash, the first unfinished file is tried alone, to learn whether it was the cause.
        pending = range(done, len(tasks) if workers > 1 else done + 1)
        pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(shares,))
        try:
            for future in [pool.submit(_work, index, tasks[index]) for index in pending]:
                while not wait([future], POLL_S).done:
                    on_progress(float(np.sum(shares)))
                yield future.result()
                done += 1
                on_progress(float(np.sum(shares)))
            workers = jobs
        except BrokenProcessPool:
            if workers == 1:
                yield Outcome(tasks[done][0], None, "the decoder crashed on it")
                done += 1
            workers = jobs if workers == 1 else 1
        finally:
            pool.shutdown(cancel_futures=True)


def _start_worker(shares: Any) -> None:
    global _shares
    _shares = shares


def _work(index: int, task: Task) -> Outcome:
    return _measure_file(*task, lambda share: _shares.__setitem__(index, share))


def _measure_file(
    path: Path, rows: Path, settings: Settings, threads: int, report: Callable[[float], object]
) -> Outcome:
    columns = settings.columns()
    try:
        recording = settings.recording(path)
        pipeline, frames, measured = settings.pipeline(recording), 0, 0
        with recording.open(threads) as media, rows.open("w", encoding="utf-8", errors="replace", newline="") as out:
            length_s = media.duration_s or np.inf
            for block in measure_blocks(media, pipeline, on_progress=lambda s: report(min(s / length_s, 1))):
                write_csv(out, None, zip([str(path)] * len(block), *(_cells(block, c) for c in columns), strict=True))
                frames, measured = frames + len(block), measured + int((block["status"] == Status.OK).sum())
            return Outcome(path, rows, media.warning, frames, measured)
    except InputError as error:
        return Outcome(path, None, str(error))
    finally:
        report(1.0)


def _cells(block: Frames, column: str) -> list[Any]:
    values = block[column]
    if values.dtype.kind == "f":
        values = values.astype(float).round(DECIMALS.get(column, 3)) + 0.0  # adding zero turns -0.0 into 0.0
    return values.tolist()  # type: ignore[no-any-return]
