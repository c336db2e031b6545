"""Kernel ridge regression onto classes, in single precision."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from analysis.arrays import Floats
from analysis.classifying.classifier import Labels

GAMMA = 0.5  # for features whose variances add up to 1
METRIC_POWER, METRIC_FLOOR, METRIC_TOKENS = 0.35, 0.01, 400


def squared_distances(some: Floats, others: Floats) -> Floats:
    distances = some @ others.T
    distances *= -2
    distances += np.square(some).sum(axis=1)[:, None]
    distances += np.square(others).sum(axis=1)
    return np.asarray(distances)


def gaussian_kernel(some: Floats, others: Floats) -> Floats:
    exponents = squared_distances(some, others)
    exponents *= -GAMMA
    return np.asarray(np.exp(exponents, out=exponents))


def solve(kernel: Floats, labels: Labels, ridge: Floats) -> Floats:
    """Uses up `kernel`."""
    kernel[np.diag_indices(len(kernel))] += ridge
    factor = cho_factor(kernel.T, overwrite_a=True, check_finite=False)
    return np.asarray(cho_solve(factor, np.eye(labels.max() + 1, dtype=np.float32)[labels], check_finite=False))


def learn_metric(features: Floats, scales: Floats, vowels: Labels, ridge: Floats) -> Floats:
    """A linear map that stretches the directions in which a first fit's answers change most.

    This is one step of a recursive feature machine (Radhakrishnan and others): the average outer product of gradients.
    """
    points = features * scales
    points /= np.sqrt(points.var(axis=0).sum() + 1e-9)
    kernel, some = gaussian_kernel(points, points), slice(None, None, len(points) // METRIC_TOKENS + 1)
    near, outer = kernel[some].copy(), np.zeros((points.shape[1],) * 2, np.float32)
    for duals in solve(kernel, vowels, ridge).T:
        gradients = (near * duals) @ points - (near @ duals)[:, None] * points[some]
        outer += gradients.T @ gradients
    strengths, axes = np.linalg.eigh(outer)
    metric = scales[:, None] * axes * (strengths.clip(0) / (strengths.mean() + 1e-12) + METRIC_FLOOR) ** METRIC_POWER
    return np.asarray(metric / np.sqrt((features @ metric).var(axis=0).sum() + 1e-9))
