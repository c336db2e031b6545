"""Measure the lips in videos and photos, as CSV."""

import argparse
import json
import shutil
import sys
from pathlib import Path

from analysis.errors import InputError
from analysis.formats.media import open_file
from analysis.formats.tables import write_csv
from analysis.measuring.fittable import Fit
from analysis.measuring.registry import METHODS
from lipweb.command_line import add_jobs, find_recordings, output, progress_bar, recordings_parser, run


def main(argv: list[str]) -> int:
    parser = recordings_parser("measure", __doc__)
    add = parser.add_argument
    add("--method", type=str.lower, choices=METHODS, help="how to measure (default: that of --fit, or else default)")
    add("--fit", type=Path, metavar="FILE", help="a speaker's fit from `lipweb fit` (default: fit each file by itself)")
    add_jobs(parser, "files measured")
    add("--pupil-distance", type=float, metavar="MM", help="scale from this rather than from the iris")
    return run(parser, argv, _measure)


def _measure(options: argparse.Namespace) -> int:
    from analysis.pipeline.batch import Settings, measure_files

    fit = _read_fit(options.fit) if options.fit else None
    method = options.method or (str(fit["method"]) if fit else "default")
    settings = Settings(
        method, options.pupil_distance, options.field_order, options.pixel_aspect, fit, options.landmarks
    )
    settings.check()
    paths, failed = find_recordings(options.paths)
    frames = measured = files = 0
    with output(options.out) as out, progress_bar(len(paths), "files") as (advance, say):
        write_csv(out, ["file", *settings.columns()], [])
        for outcome in measure_files(paths, settings, jobs=options.jobs, on_progress=advance):
            if outcome.message:
                say(f"{outcome.path}: {outcome.message}")
            if outcome.rows is None:
                failed = True
                continue
            with outcome.rows.open(encoding="utf-8", newline="") as part:
                shutil.copyfileobj(part, out)
            frames, measured, files = frames + outcome.frames, measured + outcome.measured, files + 1
        if not files:
            raise SystemExit(1)  # and leave any earlier result in place
    if frames and (method == "threshold" or sys.stderr.isatty()):  # the rate is that method's own result
        print(f"Tracking rate: {measured / frames:.1%} ({measured} of {frames} frames)", file=sys.stderr)
    return int(failed)


def _read_fit(path: Path) -> Fit:
    try:
        with open_file(path) as file:
            fit = json.load(file)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except ValueError:
        fit = None
    if not isinstance(fit, dict) or "method" not in fit:
        raise InputError(f"{path} is not a speaker's fit. Make one with `lipweb fit`.")
    return fit
