"""`default`: kernel ridge regression on the appearance, shape and movement of lips and jaw inside the vowel.

Appearance does not carry over from one face to another. So a face unlike any seen in training goes to `strangers`.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import iadd
from typing import NamedTuple
from weakref import finalize

import numpy as np

from analysis.arrays import Floats
from analysis.classifying import strangers
from analysis.classifying.appearance import Describer, basis
from analysis.classifying.archives import Arrays, nested, part
from analysis.classifying.classifier import Classifier, Labels, Options, Progress, balancing_weights, ignore
from analysis.classifying.kernels import gaussian_kernel, learn_metric, solve, squared_distances
from analysis.classifying.samples import MOMENTS, Sample


class Source(NamedTuple):
    components: int
    weight: float


class Block(NamedTuple):
    values: Floats
    weight: float
    moments: Labels  # the frame that each column describes


EVERY_MOMENT, NO_MOMENT = -1, -2
SOURCES = {
    "spectrum": Source(20, 0.3),
    "edges": Source(40, 0.6),
    "lips": Source(15, 0.5),
    "jaw_spectrum": Source(50, 1.0),
    "jaw_edges": Source(60, 1.0),
}
CHANGE_WEIGHT, DURATION_WEIGHT = 0.5, 0.6  # beside a source's own weight
WHITENING = 0.35  # a component is divided by this power of its variance; 0.5 would make all alike
RIDGE = 0.1  # for features whose variances add up to 1
FRAME_SHARPNESS, FRAME_DURATION_WEIGHT = 2.0, 0.5  # in the kernel of single frames, as multiples of the above
RARITY_WEIGHT, VOWEL_BONUS, VISEME_BONUS = 0.5, 0.2, 0.5  # powers of a class's rarity: in training, and on its score
MOST_TOKENS = 6000  # the kernel's cost grows with their cube; a larger corpus is sampled, sparing rare classes
STRANGE = 2.0  # times the usual squared distance from a mouth to the most like it
USUAL_TOKENS = 400  # enough to find that distance
CHUNK = 1024  # samples scored at once


class Default(Classifier):
    def __init__(self, options: Options | None = None) -> None:
        super().__init__(options)
        self._sources = Describer()
        self._supports: dict[int, list[Floats]] = {}

    def fit(self, samples: Sequence[Sample], labels: Labels, on_progress: Progress = ignore) -> Arrays:
        return self.regroup(self._fit_vowels(samples, on_progress), samples, labels)

    def regroup(self, learnt: Arrays, samples: Sequence[Sample], labels: Labels) -> Arrays:
        chance = np.random.default_rng(self.options.seed)
        kept, vowels = _kept(samples, chance)
        samples = [samples[index] for index in kept]
        for_strangers = strangers.fit(self._sources(samples), samples, labels[kept], chance)
        return learnt | {"votes": _votes(vowels, labels[kept])} | nested(strangers=for_strangers)

    def _fit_vowels(self, samples: Sequence[Sample], on_progress: Progress) -> Arrays:
        """The slow part, which is the same whatever the task."""
        kept, vowels = _kept(samples, np.random.default_rng(self.options.seed))
        samples = [samples[index] for index in kept]
        sources = self._sources(samples)
        learnt = {name: basis(sources[name], source.components, WHITENING) for name, source in SOURCES.items()}
        blocks = _blocks(learnt, sources, samples)
        scales = [np.full(len(b.moments), b.weight / np.sqrt(b.values.var(axis=0).sum() + 1e-6)) for b in blocks]
        features = np.hstack([block.values for block in blocks])
        learnt["centre"] = features.mean(axis=0)
        features -= learnt["centre"]
        scale, ridge = np.concatenate(scales).astype(np.float32), RIDGE / balancing_weights(vowels, RARITY_WEIGHT)
        learnt["metric"], learnt["support"] = learn_metric(features, scale, vowels, ridge), features
        learnt["frame_scales"] = _frame_scales(features, scale, np.concatenate([block.moments for block in blocks]))
        on_progress(0.5)
        support = self._support(learnt)
        learnt["duals"] = np.array([solve(kernel, vowels, ridge) for kernel in _kernels(support, support)])
        learnt["faces"] = _faces(sources)
        learnt["strange"] = np.array(STRANGE * _usual_distance(learnt["faces"], samples))
        return learnt

    def scores(self, learnt: Arrays, samples: Sequence[Sample]) -> Floats:
        """A recording is judged as a whole to be of a known face or a strange one, by all of its vowels."""
        clips = dict.fromkeys(sample.clip for sample in samples)
        own = [[sample for sample in clip.samples if sample.has("frames")] for clip in clips]
        spoken, starts = [sample for some in own for sample in some], np.cumsum([len(some) for some in own])[:-1]
        chunks = [self._as_known(learnt, spoken[at : at + CHUNK]) for at in range(0, len(spoken), CHUNK)]
        scores, distances = (np.split(np.concatenate(arrays), starts) for arrays in zip(*chunks, strict=True))
        rows: dict[Sample, Floats] = {}
        for some, known, distance in zip(own, scores, distances, strict=True):
            if np.median(distance) > learnt["strange"]:
                known = strangers.scores(part(learnt, "strangers"), self._sources(some), some)
            rows.update(zip(some, known, strict=True))
        return np.array([rows[sample] for sample in samples])

    def _as_known(self, learnt: Arrays, samples: Sequence[Sample]) -> tuple[Floats, Floats]:
        """The scores for a known face, and how far each mouth is from the most like it in training."""
        sources = self._sources(samples)
        blocks = _blocks(learnt, sources, samples)
        features = np.hstack([block.values for block in blocks]) - learnt["centre"]
        vowels = sum(map(np.matmul, _kernels(_spaces(learnt, features), self._support(learnt)), learnt["duals"]))
        scores = np.square(np.maximum(vowels, 0)) @ learnt["votes"]
        return scores, squared_distances(_faces(sources), learnt["faces"]).min(axis=1)

    def _support(self, learnt: Arrays) -> list[Floats]:
        """The training tokens' `_spaces`, kept while their model lives: they take longer than scoring a recording."""
        if (key := id(learnt["support"])) not in self._supports:
            self._supports[key] = _spaces(learnt, learnt["support"])
            finalize(learnt["support"], self._supports.pop, key)
        return self._supports[key]


