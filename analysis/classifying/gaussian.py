"""`gaussian`: one Gaussian per class on the A-B plane, from the vowel's middle frame. Classes are equally likely."""

from collections.abc import Sequence

import numpy as np

from analysis.arrays import Floats
from analysis.classifying.archives import Arrays
from analysis.classifying.classifier import Classifier, Labels, Progress, ignore
from analysis.classifying.samples import MOMENTS, Sample, plane

LEAST_VARIANCE_MM2 = 0.25  # measuring is no finer; it also gives a spread to a class of one token


class Gaussian(Classifier):
    def fit(self, samples: Sequence[Sample], labels: Labels, on_progress: Progress = ignore) -> Arrays:
        points = self._points(samples)
        classes = [points[labels == label] for label in range(labels.max() + 1)]
        return {
            "means": np.array([own.mean(axis=0) for own in classes]),
            "covariances": np.array([np.cov(own.T, bias=True) + LEAST_VARIANCE_MM2 * np.eye(2) for own in classes]),
        }

    def scores(self, learnt: Arrays, samples: Sequence[Sample]) -> Floats:
        offsets, covariances = self._points(samples)[:, None] - learnt["means"], learnt["covariances"]
        distances = np.einsum("nci,cij,ncj->nc", offsets, np.linalg.inv(covariances), offsets)
        return np.asarray(-(distances + np.linalg.slogdet(covariances)[1]) / 2)

    def _points(self, samples: Sequence[Sample]) -> Floats:
        return np.array([sample.sizes[MOMENTS // 2, plane(self.options.raw)] for sample in samples], float)
