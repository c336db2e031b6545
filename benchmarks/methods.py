"""Accuracy and speed of every measuring method, through `lipweb measure`, as a Markdown table.

python -m benchmarks.methods [--clips 100] [--every 1] [METHOD...]
"""

import argparse
import csv
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from analysis.formats.annotations import read_annotation
from analysis.measuring.registry import METHODS, is_fittable
from benchmarks.common import DATA, SHARED, grid_clips, python

GRID, PHOTOS = DATA / "grid", DATA / "lips-truth"
HEADER = (
    "| Method | A narrow, mm | A open, mm | B, mm | Open or closed | Photos measured "
    "| d′ | Frames measured | CPU ms a frame | CPU ratio | Fit, CPU s |"
)

Rows = list[dict[str, str]]


def lipweb(*arguments: object) -> float:
    """Runs a command and gives its CPU seconds."""
    return python("manage.py", *arguments).cpu_s


def read_rows(path: Path) -> Rows:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def photo_scores(options: list[object], every: int, folder: Path) -> list[str]:
    header, *lines = (PHOTOS / "truth.csv").read_text().splitlines()
    truth, measured = folder / "truth.csv", folder / "photos.csv"
    truth.write_text("\n".join([header, *lines[::every]]))
    lipweb("measure", *(PHOTOS / "images" / row["file"] for row in read_rows(truth)), *options, "--out", measured)
    scorer = subprocess.run([sys.executable, SHARED / "tools/score_lips.py", truth, measured], capture_output=True)
    narrow, opened, b, state, share = map(float, re.findall(r"\d+\.\d+", scorer.stdout.decode().splitlines()[-1]))
    return [f"{narrow:.1f}", f"{opened:.1f}", f"{b:.2f}", f"{state:.1%}", f"{share:.1%}"]


def d_prime(rows: Rows, *, least_mm: float = -1) -> float:
    """How far A on /i/ lies above A on /u/, in pooled standard deviations, at the middle of each vowel."""
    clips, widths = defaultdict(list), defaultdict(list)
    for row in rows:
        clips[row["file"]].append(row)
    for file, frames in clips.items():
        labels = Path(file).with_suffix(".TextGrid")
        phones = next(tier for tier in read_annotation(labels.read_bytes(), labels.name) if tier.name == "phones")
        times_s = np.array([float(frame["time_s"]) for frame in frames])
        for start_s, end_s, label in phones.labelled:
            middle = frames[np.abs(times_s - (start_s + end_s) / 2).argmin()]
            if middle["status"] == "ok" and float(middle["a_mm"]) > least_mm:
                widths[label.rstrip("012")].append(float(middle["a_mm"]))
    spread, rounded = np.array(widths["IY"]), np.array(widths["UW"])
    return float((spread.mean() - rounded.mean()) / np.sqrt((spread.var(ddof=1) + rounded.var(ddof=1)) / 2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=list(METHODS))
    parser.add_argument("--clips", type=int, default=100, help="how many of GRID speaker s1's clips")
    parser.add_argument("--every", type=int, default=1, help="score only every so many photos")
    options = parser.parse_args()
    clips = grid_clips(options.clips)
    print(HEADER, "|---" + "|--:" * (HEADER.count("|") - 2) + "|", sep="\n")
    baseline_s = None
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        fit, measured = folder / "fit.json", folder / "clips.csv"
        for method in dict.fromkeys(["mediapipe", *options.methods]):
            plain: list[object] = ["--method", method]
            fitted, fit_s = plain, ""
            if is_fittable(method):
                fitted, fit_s = ["--fit", fit], f"{lipweb('fit', *clips, *plain, '--out', fit):.1f}"
            cpu_s = lipweb("measure", *clips, *fitted, "--jobs", 1, "--out", measured)
            baseline_s = baseline_s or cpu_s
            rows = read_rows(measured)
            # One photo cannot train a classifier, so those of lip state meet the photos as unseen speakers.
            cells = photo_scores(fitted if method.startswith("state-") else plain, options.every, folder)
            cells += [f"{d_prime(rows):.2f} ({d_prime(rows, least_mm=0):.2f})"]
            cells += [f"{np.mean([row['status'] == 'ok' for row in rows]):.1%}"]
            cells += [f"{cpu_s / len(rows) * 1000:.1f}", f"{cpu_s / baseline_s:.2f}", fit_s]
            print(f"| `{method}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
