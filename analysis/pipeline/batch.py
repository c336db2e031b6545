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
from analysis.formats.media import FieldOrder, open_media
from analysis.formats.tables import write_csv
from analysis.measuring.registry import make_method
from analysis.pipeline.speaker import Pipeline
from analysis.pipeline.tracks import NUMBERS, Frames, measure_blocks

DECIMALS = {"time_s": 6, "mm_per_px": 5}  # the rest have 3
POLL_S = 0.2


@dataclass(frozen=True)
class Settings:
    method: str = "default"
    pupil_distance_mm: float | None = None
    field_order: FieldOrder | None = None
    pixel_aspect: float | None = None

    def pipeline(self) -> Pipeline:
        return Pipeline(self.method, pupil_distance_mm=self.pupil_distance_mm)

    def columns(self) -> list[str]:
        return ["frame", "time_s", "status", *NUMBERS[:4], "state", *NUMBERS[4:], *make_method(self.method).extras]


class Outcome(NamedTuple):
    """What became of one recording. `rows` is a temporary CSV file with no header, or None after an error."""

    path: Path
    rows: Path | None
    message: str | None


def measure_files(
    paths: Sequence[Path], settings: Settings, *, jobs: int, on_progress: Callable[[float], object]
) -> Iterator[Outcome]:
    """Each path's outcome, in order. `on_progress` gets the number of files done, counting parts of files."""
    with tempfile.TemporaryDirectory(prefix="lipweb-") as folder:
        tasks = [(path, Path(folder, f"{i}.csv"), settings, max(jobs // len(paths), 1)) for i, path in enumerate(paths)]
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
        with (
            open_media(
                path, field_order=settings.field_order, pixel_aspect=settings.pixel_aspect, threads=threads
            ) as media,
            rows.open("w", encoding="utf-8", errors="replace", newline="") as out,
        ):
            length_s = media.duration_s or np.inf
            for block in measure_blocks(media, settings.pipeline(), on_progress=lambda s: report(min(s / length_s, 1))):
                write_csv(out, None, zip([str(path)] * len(block), *(_cells(block, c) for c in columns), strict=True))
            return Outcome(path, rows, media.warning)
    except InputError as error:
        return Outcome(path, None, str(error))
    finally:
        report(1.0)


def _cells(block: Frames, column: str) -> list[Any]:
    values = block[column]
    if values.dtype.kind == "f":
        values = values.astype(float).round(DECIMALS.get(column, 3)) + 0.0  # adding zero turns -0.0 into 0.0
    return values.tolist()  # type: ignore[no-any-return]
