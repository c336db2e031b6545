"""Numbers that describe a mouth crop, whatever its brightness and contrast."""

import numpy as np

from analysis.arrays import Floats, Image

LUMA = np.array([0.299, 0.587, 0.114], np.float32)
FREQUENCIES = 12  # of the cosine transform, each way
CELLS, DIRECTIONS = (8, 6), 8  # rows and columns over which edges are pooled


def describe(crops: Image) -> tuple[Floats, Floats]:
    """For crops (..., height, width, 3): their coarse cosine transform, and how strong their edges are by direction."""
    grey = crops.astype(np.float32) @ LUMA
    grey -= grey.mean(axis=(-2, -1), keepdims=True)
    grey /= grey.std(axis=(-2, -1), keepdims=True) + 1e-3
    *lead, height, width = grey.shape
    spectrum = _cosines(height) @ grey @ _cosines(width).T
    down, across = np.gradient(grey, axis=(-2, -1))
    rows, columns = _tents(height, CELLS[0]), _tents(width, CELLS[1]).T
    angles = np.arange(DIRECTIONS, dtype=np.float32) * (2 * np.pi / DIRECTIONS)
    edges = [rows @ np.maximum(across * np.cos(angle) + down * np.sin(angle), 0) @ columns for angle in angles]
    return spectrum.reshape(*lead, -1)[..., 1:], np.sqrt(np.stack(edges, axis=-1).reshape(*lead, -1))


def _cosines(pixels: int) -> Floats:
    return np.cos(np.pi * np.outer(np.arange(FREQUENCIES), np.arange(pixels) + 0.5) / pixels).astype(np.float32)


def _tents(pixels: int, cells: int) -> Floats:
    """Each pixel's share in each cell."""
    places = (np.arange(pixels) + 0.5) / pixels * cells - 0.5
    return np.maximum(1 - abs(places - np.arange(cells)[:, None]), 0).astype(np.float32)
