"""How well predicted labels match true ones, as values that JSON can hold."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from analysis.arrays import Floats
from analysis.evaluating.shares import wilson

RESAMPLES = 1000


def confusion(true: Sequence[str], predicted: Sequence[str], classes: Sequence[str]) -> Floats:
    """Counts, with a row for each true class."""
    counts = np.zeros((len(classes), len(classes)), int)
    np.add.at(counts, (_numbers(true, classes), _numbers(predicted, classes)), 1)
    return counts


def scores(counts: Floats, classes: Sequence[str]) -> dict[str, Any]:
    """Means are over the classes that have tokens. A class that is never predicted has a precision of 0."""
    hits, tokens, said = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    present = np.flatnonzero(tokens)
    each = {
        "precision": hits / np.maximum(said, 1),
        "recall": hits / np.maximum(tokens, 1),
        "f": 2 * hits / np.maximum(tokens + said, 1),
    }
    return {
        "tokens": int(tokens.sum()),
        "accuracy": float(hits.sum() / tokens.sum()),
        "balanced_accuracy": float(each["recall"][present].mean()),
        **{name: float(values[present].mean()) for name, values in each.items()},
        "chance_accuracy": float(tokens.max() / tokens.sum()),  # of always saying the commonest class
        "chance_balanced_accuracy": 1 / len(present),
        "per_class": [
            {
                "class": classes[index],
                "tokens": int(tokens[index]),
                **{name: float(values[index]) for name, values in each.items()},
                "recall_interval": wilson(float(each["recall"][index]), int(tokens[index])),
            }
            for index in present.tolist()
        ],
    }


def intervals(true: Sequence[str], predicted: Sequence[str], units: Sequence[str], seed: int) -> dict[str, list[float]]:
    """95% intervals from resampling whole `units`, such as recordings, since tokens within one are alike.

    Resampling is too sure of a small or faultless sample, so no interval is narrower than Wilson's.
    """
    (_, rows), (_, columns) = np.unique(units, return_inverse=True), np.unique(true, return_inverse=True)
    tokens, hits = np.zeros((2, rows.max() + 1, columns.max() + 1))
    np.add.at(tokens, (rows, columns), 1)
    np.add.at(hits, (rows, columns), np.equal(true, predicted))
    chance, count = np.random.default_rng(seed), len(tokens)
    weights = (np.bincount(chance.integers(count, size=count), minlength=count) for _ in range(RESAMPLES))
    drawn = np.percentile([_accuracies(each @ hits, each @ tokens) for each in weights], [2.5, 97.5], axis=0).T
    totals = tokens.sum(axis=0)
    sizes = (totals.sum(), len(totals) ** 2 / (1 / totals).sum())  # the second: as telling as this many even tokens
    least = map(wilson, _accuracies(hits.sum(axis=0), totals), sizes)
    return {
        f"{name}_interval": [min(float(low), bounds[0]), max(float(high), bounds[1])]
        for name, (low, high), bounds in zip(("accuracy", "balanced_accuracy"), drawn, least, strict=True)
    }


def _accuracies(hits: Floats, tokens: Floats) -> tuple[float, float]:
    return hits.sum() / tokens.sum(), (hits[tokens > 0] / tokens[tokens > 0]).mean()


def _numbers(labels: Sequence[str], classes: Sequence[str]) -> list[int]:
    number = {name: index for index, name in enumerate(classes)}
    return [number[label] for label in labels]
