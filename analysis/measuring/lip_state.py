"""`state-network` and `state-svc`: "Modelling lips-state detection using CNN for non-verbal communications".

Five distances across the outer lips decide between open and closed. A and B of open lips are the tracker's own.
scikit-learn fits the classifiers; they are stored and run as plain arrays.
"""

import warnings
from abc import abstractmethod
from collections.abc import Sequence
from math import nan
from typing import ClassVar, NamedTuple, Self

import numpy as np

from analysis.arrays import Floats
from analysis.measuring.fittable import Fittable, Model, stored_array
from analysis.measuring.landmarks import inner_ring
from analysis.measuring.method import Mouth
from analysis.measuring.opening import STATIONS, Opening
from analysis.measuring.pixels import PixelMethod

DISTANCES = ("left", "middle", "right", "diagonal_1", "diagonal_2")
# On the outer ring: mesh points 37, 0 and 267 above, and 84, 17 and 314 below.
_UPPER, _LOWER = [4, 5, 6, 4, 6], [16, 15, 14, 14, 16]

HIDDEN_UNITS = 32
MOST_EPOCHS = 350


class Example(NamedTuple):
    distances: Floats
    is_open: bool
    is_marked: bool


def five_distances(points: Floats) -> Floats:
    """Equations 1a to 1e, with every coefficient 1, in the units of `points`."""
    return np.asarray(np.hypot(*(points[_UPPER] - points[_LOWER]).T))


class LipState(Fittable):
    """Frames that nobody has marked are labelled by the default method. It also answers until there is a classifier."""

    extras = (*(f"{name}_px" for name in DISTANCES), "open_score")
    SHAPES: ClassVar[dict[str, tuple[int, ...]]]

    def __init__(self, arrays: dict[str, Floats] | None = None) -> None:
        self._arrays = arrays
        self._teacher = PixelMethod()

    @staticmethod
    @abstractmethod
    def _train(features: Floats, is_open: Floats) -> dict[str, Floats]: ...

    @staticmethod
    @abstractmethod
    def _decide(arrays: dict[str, Floats], features: Floats) -> float: ...

    def reset(self) -> None:
        self._teacher.reset()

    def observe(self, mouth: Mouth, mark: Opening | None) -> Example:
        seen = mark or self._teacher.measure(mouth)
        return Example(five_distances(mouth.points), seen is not None and seen.is_open, mark is not None)

    @classmethod
    def fit(cls, observations: Sequence[Example]) -> Model:
        """From the marked frames alone when they show both states often enough. Empty when even all frames do not."""
        for examples in ([example for example in observations if example.is_marked], observations):
            is_open = np.array([example.is_open for example in examples], bool)
            if min(is_open.sum(), (~is_open).sum()) >= cls.LEAST_EXAMPLES:
                distances = np.array([example.distances for example in examples])
                mean, spread = distances.mean(axis=0), distances.std(axis=0) + 1e-6
                arrays = {"mean": mean, "spread": spread, **cls._train((distances - mean) / spread, is_open)}
                return {name: np.asarray(array).tolist() for name, array in arrays.items()}
        return {}

    @classmethod
    def load(cls, model: Model) -> Self:
        if not model:
            return cls()
        shapes = {"mean": (len(DISTANCES),), "spread": (len(DISTANCES),), **cls.SHAPES}
        method = cls({name: stored_array(model[name], *shape) for name, shape in shapes.items()})
        method.score(np.zeros(len(DISTANCES)))  # fails if the arrays do not belong together
        return method

    def score(self, distances: Floats) -> float:
        """Above zero for open lips. NaN when there is no classifier."""
        if self._arrays is None:
            return nan
        return self._decide(self._arrays, (distances - self._arrays["mean"]) / self._arrays["spread"])

    def measure(self, mouth: Mouth) -> Opening:
        distances = five_distances(mouth.points)
        score, opening = self.score(distances), inner_ring(mouth.points)
        opening.is_open = score > 0 if self._arrays else self.observe(mouth, None).is_open
        if not opening.is_open:
            opening = Opening.closed(opening.left + opening.a / 2, float(opening.top[STATIONS // 2]))
        opening.extras = dict(zip(self.extras, (*(distances * mouth.view.step).tolist(), score), strict=True))
        return opening


class NetworkState(LipState):
    """Model I: one layer of 32 rectified units, trained by Adam on cross-entropy until the loss stops falling."""

    SHAPES = {
        "weights": (len(DISTANCES), HIDDEN_UNITS),
        "biases": (HIDDEN_UNITS,),
        "output": (HIDDEN_UNITS,),
        "bias": (),
    }

    @staticmethod
    def _train(features: Floats, is_open: Floats) -> dict[str, Floats]:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        network = MLPClassifier(
            (HIDDEN_UNITS,), learning_rate_init=0.01, max_iter=MOST_EPOCHS, tol=1e-3, random_state=0
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit(features, is_open)
        (weights, output), (biases, bias) = network.coefs_, network.intercepts_
        return {"weights": weights, "biases": biases, "output": output[:, 0], "bias": bias[0]}

    @staticmethod
    def _decide(arrays: dict[str, Floats], features: Floats) -> float:
        return float(np.maximum(features @ arrays["weights"] + arrays["biases"], 0) @ arrays["output"] + arrays["bias"])


class SvcState(LipState):
    """Model II: a support vector classifier with scikit-learn's defaults."""

    SHAPES = {"vectors": (-1, len(DISTANCES)), "weights": (-1,), "bias": ()}
    GAMMA = 1 / len(DISTANCES)  # what the default, "scale", comes to on standardised features

    @staticmethod
    def _train(features: Floats, is_open: Floats) -> dict[str, Floats]:
        from sklearn.svm import SVC

        svc = SVC(gamma=SvcState.GAMMA).fit(features, is_open)
        return {"vectors": svc.support_vectors_, "weights": svc.dual_coef_[0], "bias": svc.intercept_[0]}

    @staticmethod
    def _decide(arrays: dict[str, Floats], features: Floats) -> float:
        kernel = np.exp(-SvcState.GAMMA * ((arrays["vectors"] - features) ** 2).sum(axis=1))
        return float(kernel @ arrays["weights"] + arrays["bias"])
