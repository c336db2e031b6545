"""A small synthetic corpus of three vowels."""

import random
from dataclasses import replace

from analysis.synthetic import BROWN_SKIN, OPEN, REST, ROUND, SPREAD, Look, Segment, View, write_recording

SHAPES = {"ɑ": OPEN, "i": SPREAD, "u": ROUND}
LOOKS = {"ana": Look(), "ben": Look(skin=BROWN_SKIN, beard=True)}
MANIFEST = "speaker,sex,age_group\nana,F,adult\nben,M,adult\n"
VOWEL_S, PAUSE_S = 0.2, 0.16


def write_take(path, speaker="ana", repeats=2):
    """Returns the vowels in the order spoken."""
    chance = random.Random(f"{speaker}/{path.name}")
    vowels = chance.sample([*SHAPES] * repeats, len(SHAPES) * repeats)
    script = [Segment("", REST, PAUSE_S)]
    for vowel in vowels:
        shape = SHAPES[vowel]
        varied = replace(shape, a_mm=shape.a_mm + chance.uniform(-2, 2), b_mm=shape.b_mm + chance.uniform(-1, 1))
        script += [Segment(vowel, varied, VOWEL_S), Segment("", REST, PAUSE_S)]
    path.parent.mkdir(parents=True, exist_ok=True)
    write_recording(path, script, LOOKS[speaker], View(320, 300, px_per_mm=1.3), rate=25)
    return vowels


def write_corpus(folder, takes=3):
    for speaker in LOOKS:
        for take in range(takes):
            write_take(folder / speaker / f"take{take}.mp4", speaker)
    (folder / "speakers.csv").write_text(MANIFEST)
    return folder
