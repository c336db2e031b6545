"""How `default` reads a face that it was not trained on: from five sizes of the lips, and how they move.

Each size is taken relative to its mean and spread over the vowels of the same recording, which needs no labels.
Training recordings are repeated as made-up speakers, with larger or smaller lips and movements.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats
from analysis.classifying.archives import Arrays
from analysis.classifying.classifier import Labels, balancing_weights, fit_scaler, scaled
from analysis.classifying.samples import MOMENTS, OUTER_HEIGHT, OUTER_WIDTH, RAW_B, A, B, Sample

# How far made-up speakers stray, as standard deviations. These are guesses at adults, not measurements.
OFFSETS_MM = (4.0, 2.5, 3.5, 5.0, 2.5)  # of the mouth's width, the gap, the lips' thickness, A and B
LOG_GAIN, LOG_OWN_GAIN = 0.25, 0.2  # of all movements together, and of each
FRAME_NOISE, TOKEN_NOISE = 0.2, 0.25  # in each size's own deviations
LOG_DURATION_NOISE = 0.15
COPIES, LEAST_ROWS = 4, 4000
# A recording with few vowels says little of its speaker, so the training set stands in for this much of it.
PRIOR_TOKENS, PRIOR_SPREAD = 0.25, 0.3
WAVES, GAMMA, RIDGE = 300, 0.25, 0.5  # random Fourier features of a Gaussian kernel, and the fit to them
DURATIONS_S = (0.01, 2.0)  # longer is simply held


class _Tokens(NamedTuple):
    sizes: Floats  # (tokens, MOMENTS, 5)
    durations: Floats  # (tokens, 1), logarithms
    clips: Labels


def log_durations(samples: Sequence[Sample]) -> Floats:
    return np.asarray(np.log(np.clip([sample.token.end_s - sample.token.start_s for sample in samples], *DURATIONS_S)))


def fit(samples: Sequence[Sample], labels: Labels, chance: np.random.Generator) -> Arrays:
    tokens, copies = _tokens(samples), max(COPIES, LEAST_ROWS // len(samples))
    learnt = {
        "usual_sizes": tokens.sizes.mean(axis=(0, 1)),
        "usual_variances": tokens.sizes.var(axis=(0, 1)) + 0.01,
        "usual_duration": tokens.durations.mean(axis=0),
    }
    features = np.concatenate([_features(learnt, _made_up(learnt, tokens, chance)) for _ in range(copies)])
    learnt |= fit_scaler(features)
    learnt["frequencies"] = chance.normal(0, np.sqrt(2 * GAMMA / features.shape[1]), (features.shape[1], WAVES))
    learnt["phases"] = chance.uniform(0, 2 * np.pi, WAVES)
    waves, labels = _waves(learnt, features), np.tile(labels, copies)
    weighted = waves.T * balancing_weights(labels).astype(np.float32)
    targets = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    return learnt | {"weights": np.linalg.solve(weighted @ waves + RIDGE * np.eye(WAVES), weighted @ targets)}


def scores(learnt: Arrays, spoken: Sequence[Sample]) -> Floats:
    """For all the measured vowels of one recording."""
    return np.asarray(_waves(learnt, _features(learnt, _tokens(spoken))) @ learnt["weights"])


def _tokens(samples: Sequence[Sample]) -> _Tokens:
    sizes = np.array([sample.sizes for sample in samples], float)[..., [OUTER_WIDTH, RAW_B, OUTER_HEIGHT, A, B]]
    sizes[..., 2] -= sizes[..., 1]
    clips = np.unique([sample.clip.name for sample in samples], return_inverse=True)[1]
    return _Tokens(sizes, log_durations(samples)[:, None], clips)


def _made_up(learnt: Arrays, tokens: _Tokens, chance: np.random.Generator) -> _Tokens:
    """Each recording, as another speaker might have said it."""
    (count, _, kinds), usual, clips = tokens.sizes.shape, learnt["usual_sizes"], tokens.clips
    each = (clips.max() + 1, 1, kinds)
    gains = np.exp(chance.normal(0, LOG_GAIN, (each[0], 1, 1)) + chance.normal(0, LOG_OWN_GAIN, each))
    noise = chance.normal(0, FRAME_NOISE, tokens.sizes.shape) + chance.normal(0, TOKEN_NOISE, (count, 1, kinds))
    sizes = (tokens.sizes - usual) * gains[clips] + usual + chance.normal(0, OFFSETS_MM, each)[clips]
    durations = tokens.durations + chance.normal(0, LOG_DURATION_NOISE, (count, 1))
    return _Tokens(sizes + noise * np.sqrt(learnt["usual_variances"]), durations, clips)


def _features(learnt: Arrays, tokens: _Tokens) -> Floats:
    """Each size's level, slope and bend, and the duration, all relative to the recording."""
    sizes = tokens.sizes - _clip_means(tokens.sizes.mean(axis=1), tokens.clips, learnt["usual_sizes"])[:, None]
    variances = _clip_means(np.square(sizes).mean(axis=1), tokens.clips, learnt["usual_variances"])
    sizes /= np.sqrt(variances + PRIOR_SPREAD * learnt["usual_variances"])[:, None]
    level, durations = (
        sizes.mean(axis=1),
        tokens.durations - _clip_means(tokens.durations, tokens.clips, learnt["usual_duration"]),
    )
    return np.hstack([level, sizes[:, -1] - sizes[:, 0], sizes[:, MOMENTS // 2] - level, durations])


def _clip_means(values: Floats, clips: Labels, usual: Floats) -> Floats:
    sums = np.column_stack([np.bincount(clips, column) for column in values.T])
    return np.asarray((sums + PRIOR_TOKENS * usual) / (np.bincount(clips)[:, None] + PRIOR_TOKENS))[clips]


def _waves(learnt: Arrays, features: Floats) -> Floats:
    angles = (scaled(features, learnt) @ learnt["frequencies"] + learnt["phases"]).astype(np.float32)
    return np.asarray(np.cos(angles) * (2 / WAVES) ** 0.5)
