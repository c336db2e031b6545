"""What the commands that read recordings share."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from analysis.errors import InputError
from analysis.formats.media import FIELD_ORDERS, is_media


def recordings_parser(command: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"lipweb {command}", description=description)
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a video, a photo, or a folder of them at any depth")
    add("--out", type=Path, metavar="FILE", help="the file to write (default: standard output)")
    add("--landmarks", action="store_true", help="use the OpenFace CSV or 68-point .pts files beside each recording")
    add("--field-order", choices=FIELD_ORDERS, help="override what the files say of interlacing")
    add("--pixel-aspect", type=float, metavar="RATIO", help="override a stored pixel's width over its height")
    return parser


def add_jobs(parser: argparse.ArgumentParser, what: str) -> None:
    def count(text: str) -> int:
        if int(text) < 1:
            parser.error("--jobs must be at least 1")
        return int(text)

    parser.add_argument(
        "--jobs", type=count, default=cores(), metavar="N", help=f"{what} at once (default: one per core)"
    )


def run(parser: argparse.ArgumentParser, argv: list[str], work: Callable[[argparse.Namespace], int]) -> int:
    """The exit status of `work`, with whatever can go wrong told in one line."""
    options = parser.parse_args(argv)
    if options.out and is_media(options.out):
        parser.error(f"--out would write over {options.out}; give it a name that no video or photo would have")
    try:
        return work(options)
    except InputError as error:
        parser.exit(2, f"{parser.prog}: error: {error}\n")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        return 1
    except OSError as error:
        print(f"{parser.prog}: cannot write {options.out or 'the result'}: {error.strerror}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def find_recordings(arguments: Sequence[Path]) -> tuple[list[Path], bool]:
    """The files named or inside the folders named, and whether some folder held none. Such folders are reported."""
    found = {path: _recordings(path) for path in arguments}
    for folder in (path for path, recordings in found.items() if not recordings):
        print(f"{folder}: the folder holds no video or photo", file=sys.stderr)
    return list(dict.fromkeys(path for recordings in found.values() for path in recordings)), not all(found.values())


def _recordings(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    visible = (file for file in path.rglob("*") if not any(part[0] == "." for part in file.relative_to(path).parts))
    return sorted(file for file in visible if is_media(file) and not file.is_dir())


@contextmanager
def output(path: Path | None) -> Iterator[TextIO]:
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
def progress_bar(total: int, unit: str) -> Iterator[tuple[Callable[[float], object], Callable[[str], object]]]:
    """Functions that move the progress bar, which shows on a terminal only, and print a line above it."""
    if not sys.stderr.isatty():
        yield (lambda done: None), (lambda line: print(line, file=sys.stderr))
        return
    from tqdm import tqdm

    layout = "{percentage:3.0f}% {bar} {n:.0f} of {total} {unit}, {remaining} left"
    with tqdm(total=total, unit=unit, bar_format=layout, leave=False) as bar:
        yield (lambda done: bar.update(done - bar.n)), (lambda line: bar.write(line, file=sys.stderr))


def cores() -> int:
    """Those that this process may use, which in a container can be fewer than the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
