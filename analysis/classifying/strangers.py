"""How `default` reads a face that it was not trained on: by a vote of small models, which err differently.

Each takes its numbers relative to their mean and spread over the vowels of the same recording, which needs no labels.
Training recordings are repeated as made-up speakers, with larger or smaller lips and movements.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats
from analysis.classifying.appearance import JAW_CELLS, MOUTH_CELLS, basis, folded
from analysis.classifying.archives import Arrays, nested, part
from analysis.classifying.classifier import Labels, balancing_weights, fit_scaler, scaled
from analysis.classifying.samples import MOMENTS, OUTER_HEIGHT, OUTER_WIDTH, RAW_B, A, B, Sample
from analysis.tracking.lips import BOTTOM, LEFT, RIGHT, RING, TOP

# How far made-up speakers stray, as standard deviations. These are guesses at adults, not measurements.
LOG_GAIN, LOG_OWN_GAIN = 0.25, 0.2  # of all movements together, and of each
OFFSET, FRAME_NOISE, TOKEN_NOISE = 1.0, 0.2, 0.25  # in each number's own deviations
LOG_DURATION_NOISE = 0.15
COPIES, LEAST_ROWS = 4, 4000
# A recording with few vowels says little of its speaker, so the training set stands in for this much of it.
PRIOR_TOKENS, PRIOR_SPREAD = 0.25, 0.3
MOST_NUMBERS, WHITENING = 16, 0.25  # a voter with more keeps this many principal components
WAVES, GAMMA, RIDGE = 500, 0.4, 0.5  # random Fourier features of a Gaussian kernel, and the fit to them
DURATIONS_S = (0.01, 2.0)  # longer is simply held


class _Tokens(NamedTuple):
    values: Floats  # (tokens, MOMENTS, numbers)
    durations: Floats  # (tokens, 1), logarithms
    clips: Labels


def _sizes(sources: Arrays) -> Floats:
    """The mouth's width, the gap, the lips' thickness, A and B."""
    sizes = sources["sizes"][..., [OUTER_WIDTH, RAW_B, OUTER_HEIGHT, A, B]]
    sizes[..., 2] -= sizes[..., 1]
    return sizes


def _shape(sources: Arrays) -> Floats:
    """From the landmarks: both rings' widths, the gap in the middle and aside, each lip's height, the corners' lift."""
    xs, ys = sources["lips"][..., 0::2], sources["lips"][..., 1::2]
    widths = [xs[..., ring + RIGHT] - xs[..., ring + LEFT] for ring in (0, RING)]
    top, bottom, asides = ys[..., RING + TOP], ys[..., RING + BOTTOM], np.array([RING - 3, RING + 3])
    aside = (ys[..., BOTTOM + asides] - ys[..., TOP + asides]).mean(axis=-1)
    lift = top + bottom - ys[..., LEFT] - ys[..., RIGHT]
    return np.stack([*widths, bottom - top, aside, top - ys[..., TOP], ys[..., BOTTOM] - bottom, lift], axis=-1)


class Voter(NamedTuple):
    read: Callable[[Arrays], Floats]
    straying: float = 1.0  # times the usual offset and noise


# Edges differ between faces in more ways than sizes do.
VOTERS = {
    "sizes": Voter(_sizes),
    "shape": Voter(_shape),
    "edges": Voter(lambda sources: folded(sources["edges"], MOUTH_CELLS), straying=2.0),
    "jaw": Voter(lambda sources: folded(sources["jaw_edges"], JAW_CELLS), straying=2.0),
}


def log_durations(samples: Sequence[Sample]) -> Floats:
    return np.asarray(np.log(np.clip([sample.token.end_s - sample.token.start_s for sample in samples], *DURATIONS_S)))


def fit(sources: Arrays, samples: Sequence[Sample], labels: Labels, chance: np.random.Generator) -> Arrays:
    return nested(**{name: _fit(voter, sources, samples, labels, chance) for name, voter in VOTERS.items()})


def scores(learnt: Arrays, sources: Arrays, samples: Sequence[Sample]) -> Floats:
    """`samples` must hold all the measured vowels of each of their recordings."""
    votes = []
    for name, voter in VOTERS.items():
        if own := part(learnt, name):
            tokens = _projected(own, _tokens(voter, sources, samples))
            votes.append(_waves(own, _features(own, tokens)) @ own["weights"])
    return np.asarray(np.mean(votes, axis=0))


