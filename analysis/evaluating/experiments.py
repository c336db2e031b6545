"""Train and test a classifier on every fold, and report how it did."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from multiprocessing.pool import ThreadPool
from typing import Any, NamedTuple

import numpy as np

from analysis.classifying.classifier import Classifier, Options, Progress, ignore, parameter_count
from analysis.classifying.models import Trained, train
from analysis.classifying.registry import make_classifier
from analysis.classifying.samples import Clip, Sample, Task
from analysis.errors import InputError
from analysis.evaluating.designs import FOLDS, Design
from analysis.evaluating.scores import confusion, intervals, scores
from analysis.evaluating.splits import Fold, make_folds

SCARCE_TOKENS = 10  # a class with fewer is scored like any other, and named in the report
LEAST_SPEAKERS_TO_RESAMPLE = 5
MOST_THREADS = 5  # a fold of a large corpus takes half a gigabyte
CURVE_SHARES = (0.125, 0.25, 0.5)
SCORE_COLUMNS = ("tokens", "accuracy", "balanced_accuracy", "precision", "recall", "f")
INTERVAL_COLUMNS = ("accuracy_low", "accuracy_high", "balanced_accuracy_low", "balanced_accuracy_high")
OTHER_COLUMNS = ("chance_accuracy", "chance_balanced_accuracy", "parameters", "training_s")
TABLE_HEADER = ("task", "split", "by", "group", "class", *SCORE_COLUMNS, *INTERVAL_COLUMNS, *OTHER_COLUMNS)

Report = dict[str, Any]


class Prediction(NamedTuple):
    sample: Sample
    fold: str
    true: str
    predicted: str


class Experiment:
    """One design on some clips. The design's filters are for the caller to apply, before any clip is observed."""

    def __init__(self, clips: Sequence[Clip], design: Design) -> None:
        self.design, self.options = design, Options(design.seed, design.raw)
        self._classifier: Classifier = make_classifier(design.classifier, self.options)
        self.samples = [
            sample for clip in (_shuffled(clips, design.seed) if design.shuffled else clips) for sample in clip.samples
        ]
        if not self.samples:
            raise InputError("No labelled vowel was found. Add a TextGrid beside each video, or a folder per vowel.")
        self._usable = {sample for sample in self.samples if sample.has(self._classifier.needs)}
        if not self._usable:
            raise InputError(f"No vowel has what {design.classifier} needs: {_NEEDS[self._classifier.needs]}.")
        self._on_vowels: dict[str, Trained] = {}  # by fold, until the visemes have been trained from them
        folds = make_folds(self.samples, design)
        self.split_name = design.split_name(len(folds))
        self.folds = [
            fold._replace(test=test) for fold in folds if (test := [s for s in fold.test if s in self._usable])
        ]
        if not self.folds:
            raise InputError("None of the vowels to test on could be measured.")

    def run(self, task: Task, on_progress: Progress = ignore, *, threads: int = 1) -> tuple[Report, list[Prediction]]:
        """With several `threads`, folds are trained side by side, and any of them may call `on_progress`."""
        classes, shares = sorted({sample.label(task) for sample in self._usable}), dict[str, float]()

        def do(fold: Fold) -> tuple[Report, list[Prediction]]:
            def report(share: float) -> None:
                shares[fold.name] = share
                on_progress(sum(shares.copy().values()) / self._rounds)

            return self._test(fold, self._train(fold, task, report), task, classes)

        if threads == 1:
            done = [*map(do, self.folds)]
        else:
            with ThreadPool(min(threads, MOST_THREADS)) as pool:
                done = pool.map(do, self.folds, chunksize=1)
        folds, predictions = [report for report, _ in done], [one for _, some in done for one in some]
        by_speaker = defaultdict(list)
        for prediction in predictions:
            by_speaker[prediction.sample.clip.speaker].append(prediction)
        return {
            "split": self.split_name,
            **_scores(predictions, classes),
            **self._intervals(predictions, by_speaker=len(by_speaker) >= LEAST_SPEAKERS_TO_RESAMPLE),
            "parameters": round(np.mean([fold["parameters"] for fold in folds])),
            "training_s": float(np.mean([fold["training_s"] for fold in folds])),
            "classes": classes,
            "confusion": confusion(*_labels(predictions), classes).tolist(),
            "folds": folds,
            "speakers": [{"name": name, **_scores(own, classes)} for name, own in sorted(by_speaker.items())],
            "curve": [*self._curve(task, classes, on_progress), _point(folds[0])] if self.design.curve else [],
            **self._caveats(task),
        }, predictions

    @property
    def _rounds(self) -> int:
        return len(self.folds) + self.design.curve

    def _train(self, fold: Fold, task: Task, on_progress: Progress) -> Trained:
        trained = train(self._classifier, fold.train, task, on_progress, on_vowels=self._on_vowels.pop(fold.name, None))
        if task == "vowel" and len(self._on_vowels) < FOLDS[1]:
            self._on_vowels[fold.name] = trained
        on_progress(1.0)
        return trained

    def _test(self, fold: Fold, trained: Trained, task: Task, classes: list[str]) -> tuple[Report, list[Prediction]]:
        said = zip(fold.test, trained.predict(fold.test), strict=True)
        predictions = [Prediction(sample, fold.name, sample.label(task), label) for sample, label in said]
        return {
            "name": fold.name,
            **_scores(predictions, classes),
            "training_tokens": sum(sample.has(self._classifier.needs) for sample in fold.train),
            "untrained": sorted({prediction.true for prediction in predictions} - {*trained.classes}),
            "parameters": parameter_count(trained.learnt),
            "training_s": trained.training_s,
            "history": trained.learnt["history"].tolist() if "history" in trained.learnt else [],
        }, predictions

    def _curve(self, task: Task, classes: list[str], on_progress: Progress) -> Iterator[Report]:
        """The first fold again, trained on growing shares of each class."""
        fold, own = self.folds[0], defaultdict(list)
        for index in np.random.default_rng(self.design.seed).permutation(len(fold.train)):
            if (sample := fold.train[index]).has(self._classifier.needs):
                own[sample.label(task)].append(sample)
        done = len(self.folds) / self._rounds
        for share in CURVE_SHARES:
            some = [sample for samples in own.values() for sample in samples[: max(round(len(samples) * share), 1)]]
            trained = train(self._classifier, some, task, lambda _: on_progress(done))
            yield _point(self._test(fold._replace(train=some), trained, task, classes)[0])

    def _intervals(self, predictions: list[Prediction], *, by_speaker: bool) -> Report:
        by_speaker &= self.design.split == "speaker"
        clips = (prediction.sample.clip for prediction in predictions)
        units = [clip.speaker if by_speaker else clip.key for clip in clips]
        return {
            **intervals(*_labels(predictions), units, self.design.seed),
            "resampled": "speakers" if by_speaker else "recordings",
        }

    def _caveats(self, task: Task) -> Report:
        counts = Counter(sample.label(task) for sample in self._usable)
        unmeasured = Counter(sample.label(task) for sample in self.samples if sample not in self._usable)
        found = {
            "scarce": {name: counts[name] for name in sorted(counts | unmeasured) if counts[name] < SCARCE_TOKENS},
            "unmeasured": dict(sorted(unmeasured.items())),
        }
        if self._classifier.needs == "cloud":
            real = sum(sample.has_real_depth for sample in self._usable)
            found["depth"] = {"measured": real, "estimated": len(self._usable) - real}
        return found


