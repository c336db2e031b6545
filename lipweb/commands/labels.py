"""Print an annotation file's labels as CSV."""

import argparse
import io
import signal
import sys
from pathlib import Path

from analysis.errors import InputError
from analysis.formats.annotations import MAX_ANNOTATION_BYTES, TimeUnitQuestion, read_annotation
from analysis.formats.annotations.units import units_per_second
from analysis.formats.tables import write_csv

UNIT_HELP = "s, ms, cs, us, htk (100 ns), grid (1/25000 s), or a rate such as 25fps or 16000hz"


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="lipweb labels", description=__doc__)
    parser.add_argument("file", type=Path, help="TextGrid, ELAN, HTK lab or MLF, GRID align, Audacity, CSV or TSV")
    parser.add_argument("--time-unit", metavar="UNIT", help=f"for a file that does not state its unit: {UNIT_HELP}")
    options = parser.parse_args(argv)
    try:
        if options.time_unit:
            units_per_second(options.time_unit)
        with options.file.open("rb") as file:
            tiers = read_annotation(file.read(MAX_ANNOTATION_BYTES + 1), options.file.name, time_unit=options.time_unit)
    except TimeUnitQuestion as question:
        return _fail(options.file, f"{question} Add --time-unit with {UNIT_HELP}.")
    except InputError as error:
        return _fail(options.file, str(error))
    except OSError as error:
        return _fail(options.file, f"{error.strerror}.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    if hasattr(signal, "SIGPIPE") and sys.stdout is sys.__stdout__:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # so that `| head` ends the command quietly
    rows = ((tier.name, *interval) for tier in tiers for interval in tier.labelled)
    write_csv(sys.stdout, ["tier", "start_s", "end_s", "label"], rows)
    return 0


def _fail(path: Path, message: str) -> int:
    print(f"{path}: {message}", file=sys.stderr)
    return 1