def _fit(
    voter: Voter, sources: Arrays, samples: Sequence[Sample], labels: Labels, chance: np.random.Generator
) -> Arrays:
    tokens, copies, learnt = _tokens(voter, sources, samples), max(COPIES, LEAST_ROWS // len(samples)), Arrays()
    if tokens.values.shape[-1] > MOST_NUMBERS:
        learnt["basis"] = basis(_centred(tokens, tokens.values.mean(axis=(0, 1))), MOST_NUMBERS, WHITENING)
    tokens = _projected(learnt, tokens)
    learnt["usual_sizes"] = tokens.values.mean(axis=(0, 1))
    learnt["usual_variances"] = tokens.values.var(axis=(0, 1)) + 0.01
    learnt["usual_duration"] = tokens.durations.mean(axis=0)
    values, durations, clips = zip(*(_made_up(learnt, tokens, voter, chance) for _ in range(copies)), strict=True)
    apart = np.add(clips, np.arange(copies)[:, None] * (tokens.clips.max() + 1))
    features = _features(learnt, _Tokens(np.concatenate(values), np.concatenate(durations), apart.ravel()))
    learnt |= fit_scaler(features)
    learnt["frequencies"] = chance.normal(0, np.sqrt(2 * GAMMA / features.shape[1]), (features.shape[1], WAVES))
    learnt["phases"] = chance.uniform(0, 2 * np.pi, WAVES)
    labels = np.tile(labels, copies)
    roots = np.sqrt(balancing_weights(labels)).astype(np.float32)[:, None]
    waves, targets = _waves(learnt, features) * roots, np.eye(labels.max() + 1, dtype=np.float32)[labels] * roots
    return learnt | {"weights": np.linalg.solve(waves.T @ waves + RIDGE * np.eye(WAVES), waves.T @ targets)}


def _tokens(voter: Voter, sources: Arrays, samples: Sequence[Sample]) -> _Tokens:
    clips = np.unique([sample.clip.name for sample in samples], return_inverse=True)[1]
    return _Tokens(voter.read(sources), log_durations(samples)[:, None], clips)


def _projected(learnt: Arrays, tokens: _Tokens) -> _Tokens:
    return tokens._replace(values=np.tensordot(tokens.values, learnt["basis"], 1)) if "basis" in learnt else tokens


def _made_up(learnt: Arrays, tokens: _Tokens, voter: Voter, chance: np.random.Generator) -> _Tokens:
    """Each recording, as another speaker might have said it."""
    (count, _, kinds), usual, clips = tokens.values.shape, learnt["usual_sizes"], tokens.clips
    each = (clips.max() + 1, 1, kinds)
    gains = np.exp(chance.normal(0, LOG_GAIN, (each[0], 1, 1)) + chance.normal(0, LOG_OWN_GAIN, each))
    noise = chance.normal(0, FRAME_NOISE, tokens.values.shape) + chance.normal(0, TOKEN_NOISE, (count, 1, kinds))
    strays = (chance.normal(0, OFFSET, each)[clips] + noise) * voter.straying * np.sqrt(learnt["usual_variances"])
    durations = tokens.durations + chance.normal(0, LOG_DURATION_NOISE, (count, 1))
    return _Tokens((tokens.values - usual) * gains[clips] + usual + strays, durations, clips)


def _features(learnt: Arrays, tokens: _Tokens) -> Floats:
    """Each number's level, slope and bend, and the duration, all relative to the recording."""
    values = _centred(tokens, learnt["usual_sizes"])
    variances = _clip_means(np.square(values).mean(axis=1), tokens.clips, learnt["usual_variances"])
    values /= np.sqrt(variances + PRIOR_SPREAD * learnt["usual_variances"])[:, None]
    level = values.mean(axis=1)
    durations = tokens.durations - _clip_means(tokens.durations, tokens.clips, learnt["usual_duration"])
    return np.hstack([level, values[:, -1] - values[:, 0], values[:, MOMENTS // 2] - level, durations])


def _centred(tokens: _Tokens, usual: Floats) -> Floats:
    return np.asarray(tokens.values - _clip_means(tokens.values.mean(axis=1), tokens.clips, usual)[:, None])


def _clip_means(values: Floats, clips: Labels, usual: Floats) -> Floats:
    sums = np.column_stack([np.bincount(clips, column) for column in values.T])
    return np.asarray((sums + PRIOR_TOKENS * usual) / (np.bincount(clips)[:, None] + PRIOR_TOKENS))[clips]


def _waves(learnt: Arrays, features: Floats) -> Floats:
    angles = scaled(features, learnt).astype(np.float32) @ learnt["frequencies"].astype(np.float32)
    angles += learnt["phases"].astype(np.float32)
    return np.asarray(np.cos(angles, out=angles) * np.float32(2 / angles.shape[1]) ** 0.5)
