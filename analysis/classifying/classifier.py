"""What every classifier is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats
from analysis.classifying.archives import Arrays
from analysis.classifying.samples import Need, Sample

Labels = NDArray[Any]  # class numbers, from 0, with none skipped
Progress = Callable[[float], object]  # gets the share done


def ignore(share: float) -> None:
    """The `Progress` of a caller who does not watch."""


@dataclass(frozen=True)
class Options:
    seed: int = 0
    raw: bool = False  # the tracker's A and B in place of the corrected ones


class Classifier(ABC):
    """All that it learns is in the arrays that `fit` returns, which it gets back in `scores`."""

    needs: ClassVar[Need] = "frames"

    def __init__(self, options: Options | None = None) -> None:
        self.options = options or Options()

    @abstractmethod
    def fit(self, samples: Sequence[Sample], labels: Labels, on_progress: Progress = ignore) -> Arrays:
        """An array named "history", if any, holds each epoch's training loss and accuracy."""

    def regroup(self, learnt: Arrays, samples: Sequence[Sample], labels: Labels) -> Arrays | None:
        """What `fit` would give, made sooner from a fit to the same samples' vowels. None if that saves nothing."""
        return None

    @abstractmethod
    def scores(self, learnt: Arrays, samples: Sequence[Sample]) -> Floats:
        """(samples, classes), highest for the likeliest. A sample's scores never depend on the others given."""


def parameter_count(learnt: Arrays) -> int:
    return sum(array.size for name, array in learnt.items() if name != "history")


def fit_scaler(features: Floats) -> Arrays:
    sd = features.std(axis=0)
    return {"mean": features.mean(axis=0), "sd": np.where(sd > 1e-6, sd, 1).astype(sd.dtype)}


def scaled(features: Floats, scaler: Arrays) -> Floats:
    return np.asarray((features - scaler["mean"]) / scaler["sd"])


def balancing_weights(labels: Labels, power: float = 1.0) -> Floats:
    """A weight for each sample, with a mean of 1. At `power` 1 every class weighs the same; at 0 every sample does."""
    weights = np.bincount(labels)[labels] ** -float(power)
    return np.asarray(weights / weights.mean())
