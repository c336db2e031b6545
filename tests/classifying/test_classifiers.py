from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from analysis.classifying import appearance, markov, networks
from analysis.classifying.archives import read_archive, write_archive
from analysis.classifying.classifier import Options
from analysis.classifying.models import Model, load_model, textgrid_names, train
from analysis.classifying.registry import CLASSIFIERS, make_classifier
from analysis.classifying.targets import practice_groups
from analysis.errors import InputError
from analysis.evaluating.designs import Design
from analysis.evaluating.experiments import Experiment
from analysis.evaluating.splits import make_folds


@pytest.fixture(autouse=True)
def short_training(monkeypatch):
    monkeypatch.setattr(networks, "LEAST_STEPS", 40)


def samples_of(clips):
    return [sample for clip in clips for sample in clip.samples]


def spoilt(clips, samples):
    """The clips with noise in place of all that was seen in these samples."""
    chance, copies = np.random.default_rng(1), []
    for clip in clips:
        arrays = {name: array.copy() for name, array in clip.arrays.items()}
        for sample in (sample for sample in samples if sample.clip is clip):
            frames = slice(sample.frames[0], sample.frames[-1] + 1)
            for name, rows in [
                *product(("sizes", "lips"), [frames]),
                *product(("crops", "jaws", "clouds", "ellipses"), [sample.index]),
            ]:
                arrays[name][rows] = chance.uniform(1, 250, arrays[name][rows].shape)
        copies.append(replace(clip, arrays=arrays))
    return copies


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_classifier_learns_and_survives_saving(name, observed, tmp_path):
    fold = make_folds(samples_of(observed), Design(folds=3))[0]
    trained = train(make_classifier(name), fold.train, "vowel")
    said = trained.predict(fold.test)
    assert np.mean([label == sample.token.vowel for label, sample in zip(said, fold.test, strict=True)]) > 0.8

    Model(name, "en", "default", Options(), {"vowel": trained}).save(tmp_path / "model.npz")
    again = load_model(tmp_path / "model.npz").parts["vowel"]
    together = again.classifier.scores(again.learnt, fold.test)
    assert np.array_equal(together, trained.classifier.scores(trained.learnt, fold.test))
    assert np.allclose(again.classifier.scores(again.learnt, fold.test[2:3]), together[2:3], atol=1e-4)


@pytest.mark.parametrize(
    ("name", "split"), [*product(CLASSIFIERS, ["random"]), *product(["default", "hmm"], ["clip", "speaker"])]
)
def test_nothing_fitted_sees_the_test_fold(name, split, observed):
    design = Design(split=split)
    fold = make_folds(samples_of(observed), design)[0]
    other = make_folds(samples_of(spoilt(observed, fold.test)), design)[0]
    assert not np.array_equal(fold.test[0].sizes, other.test[0].sizes)
    first, second = (train(make_classifier(name), one.train, "vowel").learnt for one in (fold, other))
    assert all(np.array_equal(first[key], second[key]) for key in first)


def test_default_sees_only_frames_inside_vowels(observed):
    blinded = []
    for clip in observed:
        times_s, arrays = clip.arrays["time_s"], dict(clip.arrays)
        inside = np.any([(times_s > token.start_s - 1e-6) & (times_s < token.end_s + 1e-6) for token in clip.tokens], 0)
        assert inside[arrays["frames"]].all()
        arrays["sizes"] = np.where(inside[:, None], arrays["sizes"], np.nan)
        arrays["lips"] = np.where(inside[:, None, None], arrays["lips"], np.nan)
        blinded.append(replace(clip, arrays=arrays))
    scores = []
    for clips in (observed, blinded):
        trained = train(make_classifier("default"), samples_of(clips[:2]), "vowel")
        scores.append(trained.classifier.scores(trained.learnt, samples_of(clips[2:])))
    assert np.array_equal(*scores)


def test_default_reads_a_face_that_it_never_saw(observed):
    report, _ = Experiment(observed, Design(split="speaker", train_on=("ANA",))).run("viseme")
    assert report["split"] == "trained on ANA, tested on the other speakers"
    assert [speaker["name"] for speaker in report["speakers"]] == ["ben"]
    assert report["balanced_accuracy"] > 0.85


def test_visemes_come_out_the_same_with_or_without_the_vowels_before(observed):
    after, alone = (Experiment(observed, Design(folds=2, shuffled=True)) for _ in range(2))
    after.run("vowel")
    assert after.run("viseme")[0]["confusion"] == alone.run("viseme")[0]["confusion"]


def test_folds_come_out_the_same_side_by_side(observed):
    in_turn, at_once = (Experiment(observed, Design(shuffled=True)).run("vowel", threads=n)[1] for n in (1, 3))
    assert [one[1:] for one in in_turn] == [one[1:] for one in at_once]


def test_shuffled_labels_score_at_chance(observed):
    reports = [Experiment(observed, Design(folds=3, seed=seed, shuffled=True)).run("vowel")[0] for seed in range(5)]
    assert abs(np.mean([report["balanced_accuracy"] for report in reports]) - 1 / 3) < 0.1
    assert reports[0]["split"] == "3 folds by recording, labels shuffled"


