"""A small synthetic corpus, so that a newcomer sees full dashboards. It goes the same way as an upload."""

import random
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from lipweb.corpora import uploads
from lipweb.corpora.models import Corpus
from lipweb.corpora.subjects import corpus_of
from lipweb.jobs.kinds import Part
from lipweb.jobs.models import Job
from lipweb.jobs.work import Work

if TYPE_CHECKING:
    from analysis.synthetic import Look, Segment, View

NAME, LANGUAGE = "Demo", "en"
SPEAKERS, TAKES = 3, 3
RATE_HZ = 25
VOWEL_S, PAUSE_S = 0.24, 0.16
LIP_SHADOW = 0.5  # gives Liu's template an edge to find
SCATTER = 0.25  # of a target's radius, between one token and the next
CLIPS = [f"synthetic-{speaker}/take-{take}.mp4" for speaker in range(1, SPEAKERS + 1) for take in range(1, TAKES + 1)]
TRUTH = "truth.csv"


def plan(job: Job) -> list[Part]:
    return [Part(path, path) for path in (*CLIPS, TRUTH)]


def run(work: Work) -> None:
    from analysis.synthetic import write_recording

    corpus, path = corpus_of(work.job), Path(work.key)
    if work.key == TRUTH:
        _write_truth(corpus, work.scratch / TRUTH)
    else:
        write_recording(work.scratch / path.name, _script(corpus, work.key), _look(work.key), _view(), rate=RATE_HZ)
    with work.saving():
        for file in work.scratch.iterdir():
            uploads.copy_in(corpus, (path.parent / file.name).as_posix(), file)


def _script(corpus: Corpus, clip: str) -> list["Segment"]:
    """Each of the language's held vowels once, near its starter target."""
    from analysis.synthetic import REST, RESTING_WIDTH_MM, Segment, Shape

    chance = random.Random(clip)
    targets = [(vowel.ipa, vowel.target) for vowel in corpus.vowels.vowels if vowel.target]
    script = [Segment("", REST, 2 * PAUSE_S)]
    for ipa, target in chance.sample(targets, len(targets)):
        a = chance.gauss(target.a, SCATTER * target.a_radius)
        b = chance.gauss(target.b, SCATTER * target.b_radius)
        script += [Segment(ipa, Shape(a * RESTING_WIDTH_MM, b * RESTING_WIDTH_MM), VOWEL_S), Segment("", REST, PAUSE_S)]
    return script


def _look(clip: str) -> "Look":
    from analysis.synthetic import BROWN_SKIN, LIGHT_SKIN, RED_LIPSTICK, Look

    looks = (Look(), Look(skin=BROWN_SKIN, beard=True), Look(skin=LIGHT_SKIN, lipstick=RED_LIPSTICK))
    return replace(looks[CLIPS.index(clip) // TAKES], lip_shadow=LIP_SHADOW)


def _view() -> "View":
    from analysis.synthetic import View

    return View(width=480, height=400)


def _write_truth(corpus: Corpus, target: Path) -> None:
    """The drawn A and B in the middle of each vowel and pause."""
    from analysis.formats.tables import write_csv
    from analysis.synthetic import shape_at

    rows, px_per_mm = [], _view().px_per_mm
    for clip in CLIPS:
        script = _script(corpus, clip)
        for segment, end_s in zip(script, accumulate(segment.duration_s for segment in script), strict=True):
            frame = round((end_s - segment.duration_s / 2) * RATE_HZ)
            shape = shape_at(script, frame / RATE_HZ)
            sizes_mm = [shape.a_mm * shape.is_open, shape.b_mm * shape.is_open]
            rows.append([clip, frame, *(round(mm * scale, 2) for scale in (px_per_mm, 1) for mm in sizes_mm)])
    with target.open("w", encoding="utf-8", newline="") as out:
        write_csv(out, ["file", "frame", "a_px", "b_px", "a_mm", "b_mm"], rows)
