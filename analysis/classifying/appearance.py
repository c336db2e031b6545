"""Numbers that describe a crop of the face, whatever its brightness and contrast."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from analysis.arrays import Floats
from analysis.classifying.archives import Arrays
from analysis.classifying.samples import MOMENTS, Clip, Sample

LUMA = np.array([0.299, 0.587, 0.114], np.float32)
FREQUENCIES = 12  # of the cosine transform, each way
MOUTH_CELLS, JAW_CELLS = (8, 6), (12, 7)  # rows and columns over which edges are pooled
DIRECTIONS = 8
CHUNK = 32  # samples described at once: more would not fit the processor's cache


class Describer:
    """Remembers each sample's numbers. They come from that sample alone, so folds may share them."""

    def __init__(self) -> None:
        self._known = WeakKeyDictionary[Clip, dict[int, Arrays]]()  # by token; forgotten with the clip

    def __call__(self, samples: Sequence[Sample]) -> Arrays:
        """Each source of features, as (samples, MOMENTS, numbers)."""
        new = [sample for sample in samples if sample.index not in self._known.setdefault(sample.clip, {})]
        for some in (new[at : at + CHUNK] for at in range(0, len(new), CHUNK)):
            sources = _sources(some)
            for row, sample in enumerate(some):
                self._known[sample.clip][sample.index] = {name: values[row] for name, values in sources.items()}
        rows = [self._known[sample.clip][sample.index] for sample in samples]
        return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def _sources(samples: Sequence[Sample]) -> Arrays:
    spectrum, edges = describe(np.array([sample.crops for sample in samples], np.float32) @ LUMA, MOUTH_CELLS)
    jaw_spectrum, jaw_edges = describe(np.array([sample.jaws for sample in samples], np.float32), JAW_CELLS)
    return {
        "spectrum": spectrum,
        "edges": edges,
        "lips": np.array([sample.lips.reshape(MOMENTS, -1) for sample in samples]),
        "jaw_spectrum": jaw_spectrum,
        "jaw_edges": jaw_edges,
        "sizes": np.array([sample.sizes for sample in samples]),
    }


def describe(grey: Floats, cells: tuple[int, int]) -> tuple[Floats, Floats]:
    """For crops (..., height, width): their coarse cosine transform, and how strong their edges are by direction."""
    grey = grey - grey.mean(axis=(-2, -1), keepdims=True)
    grey /= grey.std(axis=(-2, -1), keepdims=True) + 1e-3
    *lead, height, width = grey.shape
    spectrum = _cosines(height) @ grey @ _cosines(width).T
    down, across = np.gradient(grey, axis=(-2, -1))
    rows, columns = _tents(height, cells[0]), _tents(width, cells[1]).T
    angles = np.arange(DIRECTIONS, dtype=np.float32) * (2 * np.pi / DIRECTIONS)
    edges = [rows @ np.maximum(across * np.cos(angle) + down * np.sin(angle), 0) @ columns for angle in angles]
    return spectrum.reshape(*lead, -1)[..., 1:], np.sqrt(np.stack(edges, axis=-1).reshape(*lead, -1))


def folded(edges: Floats, cells: tuple[int, int]) -> Floats:
    """A crop's edges with its two halves added as mirror images, which takes out light from one side."""
    grid = edges.reshape(*edges.shape[:-1], *cells, DIRECTIONS)
    mirrored = grid[..., ::-1, (DIRECTIONS // 2 - np.arange(DIRECTIONS)) % DIRECTIONS]
    return np.asarray((grid + mirrored)[..., : (cells[1] + 1) // 2, :].reshape(*edges.shape[:-1], -1))


def basis(values: Floats, components: int, whitening: float) -> Floats:
    """The leading principal components, each divided by this power of its variance."""
    frames = values.reshape(-1, values.shape[-1])
    frames = frames - frames.mean(axis=0)
    variances, axes = (found[..., -components:] for found in np.linalg.eigh(frames.T @ frames / len(frames)))
    return np.asarray(axes / np.maximum(variances, 1e-4 * variances[-1] + 1e-9) ** whitening)


def _cosines(pixels: int) -> Floats:
    return np.cos(np.pi * np.outer(np.arange(FREQUENCIES), np.arange(pixels) + 0.5) / pixels).astype(np.float32)


def _tents(pixels: int, cells: int) -> Floats:
    """Each pixel's share in each cell."""
    places = (np.arange(pixels) + 0.5) / pixels * cells - 0.5
    return np.maximum(1 - abs(places - np.arange(cells)[:, None]), 0).astype(np.float32)
