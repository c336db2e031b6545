"""What the benchmarks share: where the recordings are, and what a process costs."""

import math
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple

ROOT = Path(__file__).resolve().parents[1]
SHARED = Path(os.environ.get("LIPWEB_SHARED_DIR", ROOT.parent / "shared"))
DATA = SHARED / "data"


class Cost(NamedTuple):
    cpu_s: float
    wall_s: float


@dataclass(frozen=True)
class Row:
    """A line of the table in docs/speed.md."""

    HEADER: ClassVar[str] = "| Work | lipweb | Compared with | That | Ratio |\n|---|--:|---|--:|--:|"
    work: str
    ours: float
    other_name: str
    other: float
    unit: str = "s"

    def __str__(self) -> str:
        ours, other = (f"{value:.3g} {self.unit}".strip() for value in (self.ours, self.other))
        ratio = max(self.ours, self.other) / (min(self.ours, self.other) or math.nan)
        way = "more" if self.ours > self.other else "less"
        return f"| {self.work} | {ours} | {self.other_name} | {other} | {ratio:.2f}x {way} |"


def python(script: str, *arguments: object) -> Cost:
    """Runs one of the project's scripts to its end, and discards what it prints."""
    started = time.perf_counter()
    command = [sys.executable, str(ROOT / script), *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(command)[:300]}")
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - started)


def grid_clips(count: int) -> list[Path]:
    """Clips spread over GRID speaker s1's."""
    clips = sorted((DATA / "grid/s1").glob("*.mp4"))
    return clips[:: max(1, len(clips) // count)][:count]
