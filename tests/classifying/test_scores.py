from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from analysis.errors import InputError
from analysis.evaluating.designs import Design
from analysis.evaluating.experiments import Experiment
from analysis.evaluating.scores import confusion, intervals, scores
from analysis.evaluating.shares import wilson
from analysis.evaluating.splits import make_folds


def names(samples):
    return [(sample.clip.name, sample.index) for sample in samples]


@pytest.mark.parametrize("seed", range(5))
def test_scores_agree_with_scikit_learn(seed):
    chance, classes = np.random.default_rng(seed), list("abcd")
    true, predicted = chance.choice(classes, 80, p=[0.5, 0.2, 0.2, 0.1]), chance.choice(classes[:3], 80)
    found = scores(confusion(true, predicted, classes), classes)
    assert found["accuracy"] == pytest.approx(metrics.accuracy_score(true, predicted))
    assert found["balanced_accuracy"] == pytest.approx(metrics.balanced_accuracy_score(true, predicted))
    expected = metrics.precision_recall_fscore_support(true, predicted, average=None, zero_division=0)
    assert np.allclose(
        [[row[key] for row in found["per_class"]] for key in ("precision", "recall", "f", "tokens")], expected
    )


def test_intervals_widen_for_alike_tokens_and_never_close():
    true, predicted = ["a", "b"] * 100, ["a", "b"] * 80 + ["b", "a"] * 20
    alone, alike = (intervals(true, predicted, np.arange(200) // size, 0)["accuracy_interval"] for size in (1, 20))
    assert alike[0] < alone[0] < 0.8 < alone[1] < alike[1]
    assert intervals(true[:10], true[:10], range(10), 0)["balanced_accuracy_interval"] == pytest.approx(
        [0.7225, 1], abs=1e-3
    )
    assert wilson(81 / 263, 263) == pytest.approx([0.2553, 0.3662], abs=1e-4)


def test_folds_test_every_token_once_and_keep_copies_together(observed):
    clips = [*observed, replace(observed[0], name="copy.mp4", speaker="cy")]
    samples = [sample for clip in clips for sample in clip.samples]
    for split in ("clip", "speaker"):
        folds = make_folds(samples, Design(split=split))
        assert sorted(name for fold in folds for name in names(fold.test)) == sorted(names(samples))
        assert not any({s.clip.key for s in fold.train} & {s.clip.key for s in fold.test} for fold in folds)


@pytest.mark.parametrize("split", ["clip", "random"])
def test_the_seed_decides_the_split(split, observed):
    samples = [sample for clip in observed for sample in clip.samples]
    first, again, other = ([names(f.test) for f in make_folds(samples, Design(split=split, seed=s))] for s in (1, 1, 2))
    assert first == again != other


def test_scarce_and_unmeasured_classes_are_reported(observed):
    tokens, frames = list(observed[0].tokens), observed[0].arrays["frames"].copy()
    tokens[:2], frames[1] = [tokens[0]._replace(vowel="ɔ"), tokens[1]._replace(vowel="æ")], -1
    odd = replace(observed[0], tokens=tokens, arrays=observed[0].arrays | {"frames": frames})
    report, _ = Experiment([odd, *observed[1:]], Design("gaussian", folds=3, curve=True)).run("vowel")
    assert (report["scarce"], report["unmeasured"], report["tokens"]) == ({"ɔ": 1, "æ": 0}, {"æ": 1}, 35)
    assert [name for fold in report["folds"] for name in fold["untrained"]] == ["ɔ"]
    assert report["balanced_accuracy"] <= 0.75
    sizes = [point["training_tokens"] for point in report["curve"]]
    assert sizes == sorted(set(sizes))


@pytest.mark.parametrize(("split", "cure"), [("clip", "80/20"), ("speaker", "two speakers")])
def test_one_recording_is_refused_with_a_cure(split, cure, observed):
    with pytest.raises(InputError, match=cure):
        Experiment(observed[:1], Design(split=split))
