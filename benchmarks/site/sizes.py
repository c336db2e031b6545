"""One installation is put through everything with small input, and another with large."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.common import ROOT, Row
from benchmarks.site.files import lay_out
from benchmarks.site.pages import ROLES, Visit, visit_all
from lipweb.command_line import cores
from tests.server import Site

SLOWEST_SHOWN = 12


class Size(NamedTuple):
    clips: int  # of GRID, for jobs and commands
    recordings: int  # synthetic, like all below
    marks: int
    long_s: int  # of one recording
    patients: int
    trials: int  # of each


# A usual clinic and lab lie between: 10 active patients of 1,000 trials, and 500 recordings.
SMALL, LARGE = Size(50, 50, 48, 36, 2, 900), Size(500, 5000, 4800, 3600, 100, 10_000)
JOBS = {
    "check": "check the files again",
    "correct": "correct",
    "sample": "choose a frame to mark for each clip",
    "truth": "import ground truth for a frame of each",
    "evaluate": "evaluate two methods on those",
    "train": "observe, then train and test `default`",
    "label": "make TextGrids",
    "teach": "find lipreading items",
    "export": "export in all seven formats",
}
ONE_WORKER, ONE_PROCESS = "Job: correct, on one worker", "`lipweb measure --jobs 1`"


def job(name: str, workers: int) -> tuple[object, ...]:
    return "shell", "--command", f"from benchmarks.site import jobs; jobs.run({name!r}, {workers})"


def steps(folder: Path) -> Iterator[tuple[str, tuple[object, ...]]]:
    """Each step's title, and its arguments to `lipweb`."""
    clips, model = folder / "clips", folder / "model.npz"
    yield "`lipweb labels`", ("labels", folder / "all.TextGrid")
    yield ONE_PROCESS, ("measure", clips, "--jobs", 1, "--out", folder / "lips.csv")
    yield "`lipweb measure`", ("measure", clips, "--out", folder / "lips.csv")
    yield "`lipweb fit`", ("fit", clips)
    yield "`lipweb evaluate`", ("evaluate", clips, "--language", "en")
    yield "`lipweb evaluate` again", ("evaluate", clips, "--language", "en")
    yield "`lipweb evaluate --save-model`", ("evaluate", clips, "--language", "en", "--save-model", model)
    yield "`lipweb classify`", ("classify", model, clips, "--out", folder / "textgrids")
    yield "`lipweb import`", ("import", clips, "--language", "en")
    yield ONE_WORKER, job("correct", 1)
    for name, title in JOBS.items():
        yield f"Job: {title}", job(name, cores())


def exercise(size: Size) -> tuple[dict[str, float], dict[str, Visit]]:
    """Each step's seconds by the clock, and each page's visit."""
    seconds = {}

    def timed(title: str, *arguments: object) -> None:
        started_s = time.perf_counter()
        site.run(*arguments)
        seconds[title] = time.perf_counter() - started_s
        print(f"{size.clips} clips, {title}: {seconds[title]:.1f} s", file=sys.stderr)

    with TemporaryDirectory() as scratch, Site(Path(scratch), PYTHONPATH=str(ROOT)) as site:
        lay_out(site.folder, size.clips)
        site.run("migrate")
        for title, arguments in steps(site.folder):
            timed(title, *arguments)
        site.add_users(**{role: role for role in ROLES})
        site.python(f"from benchmarks.site import caseload; caseload.fill({size.patients}, {size.trials})")
        filling = f"from benchmarks.site import corpus; print(corpus.fill{size.recordings, size.marks, size.long_s})"
        long = site.python(filling).splitlines()[-1]
        site.start()
        visits = visit_all(site, ["/corpora/1/", long, "/corpora/2/"])
        timed("`lipweb health`", "health")
        timed("`lipweb backup`", "backup", site.folder / "backup.zip")
        site.kill()
        timed("`lipweb restore`", "restore", site.folder / "backup.zip", "--replace")
        site.run("import", site.folder / "spoken", "--language", "en")
        timed("Job: align transcripts to phones", *job("align", cores()))
        timed("`lipweb demo`, with `caseload` and the demo job", "demo")
    return seconds, visits


def rows() -> Iterator[Row]:
    (small_s, small), (large_s, large) = exercise(SMALL), exercise(LARGE)
    for shape in sorted(large, key=large.__getitem__)[-SLOWEST_SHOWN:]:
        print(shape, large[shape], small.get(shape), file=sys.stderr)
    for title, seconds in large_s.items():
        yield Row(title, seconds, "Small input", small_s[title])
    yield Row(ONE_WORKER, large_s[ONE_WORKER], ONE_PROCESS, large_s[ONE_PROCESS])
    yield Row("Job: correct", large_s["Job: correct"], "One worker", large_s[ONE_WORKER])
    for kind in ("page", "picture", "download"):
        ours, other = (sorted(one.seconds for one in some.values() if one.kind == kind) for some in (large, small))
        if kind == "page":
            yield Row(
                f"The median of {len(ours)} kinds of page", ours[len(ours) // 2], "Small input", other[len(other) // 2]
            )
        yield Row(f"The slowest {kind}", ours[-1], "Small input", other[-1])
    largest, usual = (max(one.size for one in some.values() if one.kind == "page") / 1e6 for some in (large, small))
    yield Row("The largest page", largest, "Small input", usual, "MB")
