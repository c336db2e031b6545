"""Which tokens train and which test."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analysis.classifying.samples import Clip, Sample
from analysis.corpus.paths import folded
from analysis.errors import InputError
from analysis.evaluating.designs import Design

RANDOM_TEST_SHARE = 0.2


class Fold(NamedTuple):
    name: str
    train: list[Sample]
    test: list[Sample]


def make_folds(samples: Sequence[Sample], design: Design) -> list[Fold]:
    """The same samples and seed give the same folds, whatever the classifier and the task."""
    tested = {"clip": _by_recording, "random": _at_random, "speaker": _by_speaker}[design.split](samples, design)
    folds = []
    for name, test in tested.items():
        held_out = set(test)
        folds.append(Fold(name, _sealed([sample for sample in samples if sample not in held_out], test), test))
    return folds


def _sealed(train: list[Sample], test: list[Sample]) -> list[Sample]:
    """Without copies of tested recordings. Where a recording is on both sides, its tested frames are blanked."""
    tested_clips, tested_keys = {sample.clip for sample in test}, {sample.clip.key for sample in test}
    train = [sample for sample in train if sample.clip in tested_clips or sample.clip.key not in tested_keys]
    shared: dict[Clip, list[int]] = defaultdict(list)
    for sample in train:
        if sample.clip in tested_clips:
            shared[sample.clip].append(sample.index)
    blanked = {clip: clip.only(indices) for clip, indices in shared.items()}
    return [Sample(blanked.get(sample.clip, sample.clip), sample.index) for sample in train]


def _by_recording(samples: Sequence[Sample], design: Design) -> dict[str, list[Sample]]:
    from sklearn.model_selection import StratifiedGroupKFold

    vowels, keys = [sample.token.vowel for sample in samples], [sample.clip.key for sample in samples]
    count = min(design.folds, len(set(keys)), int(np.unique(vowels, return_counts=True)[1].max()))
    if count < 2:
        raise InputError("Folds need two recordings or more, with a vowel in common. For one, use the 80/20 split.")
    with warnings.catch_warnings(action="ignore"):  # of scarce classes, which the report names
        parts = list(StratifiedGroupKFold(count, shuffle=True, random_state=design.seed).split(keys, vowels, keys))
    tests = [[samples[index] for index in test] for _, test in parts if len(test)]
    return {str(number): test for number, test in enumerate(tests, 1)}


def _at_random(samples: Sequence[Sample], design: Design) -> dict[str, list[Sample]]:
    """A fifth of each vowel's tokens."""
    chance, vowels = np.random.default_rng(design.seed), np.array([sample.token.vowel for sample in samples])
    own = [chance.permutation(np.flatnonzero(vowels == vowel)) for vowel in np.unique(vowels)]
    test = sorted(int(index) for indices in own for index in indices[: round(len(indices) * RANDOM_TEST_SHARE)])
    if not test:
        raise InputError("The 80/20 split needs three tokens or more of some vowel.")
    return {"1": [samples[index] for index in test]}


def _by_speaker(samples: Sequence[Sample], design: Design) -> dict[str, list[Sample]]:
    own: dict[str, list[Sample]] = defaultdict(list)
    for sample in samples:
        own[sample.clip.speaker].append(sample)
    if len(own) < 2:
        raise InputError(
            "A split by speaker needs two speakers or more. Put each one's files in a folder of their own."
        )
    if not design.train_on:
        return dict(sorted(own.items()))
    trainers = {folded(name) for name in design.train_on}
    if not (test := [sample for sample in samples if folded(sample.clip.speaker) not in trainers]):
        raise InputError("No speaker is left to test on.")
    return {"1": test}
