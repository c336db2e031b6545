"""A trained classifier: making one, keeping it as plain data, and labelling recordings with it."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath

import numpy as np

from analysis.classifying.archives import Arrays, nested, part, read_archive, write_archive
from analysis.classifying.classifier import Classifier, Options, Progress, ignore
from analysis.classifying.hmm import Hmm
from analysis.classifying.registry import make_classifier
from analysis.classifying.samples import TASKS, Clip, Sample, Task
from analysis.corpus.records import Token
from analysis.errors import InputError
from analysis.formats.annotations import Interval, Tier, format_textgrid

MODEL_KIND, MODEL_VERSION = "lipweb model", 2
FINDER = "finder"


@dataclass(frozen=True)
class Trained:
    classifier: Classifier
    classes: list[str]
    learnt: Arrays
    training_s: float = 0.0

    def predict(self, samples: Sequence[Sample]) -> list[str]:
        """An empty label for a sample that lacks what the classifier needs."""
        usable = [sample for sample in samples if sample.has(self.classifier.needs)]
        best = self.classifier.scores(self.learnt, usable).argmax(axis=1) if usable else []
        labels = dict(zip(usable, best, strict=True))
        return [self.classes[labels[sample]] if sample in labels else "" for sample in samples]


def train(
    classifier: Classifier,
    samples: Sequence[Sample],
    task: Task,
    on_progress: Progress = ignore,
    *,
    on_vowels: Trained | None = None,
) -> Trained:
    """`on_vowels`, the same samples' classifier of vowels, can spare work. Its time is then counted too."""
    usable = [sample for sample in samples if sample.has(classifier.needs)]
    classes, labels = np.unique([sample.label(task) for sample in usable], return_inverse=True)
    if len(classes) < 2:
        raise InputError(f"The tokens to train on hold fewer than two {task}s. Add labelled recordings of others.")
    started_s = time.perf_counter()
    if on_vowels and (learnt := classifier.regroup(on_vowels.learnt, usable, labels)):
        started_s -= on_vowels.training_s
    else:
        learnt = classifier.fit(usable, labels, on_progress)
    return Trained(classifier, classes.tolist(), learnt, time.perf_counter() - started_s)


@dataclass(frozen=True)
class Model:
    """`parts` has one for each task that could be trained, and an HMM that finds vowels where no label says."""

    classifier: str
    language: str
    method: str  # that measured A and B
    options: Options
    parts: dict[str, Trained]

    def save(self, path: Path) -> None:
        header = {
            **{name: getattr(self, name) for name in ("classifier", "language", "method")},
            "options": vars(self.options),
            "classes": {name: trained.classes for name, trained in self.parts.items()},
        }
        arrays = nested(**{name: trained.learnt for name, trained in self.parts.items()})
        write_archive(path, MODEL_KIND, MODEL_VERSION, header, arrays)

    def label(self, observe: Callable[[Sequence[Token]], Clip], tokens: Sequence[Token] = ()) -> str:
        """A recording's TextGrid, with a tier for each task. Without `tokens`, its vowels are first found.

        `observe` describes the recording with the tokens that it is given.
        """
        clip = observe(tokens)
        if len(clip.arrays["time_s"]) and not len(clip.measured):
            raise InputError("no mouth could be measured in it")
        if not tokens and (found := self._find(clip)):
            clip = observe(found)
        times_s = clip.arrays["time_s"]
        duration_s = float(times_s[-1] + times_s[-1] / (len(times_s) - 1)) if len(times_s) > 1 else 1.0
        spans = [(token.start_s, duration_s if token.is_whole else token.end_s) for token in clip.tokens]
        tiers = []
        for task in filter(self.parts.__contains__, TASKS):
            labels = zip(spans, self.parts[task].predict(clip.samples), strict=True)
            tiers.append(Tier(f"{task}s", [Interval(*span, label) for span, label in labels if label]))
        return format_textgrid(tiers, duration_s=duration_s)

    def _find(self, clip: Clip) -> list[Token]:
        if len(clip.arrays["time_s"]) < 2 or FINDER not in self.parts:
            return [Token(0.0, math.inf, "", "", "")]
        found = Hmm(self.options).decode(self.parts[FINDER].learnt, clip)
        return [Token(start_s, end_s, "", "", "") for start_s, end_s, _ in found]


def train_model(
    name: str,
    samples: Sequence[Sample],
    *,
    language: str,
    method: str,
    options: Options,
    on_progress: Progress = ignore,
) -> Model:
    classifier, parts = make_classifier(name, options), dict[str, Trained]()
    for task in TASKS:
        if task == "vowel" or _holds_two(samples, task, classifier):
            parts[task] = train(
                classifier,
                samples,
                task,
                lambda share: on_progress((len(parts) + share) / len(TASKS)),
                on_vowels=parts.get("vowel"),
            )
    if _holds_two(samples, "vowel", Hmm()):
        parts[FINDER] = parts["vowel"] if name == "hmm" else train(Hmm(options), samples, "vowel")
    return Model(name, language, method, options, parts)


def load_model(path: Path) -> Model:
    header, arrays = read_archive(path, MODEL_KIND, MODEL_VERSION)
    if header["format"] == 1:  # its `default` had one voter for strangers, which is now named
        arrays = {name.replace("/strangers/", "/strangers/sizes/"): array for name, array in arrays.items()}
    try:
        options = Options(**header["options"])
        classifier = make_classifier(header["classifier"], options)
        parts = {
            name: Trained(Hmm(options) if name == FINDER else classifier, classes, part(arrays, name))
            for name, classes in header["classes"].items()
        }
        return Model(header["classifier"], header["language"], header["method"], options, parts)
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError("the model file is damaged; train it again") from error


def shared_model(path: Path) -> Model:
    """`load_model` for a worker that labels one recording after another: the file is read again only if it changes."""
    return _kept_model(path, path.exists() and path.stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _kept_model(path: Path, modified_ns: int) -> Model:
    return load_model(path)


def textgrid_names(paths: Iterable[str]) -> list[str]:
    """Each recording's name with its suffix replaced, or kept where two would otherwise share a name."""
    stems = {path: str(PurePosixPath(path).with_suffix("")) for path in paths}
    counts = Counter(stem.casefold() for stem in stems.values())
    return [f"{stem if counts[stem.casefold()] == 1 else path}.TextGrid" for path, stem in stems.items()]


def _holds_two(samples: Sequence[Sample], task: Task, classifier: Classifier) -> bool:
    return len({sample.label(task) for sample in samples if sample.has(classifier.needs)}) > 1
