"""Three-state, left-to-right hidden Markov models with Gaussian mixtures, trained by Baum-Welch.

A model is `means` and `variances` (states, mixtures, features), `weights` (states, mixtures) and `stay` (states), the
chance of remaining in a state. A series starts in the first state and leaves from the last.
"""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from analysis.arrays import Floats
from analysis.classifying.archives import Arrays

STATES, MIXTURES = 3, 3
ITERATIONS = 12
LEAST_VARIANCE = 0.02  # of standardised features; closed lips would otherwise have none
PRIOR_STEPS = 2.0  # each Gaussian is drawn towards its state's spread by this much data, so that few tokens suffice
FIRST_SPREAD = 0.5  # of a state's deviation, between its mixtures' starting means


def train(series: Sequence[Floats], chance: np.random.Generator) -> Arrays:
    """From series of shape (steps, features), each at least `STATES` long."""
    batches = [np.array(list(same)) for _, same in groupby(sorted(series, key=len), len)]
    steps = np.concatenate([batch.reshape(-1, batch.shape[2]) for batch in batches])
    thirds = np.concatenate([np.tile(np.arange(b.shape[1]) * STATES // b.shape[1], len(b)) for b in batches])
    start = np.array([[steps[thirds == state].mean(axis=0)] for state in range(STATES)])
    spread = np.array([[steps[thirds == state].var(axis=0)] for state in range(STATES)]) + LEAST_VARIANCE
    model = {
        "means": start + FIRST_SPREAD * np.sqrt(spread) * chance.standard_normal((STATES, MIXTURES, steps.shape[1])),
        "variances": spread.repeat(MIXTURES, axis=1),
        "weights": np.full((STATES, MIXTURES), 1 / MIXTURES),
        "stay": np.full(STATES, 0.5),
    }
    for _ in range(ITERATIONS):
        shares = np.concatenate([_shares(model, batch).reshape(-1, STATES * MIXTURES) for batch in batches])
        counts = shares.sum(axis=0).reshape(STATES, MIXTURES, 1) + PRIOR_STEPS
        means = ((shares.T @ steps).reshape(STATES, MIXTURES, -1) + PRIOR_STEPS * start) / counts
        squares = ((shares.T @ steps**2).reshape(STATES, MIXTURES, -1) + PRIOR_STEPS * (spread + start**2)) / counts
        model = {
            "means": means,
            "variances": np.maximum(squares - means**2, LEAST_VARIANCE),
            "weights": counts[..., 0] / counts.sum(axis=1),
            "stay": 1 - (len(series) + 1) / counts.sum(axis=(1, 2)),  # every series leaves each state once
        }
    return model


def emissions(model: Arrays, steps: Floats) -> Floats:
    """Log densities, (..., states), of steps (..., features)."""
    return np.asarray(np.logaddexp.reduce(_components(model, steps), axis=-1))


def best_path_scores(model: Arrays, batch: Floats) -> Floats:
    """Viterbi's log likelihood for each series of a batch (series, steps, features)."""
    return np.asarray(_sweep(emissions(model, batch), model["stay"], np.maximum)[:, -1, -1] + _moves(model["stay"])[-1])


def decode(emitted: Floats, stay: Floats, entry: Floats) -> list[tuple[int, int, int]]:
    """Viterbi's best series of models, as (first step, step after the last, model).

    `emitted` is (steps, models, states), `stay` (models, states), and `entry[i, j]` the log chance that model j follows
    model i. The series may begin and end in the middle of a model, as a recording may.
    """
    stays, moves, models = np.log(stay), _moves(stay), np.arange(len(stay))
    moved = np.zeros(emitted.shape, bool)
    before = np.zeros(emitted.shape[:2], np.int16)
    best, arriving = emitted[0], np.empty(stay.shape)
    for step in range(1, len(emitted)):
        leaving = best + moves
        joins = leaving[:, -1:] + entry
        before[step] = joins.argmax(axis=0)
        arriving[:, 0], arriving[:, 1:] = joins[before[step], models], leaving[:, :-1]
        moved[step] = arriving > best + stays
        best = np.maximum(arriving, best + stays) + emitted[step]
    model, state = divmod(int(best.argmax()), STATES)
    found, end = [], len(emitted)
    for step in range(len(emitted) - 1, 0, -1):
        if moved[step, model, state] and (state := (state - 1) % STATES) == STATES - 1:
            found.append((step, end, model))
            model, end = int(before[step, model]), step
    return [(0, end, model), *reversed(found)]


def _moves(stay: Floats) -> Floats:
    return np.asarray(np.log1p(-stay))


def _components(model: Arrays, steps: Floats) -> Floats:
    means, variances = (model[name].reshape(STATES * MIXTURES, -1) for name in ("means", "variances"))
    fixed = np.log(model["weights"]).ravel() - (np.log(2 * np.pi * variances) + means**2 / variances).sum(axis=1) / 2
    densities = fixed + steps @ (means / variances).T - steps**2 @ (0.5 / variances).T
    return np.asarray(densities.reshape(*steps.shape[:-1], STATES, MIXTURES))


def _sweep(emitted: Floats, stay: Floats, join: np.ufunc) -> Floats:
    """The log chance of each series so far, ending in each state: summed over paths or the best, as `join` has it."""
    stays, moves = np.log(stay), _moves(stay)[:-1]
    reached = np.full(emitted.shape, -np.inf)
    reached[:, 0, 0] = emitted[:, 0, 0]
    for step in range(1, emitted.shape[1]):
        now = reached[:, step - 1] + stays
        now[:, 1:] = join(now[:, 1:], reached[:, step - 1, :-1] + moves)
        reached[:, step] = now + emitted[:, step]
    return reached


def _shares(model: Arrays, batch: Floats) -> Floats:
    """The chance that each step of each series came from each Gaussian."""
    components = _components(model, batch)
    emitted = np.logaddexp.reduce(components, axis=-1)
    forward = _sweep(emitted, model["stay"], np.logaddexp)
    backward = _sweep(emitted[:, ::-1, ::-1], model["stay"][::-1], np.logaddexp)[:, ::-1, ::-1]
    # Between them, the two sweeps count the step's own density twice, and every move but that out of its state.
    states = forward + backward - emitted + _moves(model["stay"])
    states -= np.logaddexp.reduce(states, axis=-1, keepdims=True)
    return np.asarray(np.exp((states - emitted)[..., None] + components))
