"""Cubic splines, as small matrix products: importing SciPy would take longer than measuring a clip."""

from functools import cache

import numpy as np

from analysis.arrays import Floats


def _band_matrices(knots: Floats) -> tuple[Floats, Floats]:
    """Q and R of the natural cubic spline, for which `R @ second_derivatives == Q @ values` at the inner knots."""
    gaps = np.diff(knots)
    slopes = np.diff(np.eye(len(knots)), axis=0) / gaps[:, None]
    beside = np.diag(gaps[1:-1] / 6, 1)
    return np.diff(slopes, axis=0), np.diag((gaps[:-1] + gaps[1:]) / 3) + beside + beside.T


@cache
def smoother(length: int, p: float) -> Floats:
    """The matrix that smooths evenly spaced samples with de Boor's smoothing spline of parameter `p`."""
    q, r = _band_matrices(np.arange(length, dtype=float))
    return np.linalg.inv(np.eye(length) + (1 - p) / p * q.T @ np.linalg.solve(r, q))


def interpolate(knots: Floats, values: Floats, at: Floats) -> Floats:
    """The natural cubic spline through `values` at strictly rising `knots`."""
    q, r = _band_matrices(knots)
    bends = np.concatenate(([0], np.linalg.solve(r, q @ values), [0]))
    piece = np.clip(np.searchsorted(knots, at) - 1, 0, len(knots) - 2)
    gap = knots[piece + 1] - knots[piece]
    after = (at - knots[piece]) / gap
    before = 1 - after
    curve = ((before**3 - before) * bends[piece] + (after**3 - after) * bends[piece + 1]) * gap**2 / 6
    return np.asarray(before * values[piece] + after * values[piece + 1] + curve)
