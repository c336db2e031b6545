"""`pointnet`: PointNet with input and feature transforms, shared layers and max pooling, narrowed to suit a CPU."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from analysis.arrays import Floats
from analysis.classifying.archives import Arrays
from analysis.classifying.networks import Network, Weights, dense, new_layer, normalised
from analysis.classifying.samples import Sample

UNIT_MM = 10.0  # a fixed scale, since the size of the lips tells vowels apart
FEATURES = 16  # of each point, at the feature transform
TRANSFORM_WIDTHS, SHARED_WIDTHS, HEAD_WIDTH = (16,), (32, 64), 64
ORTHOGONALITY = 0.001  # PointNet's weight for keeping the feature transform near a rotation
JITTER = 0.01  # in `UNIT_MM`


class PointNet(Network):
    needs = "cloud"
    epochs, learning_rate = 20, 0.005

    def inputs(self, samples: Sequence[Sample]) -> Floats:
        return np.array([sample.cloud for sample in samples]) / np.float32(UNIT_MM)

    def first_weights(self, classes: int, inputs: Floats, chance: np.random.Generator) -> Arrays:
        return {
            **_new_pool("input", (3, *TRANSFORM_WIDTHS), chance),
            **new_layer("input.matrix", (TRANSFORM_WIDTHS[-1], 3 * 3), chance, gain=0),
            **new_layer("points", (3, FEATURES), chance),
            **_new_pool("feature", (FEATURES, *TRANSFORM_WIDTHS), chance),
            **new_layer("feature.matrix", (TRANSFORM_WIDTHS[-1], FEATURES**2), chance, gain=0),
            **_new_pool("global", (FEATURES, *SHARED_WIDTHS), chance),
            **new_layer("head", (SHARED_WIDTHS[-1], HEAD_WIDTH), chance),
            **new_layer("classes", (HEAD_WIDTH, classes), chance, gain=0.1),
        }

    @staticmethod
    def forward(weights: Weights, batch: Any) -> tuple[Any, Any]:
        points = jax.nn.relu(dense(weights, "points", batch @ _transform(weights, "input", batch)))
        turn = _transform(weights, "feature", points)
        whole = _pool(weights, "global", points @ turn, len(SHARED_WIDTHS))
        skew = jnp.square(turn @ turn.mT - jnp.eye(FEATURES)).sum(axis=(1, 2)).mean()
        return dense(weights, "classes", jax.nn.relu(dense(weights, "head", whole))), ORTHOGONALITY * skew

    def varied(self, batch: Floats, chance: np.random.Generator) -> Floats:
        return np.asarray(batch + JITTER * chance.standard_normal(batch.shape, np.float32))


def _new_pool(name: str, widths: tuple[int, ...], chance: np.random.Generator) -> Arrays:
    layers = (new_layer(f"{name}.{index}", shape, chance) for index, shape in enumerate(pairwise(widths)))
    return {key: array for layer in layers for key, array in layer.items()}


def _pool(weights: Weights, name: str, points: Any, layers: int) -> Any:
    """The same layers on every point, then each feature's largest value, which no order of the points changes."""
    for index in range(layers - 1):
        points = jax.nn.relu(dense(weights, f"{name}.{index}", points))
    return normalised(dense(weights, f"{name}.{layers - 1}", points).max(axis=1))


def _transform(weights: Weights, name: str, points: Any) -> Any:
    """A T-Net: a matrix for each cloud, which starts as the identity."""
    size, whole = points.shape[-1], _pool(weights, name, points, len(TRANSFORM_WIDTHS))
    return jnp.eye(size) + dense(weights, f"{name}.matrix", whole).reshape(-1, size, size) / size
