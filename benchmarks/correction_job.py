"""A correction job beside `lipweb measure` on the same GRID clips, and two workers beside one.

Usage: python -m benchmarks.correction_job [--clips N] [--rounds N]

Each figure covers whole processes from their start: the command, or the supervisor and its workers.
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.common import Cost, grid_clips, python
from tests.server import Site

RUN_JOB = """
from lipweb.corpora import following, jobs
corpus = Corpus.objects.get()
Track.objects.all().delete()
jobs.start_job(jobs.CORRECT, corpus, method="default")
following.work_until_done(corpus, {workers})
assert Track.objects.count() == corpus.recordings.count()
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Site(Path(scratch)) as site:
        (clips := site.folder / "clips").mkdir()
        videos = grid_clips(options.clips)
        for file in (*videos, *(video.with_suffix(".TextGrid") for video in videos)):
            shutil.copy(file, clips)
        site.run("import", clips)
        os.environ.update(site.environment)
        runs = {
            "lipweb measure --jobs 1": ("measure", clips, "--jobs", 1, "--out", site.folder / "out.csv"),
            "job, one worker": ("shell", "--command", RUN_JOB.format(workers=1)),
            "job, two workers": ("shell", "--command", RUN_JOB.format(workers=2)),
        }
        rounds = [[python("manage.py", *arguments) for arguments in runs.values()] for _ in range(options.rounds)]
    command, one, two = costs = [Cost(*map(median, zip(*tries, strict=True))) for tries in zip(*rounds, strict=True)]
    print(f"{len(videos)} clips")
    for name, cost in zip(runs, costs, strict=True):
        print(f"{name:26}{cost.wall_s:7.1f} s wall{cost.cpu_s:7.1f} s CPU")
    print(f"job / command: {one.cpu_s / command.cpu_s:.2f} in CPU, {one.wall_s / command.wall_s:.2f} in wall time")
    print(f"speed of two workers / one: {one.wall_s / two.wall_s:.2f}")


if __name__ == "__main__":
    main()
