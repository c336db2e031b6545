"""`cnn`: the PointNet paper's 2D baseline, as a small Xception on the crop of the vowel's middle frame."""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from analysis.arrays import Floats
from analysis.classifying.archives import Arrays
from analysis.classifying.networks import Network, Weights, dense, new_layer, normalised
from analysis.classifying.samples import MOMENTS, Sample

STEM_PX = 4  # the first convolution's size and stride
WIDTHS = (16, 32, 64)  # after the stem, and after each block
KERNEL = 3
MOST_SHIFT_PX = 1
_PICTURE = (1, 2, 3)  # the axes of one sample


class Cnn(Network):
    epochs, learning_rate = 12, 0.006

    def inputs(self, samples: Sequence[Sample]) -> Floats:
        return np.array([sample.crops[MOMENTS // 2] for sample in samples])

    def first_weights(self, classes: int, inputs: Floats, chance: np.random.Generator) -> Arrays:
        weights = new_layer("stem", (STEM_PX**2 * 3, WIDTHS[0]), chance)
        for block, (before, after) in enumerate(pairwise(WIDTHS)):
            weights |= new_layer(f"{block}.shortcut", (before, after), chance)
            for layer, width in enumerate((before, after)):
                weights |= new_layer(f"{block}.{layer}.depthwise", (KERNEL**2, width), chance)
                weights |= new_layer(f"{block}.{layer}.pointwise", (width, after), chance)
        return weights | new_layer("classes", (WIDTHS[-1], classes), chance, gain=0.1)

    @staticmethod
    def forward(weights: Weights, batch: Any) -> tuple[Any, Any]:
        count, height, width, _ = batch.shape
        grid = (count, height // STEM_PX, width // STEM_PX)
        tiles = normalised(batch.astype(jnp.float32), _PICTURE).reshape(*grid[:2], STEM_PX, grid[2], -1)
        values = dense(weights, "stem", tiles.swapaxes(2, 3).reshape(*grid, -1))
        for block in range(len(WIDTHS) - 1):
            halved = _separable(weights, f"{block}.0", values)[:, ::2, ::2]
            values = _separable(weights, f"{block}.1", halved) + dense(
                weights, f"{block}.shortcut", values[:, ::2, ::2]
            )
        return dense(weights, "classes", jax.nn.relu(values).mean(axis=(1, 2))), 0.0

    def varied(self, batch: Floats, chance: np.random.Generator) -> Floats:
        return np.roll(batch, tuple(chance.integers(-MOST_SHIFT_PX, MOST_SHIFT_PX + 1, 2)), axis=(1, 2))


def _separable(weights: Weights, name: str, values: Any) -> Any:
    """Xception's layer. The depthwise part is a sum of shifted copies, since grouped convolutions are slow on a CPU."""
    (_, height, width, _), rim = values.shape, (KERNEL // 2, KERNEL // 2)
    padded = jnp.pad(jax.nn.relu(values), ((0, 0), rim, rim, (0, 0)))
    shifted = (padded[:, y : y + height, x : x + width] for y, x in product(range(KERNEL), repeat=2))
    spread = sum(copy * weight for copy, weight in zip(shifted, weights[f"{name}.depthwise"], strict=True))
    return normalised(dense(weights, f"{name}.pointwise", spread + weights[f"{name}.depthwise.bias"]), _PICTURE)
