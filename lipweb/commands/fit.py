"""Fit a measuring method to one speaker's recordings, for `lipweb measure --fit`."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from analysis.errors import InputError
from analysis.formats.marks import read_marks
from analysis.formats.media import open_file
from analysis.measuring.registry import METHODS, is_fittable
from analysis.pipeline.batch import Settings
from analysis.pipeline.fitting import Marks, Recording, fit_speaker
from lipweb.command_line import find_recordings, output, recordings_parser, run


def main(argv: list[str]) -> int:
    parser = recordings_parser("fit", __doc__)
    add = parser.add_argument
    add("--method", default="liu", type=str.lower, choices=[*filter(is_fittable, METHODS)], help="(default: liu)")
    add("--marks", type=Path, metavar="FILE", help="a CSV of true outlines, with the columns file, frame, x and y")
    return run(parser, argv, _fit)


def _fit(options: argparse.Namespace) -> int:
    settings = Settings(options.method, None, options.field_order, options.pixel_aspect, None, options.landmarks)
    paths, failed = find_recordings(options.paths)
    marks = _marks_by_path(options.marks, paths) if options.marks else {}
    failures = []

    def leave_out(recording: Recording, error: InputError) -> None:
        failures.append(recording)
        print(f"{recording.path}: {error}", file=sys.stderr)

    recordings = []
    for path in paths:
        try:
            recordings.append(replace(settings.recording(path), marks=marks.get(path, {})))
        except InputError as error:
            leave_out(Recording(path), error)
    fit = fit_speaker(options.method, recordings, on_error=leave_out)
    if fit is None or not fit["model"]:
        lack = "no mouth was found" if fit is None else "it needs several frames each of open and of closed lips"
        print(f"lipweb fit: nothing was fitted: {lack}", file=sys.stderr)
        return 1
    with output(options.out) as out:
        print(json.dumps(fit), file=out)
    given = f", with {fit['marked']} of the {sum(map(len, marks.values()))} marked" if marks else ""
    print(f"Fitted {options.method} on {fit['frames']} frames{given}.", file=sys.stderr)
    return int(failed or bool(failures))


def _marks_by_path(source: Path, paths: list[Path]) -> dict[Path, Marks]:
    """The table may name a recording by any tail of its path, with or without its suffix."""
    try:
        with open_file(source) as file:
            named = read_marks(file.read())
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    tails: dict[tuple[str, ...], list[Path]] = {}
    for path in paths:
        for parts in {_parts(str(path.absolute())), _parts(str(path.absolute().with_suffix("")))}:
            for start in range(len(parts)):
                tails.setdefault(parts[start:], []).append(path)
    marks: dict[Path, Marks] = {}
    for name, frames in named.items():
        matches = tails.get(_parts(name), [])
        if len(matches) != 1:
            raise InputError(f"{source} names {name!r}, which matches {len(matches)} of the recordings given, not one.")
        marks[matches[0]] = {**marks.get(matches[0], {}), **frames}
    return marks


def _parts(name: str) -> tuple[str, ...]:
    return tuple(part for part in PureWindowsPath(name.casefold()).parts if part != "..")
