"""`hmm`: Liu, Feng and Beautemps's GMM-HMM on A, B and their derivatives, with Viterbi decoding."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from analysis.arrays import Floats
from analysis.classifying import markov
from analysis.classifying.archives import Arrays, nested, part
from analysis.classifying.classifier import Classifier, Labels, Progress, fit_scaler, ignore, scaled
from analysis.classifying.samples import Clip, Sample, plane

STEP_S = 0.02  # the paper's 50 frames a second. Other rates are resampled, so that one model serves any camera
MOST_STEPS = 100  # a longer vowel or pause is resampled to this, which bounds the time to train
MOST_PAUSES = 1500
LOST_S = 0.1  # from the nearest measured frame, beyond which nothing is known
CLOSED_MM = 0.5


class Hmm(Classifier):
    def fit(self, samples: Sequence[Sample], labels: Labels, on_progress: Progress = ignore) -> Arrays:
        """A model for each class, and one for whatever lies between vowels, if the recordings have any such time."""
        chance, series = np.random.default_rng(self.options.seed), self._series(samples)
        scaler = fit_scaler(np.concatenate(series))
        models = []
        for label in range(labels.max() + 1):
            models.append(markov.train([scaled(series[i], scaler) for i in np.flatnonzero(labels == label)], chance))
            on_progress(label / (labels.max() + 1))
        pauses = [pause for clip in dict.fromkeys(sample.clip for sample in samples) for pause in self._pauses(clip)]
        chosen = [scaled(pauses[index], scaler) for index in chance.permutation(len(pauses))[:MOST_PAUSES]]
        vowels = {name: np.array([model[name] for model in models]) for name in models[0]}
        pause = markov.train(chosen, chance) if chosen else {}
        return {**scaler, "shares": np.bincount(labels) / len(labels), **nested(vowels=vowels, pause=pause)}

    def scores(self, learnt: Arrays, samples: Sequence[Sample]) -> Floats:
        series, models, by_length = self._series(samples), _class_models(learnt), defaultdict(list)
        for index, steps in enumerate(series):
            by_length[len(steps)].append(index)
        scores = np.empty((len(series), len(models)))
        for indices in by_length.values():
            batch = scaled(np.array([series[index] for index in indices]), learnt)
            scores[indices] = np.column_stack([markov.best_path_scores(model, batch) for model in models])
        return scores

    def decode(self, learnt: Arrays, clip: Clip) -> list[tuple[float, float, int]]:
        """The vowels of a whole recording, as (start_s, end_s, class). None lies where the lips were not measured."""
        if not len(clip.measured):
            return []
        seen_s, curve = self._curve(clip)
        times_s = np.arange(STEP_S / 2, seen_s[-1] + STEP_S, STEP_S)
        steps, models, pause = _at(times_s, seen_s, curve), _class_models(learnt), part(learnt, "pause")
        nearest = np.rint(np.interp(times_s, seen_s, np.arange(len(seen_s)))).astype(int)
        silent = abs(times_s - seen_s[nearest]) > LOST_S
        if not pause:  # trained on held vowels alone, so only closed lips can part one from the next
            silent |= steps[:, 1] < CLOSED_MM
        models += [pause] if pause else []
        emitted = np.stack([markov.emissions(model, scaled(steps, learnt)) for model in models], axis=1)
        stay, classes = np.array([model["stay"] for model in models]), len(learnt["shares"])
        entry = np.tile(np.log([*learnt["shares"], 1.0][: len(models)]), (len(models), 1))
        if pause:  # lips cannot show where one vowel ends and the next begins, so a pause must come between
            entry[:classes, :classes] = -np.inf
        return [
            (round((first + start) * STEP_S, 3), round((first + end) * STEP_S, 3), model)
            for first, last in np.flatnonzero(np.diff(silent, prepend=True, append=True)).reshape(-1, 2).tolist()
            for start, end, model in markov.decode(emitted[first:last], stay, entry)
            if model < classes and end - start >= markov.STATES
        ]

    def _curve(self, clip: Clip) -> tuple[Floats, Floats]:
        """The measured frames' times, and their A, B and rates of change."""
        times_s, first = np.unique(clip.arrays["time_s"][clip.measured], return_index=True)
        sizes = clip.arrays["sizes"][clip.measured[first]][:, plane(self.options.raw)].astype(float)
        rates = np.gradient(sizes, times_s, axis=0) if len(sizes) > 1 else np.zeros_like(sizes)
        return times_s, np.hstack([sizes, rates])

    def _series(self, samples: Sequence[Sample]) -> list[Floats]:
        curve_of = cache(self._curve)
        return [_between(*sample.token[:2], *curve_of(sample.clip)) for sample in samples]

    def _pauses(self, clip: Clip) -> Iterator[Floats]:
        seen_s, curve = self._curve(clip)
        reached_s = seen_s[0]
        for start_s, end_s in [*sorted(token[:2] for token in clip.tokens), (seen_s[-1], math.inf)]:
            if min(start_s, seen_s[-1]) - reached_s >= markov.STATES * STEP_S:
                yield _between(reached_s, start_s, seen_s, curve)
            reached_s = max(reached_s, end_s)


def _class_models(learnt: Arrays) -> list[Arrays]:
    stacked = part(learnt, "vowels")
    return [{name: arrays[label] for name, arrays in stacked.items()} for label in range(len(learnt["shares"]))]


def _between(start_s: float, end_s: float, seen_s: Floats, curve: Floats) -> Floats:
    length_s = max(min(end_s, seen_s[-1]) - start_s, 0.0)
    count = min(max(round(length_s / STEP_S), markov.STATES), MOST_STEPS)
    return _at(start_s + (np.arange(count) + 0.5) * length_s / count, seen_s, curve)


def _at(times_s: Floats, seen_s: Floats, curve: Floats) -> Floats:
    first, last = np.searchsorted(seen_s, times_s[[0, -1]])
    near = slice(max(first - 1, 0), last + 1)  # interp would copy the whole of a long recording's column
    return np.column_stack([np.interp(times_s, seen_s[near], column) for column in curve[near].T])
