"""What the JAX classifiers share: layers, the training loop, and scoring in batches."""

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, ClassVar

import jax
import jax.numpy as jnp
import numpy as np
import optax

from analysis.arrays import Floats
from analysis.classifying.archives import Arrays, nested, part
from analysis.classifying.classifier import Classifier, Labels, Progress, balancing_weights, ignore
from analysis.classifying.samples import Sample

Weights = dict[str, Any]
BATCH = 32
LEAST_STEPS = 300  # a small corpus gets more epochs
MOST_STEPS = 20_000  # and a very large one fewer
WEIGHT_DECAY = 0.01
LARGEST_GRADIENT = 1.0
WARM_UP = 0.1  # share of the steps over which the learning rate rises


class Network(Classifier):
    """Trained with Adam on cross-entropy, drawing the classes equally often."""

    epochs: ClassVar[int]
    learning_rate: ClassVar[float]

    @abstractmethod
    def inputs(self, samples: Sequence[Sample]) -> Floats: ...

    @abstractmethod
    def first_weights(self, classes: int, inputs: Floats, chance: np.random.Generator) -> Arrays: ...

    @staticmethod
    @abstractmethod
    def forward(weights: Weights, batch: Any) -> tuple[Any, Any]:
        """The logits, and a penalty to add to the loss."""

    def varied(self, batch: Floats, chance: np.random.Generator) -> Floats:
        """A training batch, changed in ways that leave its classes as they are."""
        return batch

    def fit(self, samples: Sequence[Sample], labels: Labels, on_progress: Progress = ignore) -> Arrays:
        chance, inputs = np.random.default_rng(self.options.seed), self.inputs(samples)
        weights = self.first_weights(int(labels.max()) + 1, inputs, chance)
        per_epoch = min(math.ceil(len(labels) / BATCH), MOST_STEPS // self.epochs)
        epochs = max(self.epochs, math.ceil(LEAST_STEPS / per_epoch))
        shares, state, history = balancing_weights(labels) / len(labels), _optimiser().init(weights), []
        for epoch in range(epochs):
            figures = []
            for index, rows in enumerate(chance.choice(len(labels), (per_epoch, BATCH), p=shares)):
                rate = self.learning_rate * _pace((epoch + (index + 0.5) / per_epoch) / epochs)
                batch = self.varied(inputs[rows], chance)
                weights, state, seen = _step(self.forward)(weights, state, batch, labels[rows], rate)
                figures.append(seen)
            history.append(np.mean(jax.device_get(figures), axis=0))
            on_progress((epoch + 1) / epochs)
        return {**nested(weights=jax.device_get(weights)), "history": np.array(history)}

    def scores(self, learnt: Arrays, samples: Sequence[Sample]) -> Floats:
        inputs, weights = self.inputs(samples), part(learnt, "weights")
        # Batches of one size are compiled once.
        rows = np.arange(math.ceil(len(inputs) / BATCH) * BATCH).reshape(-1, BATCH) % len(inputs)
        return np.concatenate([_compiled(self.forward)(weights, inputs[some])[0] for some in rows])[: len(inputs)]


def new_layer(name: str, shape: tuple[int, ...], chance: np.random.Generator, gain: float = 1.0) -> Arrays:
    """He's starting weights. The last axis counts the outputs."""
    sd = gain * math.sqrt(2 / math.prod(shape[:-1]))
    return {name: chance.normal(0, sd, shape).astype(np.float32), f"{name}.bias": np.zeros(shape[-1], np.float32)}


def dense(weights: Weights, name: str, values: Any) -> Any:
    flat = values.reshape(-1, values.shape[-1]) @ weights[name] + weights[f"{name}.bias"]
    return flat.reshape(*values.shape[:-1], -1)


def normalised(values: Any, axis: int | tuple[int, ...] = -1) -> Any:
    """In place of batch normalisation, this uses each sample alone, so that no sample sways another."""
    return jax.nn.standardize(values, axis=axis, epsilon=1e-5)


def _pace(share_done: float) -> float:
    return min(share_done / WARM_UP, (1 - share_done) / (1 - WARM_UP))


def _optimiser() -> Any:
    return optax.flatten(
        optax.chain(optax.clip_by_global_norm(LARGEST_GRADIENT), optax.adamw(1.0, weight_decay=WEIGHT_DECAY))
    )


@cache
def _compiled(forward: Callable[..., Any]) -> Callable[..., Any]:
    return jax.jit(forward)


@cache
def _step(forward: Callable[..., Any]) -> Callable[..., Any]:
    def loss(weights: Weights, batch: Any, labels: Any) -> tuple[Any, Any]:
        logits, penalty = forward(weights, batch)
        entropy = optax.softmax_cross_entropy_with_integer_labels(logits, labels).mean()
        return entropy + penalty, jnp.array([entropy, (logits.argmax(axis=1) == labels).mean()])

    def step(weights: Weights, state: Any, batch: Any, labels: Any, rate: float) -> tuple[Weights, Any, Any]:
        gradients, figures = jax.grad(loss, has_aux=True)(weights, batch, labels)
        updates, state = _optimiser().update(gradients, state, weights)
        return jax.tree.map(lambda weight, update: weight + rate * update, weights, updates), state, figures

    return jax.jit(step)