_NEEDS = {
    "frames": "a picture of a measurable mouth (point clouds suit pointnet alone)",
    "ellipses": "a colour picture of a measurable mouth",
    "cloud": "a measurable mouth or a point cloud",
}


def table_rows(task: str, report: Report) -> Iterator[list[Any]]:
    """Under `TABLE_HEADER`: the whole, each fold and each speaker, and every class within each."""
    groups = [("all", report), *((by, group) for by in ("fold", "speaker") for group in report[f"{by}s"])]
    for by, group in groups:
        bounds = [*group.get("accuracy_interval", ()), *group.get("balanced_accuracy_interval", ())]
        for row in ({**group, **dict(zip(INTERVAL_COLUMNS, bounds, strict=False))}, *group["per_class"]):
            values = (row.get(column, "") for column in TABLE_HEADER[4:])
            yield [
                task,
                report["split"],
                by,
                group.get("name", ""),
                *(round(v, 4) if isinstance(v, float) else v for v in values),
            ]


def _shuffled(clips: Sequence[Clip], seed: int) -> list[Clip]:
    tokens = [token for clip in clips for token in clip.tokens]
    dealt = (tokens[index] for index in np.random.default_rng(seed).permutation(len(tokens)))
    return [
        replace(clip, tokens=[next(dealt)._replace(start_s=t.start_s, end_s=t.end_s) for t in clip.tokens])
        for clip in clips
    ]


def _labels(predictions: Sequence[Prediction]) -> tuple[list[str], list[str]]:
    return [prediction.true for prediction in predictions], [prediction.predicted for prediction in predictions]


def _scores(predictions: Sequence[Prediction], classes: Sequence[str]) -> Report:
    return scores(confusion(*_labels(predictions), classes), classes)


def _point(fold: Report) -> Report:
    return {name: fold[name] for name in ("training_tokens", "accuracy", "balanced_accuracy")}
