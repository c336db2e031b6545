"""Accuracy and time of classifiers on GRID, through `lipweb evaluate`.

    python -m benchmarks.classifiers [CLASSIFIER...]

The first run measures the corpus into the data folder's cache, and is not timed. Each time is also given as a share of
its budget: 30 s for `default` to evaluate both tasks, and 120 s for `pointnet` to train a fold.
"""

import json
import os
import subprocess
import sys
import time
from typing import Any

from analysis.classifying.registry import CLASSIFIERS
from benchmarks.common import DATA, ROOT

GRID = DATA / "grid"
EVALUATION_BUDGET_S, FOLD_BUDGET_S = 30, 120
SPLITS = (("--speakers", "s1"), ("--split", "speaker", "--train-on", "s1"))


def evaluate(*options: str) -> tuple[dict[str, Any], float, float]:
    """The report, and the wall-clock and CPU seconds of the whole command."""
    command = [sys.executable, str(ROOT / "manage.py"), "evaluate", str(GRID), "--language", "en", "--json", *options]
    started_s, cpu_s = time.perf_counter(), sum(os.times()[2:4])
    printed = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return json.loads(printed), time.perf_counter() - started_s, sum(os.times()[2:4]) - cpu_s


def show(name: str, *options: str) -> None:
    report, wall_s, cpu_s = evaluate("--classifier", name, *options)
    print(f"{name} {' '.join(options)}: {wall_s:.1f} s, {cpu_s:.1f} s of CPU")
    for task in ("vowel", "viseme"):
        found = report[task]
        figures = (
            "{} {:.1%} ({:.1%} to {:.1%})".format(key, found[key], *found[f"{key}_interval"])
            for key in ("accuracy", "balanced_accuracy")
        )
        print(f"  {task}: {', '.join(figures)}; {found['parameters']:,} parameters; {found['training_s']:.1f} s a fold")
    if name == "default":
        print(f"  evaluation / budget: {wall_s / EVALUATION_BUDGET_S:.2f}")
    if name == "pointnet":
        print(f"  fold / budget: {report['vowel']['training_s'] / FOLD_BUDGET_S:.2f}")
    sys.stdout.flush()


def main() -> None:
    evaluate("--classifier", "gaussian")
    for name in sys.argv[1:] or CLASSIFIERS:
        for split in SPLITS:
            show(name, *split)
        if CLASSIFIERS[name].reads_plane:
            show(name, *SPLITS[0], "--raw")


if __name__ == "__main__":
    main()
