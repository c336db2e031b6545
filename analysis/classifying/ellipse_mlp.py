"""`ellipse-mlp`: Czap's network on a, b and k of the inner lips' ellipse, from three frames in the vowel's middle."""

import warnings
from collections.abc import Sequence

import numpy as np

from analysis.arrays import Floats
from analysis.classifying.archives import Arrays
from analysis.classifying.classifier import Classifier, Labels, Progress, balancing_weights, fit_scaler, ignore, scaled
from analysis.classifying.samples import Sample

HIDDEN_PER_CLASS = 3  # as in the paper
ITERATIONS = 300  # of L-BFGS, which stands in for the paper's conjugate gradients
PENALTY = 1.0


class EllipseMlp(Classifier):
    needs = "ellipses"

    def fit(self, samples: Sequence[Sample], labels: Labels, on_progress: Progress = ignore) -> Arrays:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        features, hidden = _features(samples), HIDDEN_PER_CLASS * (labels.max() + 1)
        scaler = fit_scaler(features)
        network = MLPClassifier(
            (hidden,), "tanh", solver="lbfgs", alpha=PENALTY, max_iter=ITERATIONS, random_state=self.options.seed
        )
        # Left in place: folds train on several threads, where `catch_warnings` would undo another's filter.
        warnings.filterwarnings("ignore", "lbfgs failed to converge", ConvergenceWarning)
        network.fit(scaled(features, scaler), labels, sample_weight=balancing_weights(labels))
        names = ("hidden", "output", "hidden_bias", "output_bias")
        return {**scaler, **dict(zip(names, network.coefs_ + network.intercepts_, strict=True))}

    def scores(self, learnt: Arrays, samples: Sequence[Sample]) -> Floats:
        hidden = np.tanh(scaled(_features(samples), learnt) @ learnt["hidden"] + learnt["hidden_bias"])
        scores = hidden @ learnt["output"] + learnt["output_bias"]
        return np.hstack([-scores, scores]) if scores.shape[1] == 1 else scores  # two classes share one output


def _features(samples: Sequence[Sample]) -> Floats:
    return np.array([sample.ellipses.ravel() for sample in samples], float)
