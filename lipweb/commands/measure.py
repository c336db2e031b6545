"""Measure the lips in videos and photos, as CSV."""

import argparse
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from analysis.errors import InputError
from analysis.formats.media import FIELD_ORDERS, is_media
from analysis.formats.tables import write_csv
from analysis.measuring.registry import METHODS


def main(argv: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    if options.out and is_media(options.out):
        parser.error(f"--out would write CSV over {options.out}; give it a name that ends in .csv")
    try:
        return _measure(options)
    except InputError as error:
        parser.error(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        return 1
    except OSError as error:
        print(f"lipweb measure: cannot write {options.out or 'the result'}: {error.strerror}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    parser = argparse.ArgumentParser(prog="lipweb measure", description=__doc__)
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a video, a photo, or a folder of them at any depth")
    add("--method", default="default", type=str.lower, choices=METHODS, help="how to measure (default: default)")
    add("--jobs", type=int, default=cores, metavar="N", help="files measured at once (default: one per core)")
    add("--out", type=Path, metavar="FILE", help="the CSV file to write (default: standard output)")
    add("--pupil-distance", type=float, metavar="MM", help="scale from this rather than from the iris")
    add("--field-order", choices=FIELD_ORDERS, help="override what the files say of interlacing")
    add("--pixel-aspect", type=float, metavar="RATIO", help="override a stored pixel's width over its height")
    return parser


def _measure(options: argparse.Namespace) -> int:
    from analysis.pipeline.batch import Settings, measure_files

    settings = Settings(options.method, options.pupil_distance, options.field_order, options.pixel_aspect)
    settings.pipeline()  # refuses bad settings once, rather than for each file
    found = {path: _recordings(path) for path in options.paths}
    paths = list(dict.fromkeys(path for recordings in found.values() for path in recordings))
    failures = [path for path, recordings in found.items() if not recordings]
    for folder in failures:
        print(f"{folder}: the folder holds no video or photo", file=sys.stderr)

    with _output(options.out) as out, _progress(len(paths)) as (advance, say):
        write_csv(out, ["file", *settings.columns()], [])
        measured = 0
        for path, rows, message in measure_files(paths, settings, jobs=options.jobs, on_progress=advance):
            if message:
                say(f"{path}: {message}")
            if rows is None:
                failures.append(path)
                continue
            with rows.open(encoding="utf-8", newline="") as part:
                shutil.copyfileobj(part, out)
            measured += 1
        if not measured:
            raise SystemExit(1)  # and leave any earlier result in place
    return 1 if failures else 0


def _recordings(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    visible = (file for file in path.rglob("*") if not any(part[0] == "." for part in file.relative_to(path).parts))
    return sorted(file for file in visible if is_media(file) and not file.is_dir())


@contextmanager
def _output(path: Path | None) -> Iterator[TextIO]:
    """Standard output, or a file that replaces `path` only once it is whole."""
    if path is None:
        yield sys.stdout
    elif path.is_symlink() or (path.exists() and not path.is_file()):
        with path.open("w", encoding="utf-8", newline="") as out:
            yield out
    else:
        partial = path.with_name(f".{path.name}.{os.getpid()}.part")
        try:
            with partial.open("w", encoding="utf-8", newline="") as out:
                yield out
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def _progress(files: int) -> Iterator[tuple[Callable[[float], object], Callable[[str], object]]]:
    """Functions that move the progress bar, which shows on a terminal only, and print a line above it."""
    if not sys.stderr.isatty():
        yield (lambda done: None), (lambda line: print(line, file=sys.stderr))
        return
    from tqdm import tqdm

    layout = "{percentage:3.0f}% {bar} {n:.0f} of {total} files, {remaining} left"
    with tqdm(total=files, bar_format=layout, leave=False) as bar:
        yield (lambda done: bar.update(done - bar.n)), (lambda line: bar.write(line, file=sys.stderr))
