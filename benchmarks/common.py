"""What the benchmarks share: where the recordings are, and what a process costs."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
SHARED = Path(os.environ.get("LIPWEB_SHARED_DIR", ROOT.parent / "shared"))
DATA = SHARED / "data"


class Cost(NamedTuple):
    cpu_s: float
    wall_s: float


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