def test_the_order_of_points_does_not_matter(observed):
    trained = train(make_classifier("pointnet"), samples_of(observed), "vowel")
    clip = observed[0]
    clouds = np.array(
        [np.random.default_rng(seed).permutation(cloud) for seed, cloud in enumerate(clip.arrays["clouds"])]
    )
    scores = [
        trained.classifier.scores(trained.learnt, one.samples)
        for one in (clip, replace(clip, arrays=clip.arrays | {"clouds": clouds}))
    ]
    assert np.allclose(*scores, atol=1e-4)


def test_baum_welch_and_viterbi_agree_with_listing_every_path():
    chance = np.random.default_rng(0)
    series = [chance.normal(size=(steps, 2)) + np.arange(steps)[:, None] for steps in (3, 5, 6, 9)]
    model, steps = markov.train(series, chance), series[2]
    emitted, paths = markov.emissions(model, steps), {}
    for path in product(range(3), repeat=len(steps)):
        if path[0] == 0 and path[-1] == 2 and set(np.diff(path)) <= {0, 1}:
            stay = model["stay"][list(path)]
            paths[path] = (
                emitted[range(len(steps)), path].sum() + np.log(np.where(np.diff([*path, 3]), 1 - stay, stay)).sum()
            )
    assert markov.best_path_scores(model, steps[None])[0] == pytest.approx(max(paths.values()))
    total = np.logaddexp.reduce([*paths.values()])
    occupancy = sum(np.exp(score - total) * np.eye(3)[list(path)] for path, score in paths.items())
    assert np.allclose(markov._shares(model, steps[None])[0].sum(axis=-1), occupancy)


def test_the_hmm_finds_vowels_but_none_where_the_face_was_lost(observed):
    trained, clip = train(make_classifier("hmm"), samples_of(observed[1:]), "vowel"), observed[0]
    sizes = clip.arrays["sizes"].copy()
    sizes[clip.arrays["time_s"] < clip.tokens[1].start_s - 0.1] = np.nan
    found = trained.classifier.decode(trained.learnt, replace(clip, arrays=clip.arrays | {"sizes": sizes}))
    assert [trained.classes[label] for _, _, label in found] == [token.vowel for token in clip.tokens[1:]]
    assert np.allclose([span[:2] for span in found], [token[:2] for token in clip.tokens[1:]], atol=0.061)


def test_a_model_file_is_only_data(tmp_path):
    np.savez(tmp_path / "pickled.npz", **{"header.json": np.array([{"kind": "lipweb model"}], object)})
    (tmp_path / "text.npz").write_text("hello")
    write_archive(tmp_path / "empty.npz", "lipweb model", 1, {}, {})
    for name in ("pickled", "text", "empty"):
        with pytest.raises(InputError, match="damaged"):
            load_model(tmp_path / f"{name}.npz")
    write_archive(tmp_path / "later.npz", "lipweb model", 99, {}, {})
    with pytest.raises(InputError, match="later release"):
        read_archive(tmp_path / "later.npz", "lipweb model", 1)


def test_a_model_of_format_1_labels_its_own_speaker_and_a_stranger(observed):
    trained = load_model(Path(__file__).parents[1] / "stored/default-model-1.npz").parts["vowel"]  # of synthetic "ana"
    samples = samples_of(observed)
    assert trained.predict(samples) == [sample.token.vowel for sample in samples]


def test_folded_edges_are_the_same_in_a_mirror():
    grey = np.random.default_rng(0).uniform(0, 255, (4, 40, 48)).astype(np.float32)
    one, other = (appearance.describe(crops, appearance.MOUTH_CELLS)[1] for crops in (grey, grey[..., ::-1]))
    assert not np.allclose(one, other, atol=0.01)
    assert np.allclose(*(appearance.folded(edges, appearance.MOUTH_CELLS) for edges in (one, other)), atol=1e-3)


def test_recordings_of_one_name_keep_their_own_textgrids():
    assert textgrid_names(["a/x.mp4", "a/X.mov", "y.mp4"]) == ["a/x.mp4.TextGrid", "a/X.mov.TextGrid", "y.TextGrid"]


def test_targets_that_overlap_become_one_group():
    chance = np.random.default_rng(0)
    centres = {"i": (0.9, 0.2), "ɑ": (0.8, 0.55), "ɪ": (0.88, 0.22), "u": (0.3, 0.15), "ʊ": (0.0, 0.0)}
    shapes = {vowel: chance.normal(centre, (0.04, 0.01), (40, 2)) for vowel, centre in centres.items()}
    shapes["ɑ"][:3] = 5.0  # mistracked
    groups = practice_groups(shapes | {"ɔ": np.full((2, 2), 0.4)})
    assert [group.vowels for group in groups] == [("i", "ɪ"), ("ɑ",), ("u",)]
    assert groups[1].target.distance(*centres["ɑ"]) < 0.3
    assert groups[1].target.a_radius < 0.15
