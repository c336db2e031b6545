"""Methods that are fitted to a speaker, and the stored form of a fit."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np

from analysis.arrays import Floats
from analysis.measuring.method import Method, Mouth
from analysis.measuring.opening import Opening

FIT_FORMAT = 1

Model = dict[str, Any]  # a method's own parameters, as plain JSON values
Fit = dict[str, Any]  # `format`, `method`, the counts `frames` and `marked`, and `model`


class Fittable(Method):
    """Fitting shows it a speaker's frames through `observe`, then hands all that it noted to `fit`."""

    LEAST_EXAMPLES: ClassVar[int] = 5  # frames of a kind, below which that kind is not learnt

    @abstractmethod
    def observe(self, mouth: Mouth, mark: Opening | None) -> Any:
        """What fitting needs of one frame. `mark` is the true opening, where someone has marked it."""

    @classmethod
    @abstractmethod
    def fit(cls, observations: Sequence[Any]) -> Model: ...

    @classmethod
    @abstractmethod
    def load(cls, model: Model) -> Self:
        """Raises KeyError, TypeError or ValueError for a damaged model."""


def stored_array(values: Any, *shape: int) -> Floats:
    """Numbers from a model, which must be finite and fill `shape`."""
    array = np.array(values, float).reshape(shape)
    if not np.isfinite(array).all():
        raise ValueError("not finite")
    return array