def _kept(samples: Sequence[Sample], chance: np.random.Generator) -> tuple[Labels, Labels]:
    """Which samples to train on, and the numbers of their vowels."""
    vowels = np.unique([sample.token.vowel for sample in samples], return_inverse=True)[1]
    ranks = np.empty(len(vowels), int)
    for vowel, count in enumerate(np.bincount(vowels)):
        ranks[vowels == vowel] = chance.permutation(count)
    kept = np.sort(np.argsort(ranks, kind="stable")[:MOST_TOKENS])
    return kept, vowels[kept]


def _blocks(bases: Arrays, sources: Arrays, samples: Sequence[Sample]) -> list[Block]:
    """The features in groups: the vowel's duration, then each source's frames and their change from first to last."""
    durations = strangers.log_durations(samples)[:, None].astype(np.float32)
    blocks = [Block(durations, DURATION_WEIGHT, np.array([EVERY_MOMENT]))]
    for name in filter(bases.__contains__, SOURCES):
        frames, weight = np.tensordot(sources[name], bases[name], 1), SOURCES[name].weight
        count, _, width = frames.shape
        blocks.append(Block(frames.reshape(count, -1), weight, np.arange(MOMENTS).repeat(width)))
        blocks.append(Block(frames[:, -1] - frames[:, 0], weight * CHANGE_WEIGHT, np.full(width, NO_MOMENT)))
    return blocks


def _spaces(learnt: Arrays, features: Floats) -> list[Floats]:
    """The features as each kernel sees them: those of the whole vowel, then those of each frame."""
    return [features @ learnt["metric"], *(features[:, own > 0] * own[own > 0] for own in learnt["frame_scales"])]


def _kernels(spaces: list[Floats], support: list[Floats]) -> Iterator[Floats]:
    """Two likenesses to the training tokens, which err differently: of the whole vowel, and of each frame by itself."""
    kernels = map(gaussian_kernel, spaces, support)
    yield next(kernels)
    yield reduce(iadd, kernels) / MOMENTS


def _frame_scales(features: Floats, scale: Floats, moments: Labels) -> Floats:
    """For each frame, scales that keep only its own features and the duration."""
    scales = np.array([scale * np.isin(moments, (moment, EVERY_MOMENT)) for moment in range(MOMENTS)])
    scales[:, moments == EVERY_MOMENT] *= FRAME_DURATION_WEIGHT
    return np.asarray(scales * np.sqrt(FRAME_SHARPNESS / (np.square(scales) @ features.var(axis=0) + 1e-9))[:, None])


def _votes(vowels: Labels, labels: Labels) -> Floats:
    """From the score of each vowel to that of each class. A viseme gathers its vowels'. Rare classes gain."""
    belongs = np.zeros((vowels.max() + 1, labels.max() + 1))
    belongs[vowels, labels] = 1
    return np.asarray(
        belongs * np.bincount(labels) ** -(VOWEL_BONUS if len(belongs) == len(belongs.T) else VISEME_BONUS)
    )


def _faces(sources: Arrays) -> Floats:
    """The middle frame's edges, with nothing projected away: what marks a new face is what training never showed."""
    return sources["edges"][:, MOMENTS // 2]


def _usual_distance(faces: Floats, samples: Sequence[Sample]) -> float:
    """From a mouth to the most like it in another recording by its speaker, or failing that, to any other."""
    some = slice(None, None, len(faces) // USUAL_TOKENS + 1)
    clips, speakers = (
        np.unique([getattr(sample.clip, name) for sample in samples], return_inverse=True)[1]
        for name in ("key", "speaker")
    )
    pairs = (clips[some, None] != clips) & (speakers[some, None] == speakers)
    if not pairs.any():
        pairs = np.arange(len(faces))[some, None] != np.arange(len(faces))
    nearest = np.where(pairs, squared_distances(faces[some], faces), np.inf).min(axis=1)
    return float(np.median(nearest[np.isfinite(nearest)]))
