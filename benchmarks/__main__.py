"""Prints the table of docs/speed.md. All of it takes about half an hour on two cores."""

import argparse
import os
import tempfile
from importlib import import_module

from benchmarks.common import Row

PARTS = {"measure": "measure_speed", "live": "live.capacity", "site": "site.sizes"}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=[*PARTS])
    parts = parser.parse_args().only
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as `lipweb` sets it
    with tempfile.TemporaryDirectory() as compiled:
        # Both sides start from compiled Python, however this machine is set up.
        os.environ.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=compiled)
        print(Row.HEADER)
        for part in parts:
            for row in import_module(f"benchmarks.{PARTS[part]}").rows():
                print(row, flush=True)


if __name__ == "__main__":
    main()
