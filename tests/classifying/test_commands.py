import csv
import json
import shutil

import pytest

from analysis.formats.annotations import read_annotation
from lipweb.commands import classify, evaluate
from tests.classifying.speech import write_take


@pytest.fixture
def run(spoken, observed, data_dir, monkeypatch, capsys):
    monkeypatch.setenv("LIPWEB_DATA_DIR", str(data_dir))

    def run_one(*arguments, corpus=spoken):
        assert evaluate.main([str(corpus), "--language", "English", *map(str, arguments)]) == 0
        return capsys.readouterr()

    return run_one


def test_json_has_both_tasks(run):
    found = json.loads(run("--json", "--split", "speaker").out)
    for task in ("vowel", "viseme"):
        assert (found[task]["tokens"], found[task]["split"]) == (36, "leave one speaker out")
        assert min(found[task]["accuracy"], found[task]["balanced_accuracy"]) > 0.8


def test_a_filter_narrows_the_corpus_and_names_itself(run):
    assert (
        "Vowels by hmm: 3 folds by recording, male only; 18 tokens" in run("--sex", "male", "--classifier", "hmm").out
    )
    rows = list(csv.DictReader(run("--csv", "--classifier", "gaussian", "--raw", "--split", "random").out.splitlines()))
    assert {row["split"] for row in rows} == {"80/20 by token"}
    assert {row["by"] for row in rows} == {"all", "fold", "speaker"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--age-group", "child"], "ana (female, adult)"),
        (["--speakers", "cy"], "no speaker 'cy'"),
        (["--classifier", "ellipse-mlp", "--raw"], "does not read A and B"),
        (["--folds", "1"], "from 2 to 20"),
        (["--split", "speaker", "--train-on", "ana,ben"], "left to test"),
        (["--save-model", "take0.mp4"], ".npz"),
    ],
)
def test_bad_options_are_named(run, capsys, arguments, message):
    with pytest.raises(SystemExit):
        run(*arguments)
    assert message in capsys.readouterr().err


def test_a_broken_recording_is_named_and_the_rest_are_used(run, spoken, tmp_path):
    corpus = shutil.copytree(spoken, tmp_path / "corpus")
    (corpus / "ben/take2.mp4").write_bytes(b"not a video")
    printed = run("--json", "--classifier", "gaussian", corpus=corpus)
    assert printed.err.startswith("ben/take2.mp4: ")
    assert json.loads(printed.out)["vowel"]["tokens"] == 30


def test_a_saved_model_labels_new_recordings(run, tmp_path, monkeypatch, capsys):
    run("--save-model", model := tmp_path / "model.npz", "--folds", 2)
    said = {name: write_take(tmp_path / "new" / f"{name}.mp4", repeats=1) for name in ("timed", "bare")}
    (tmp_path / "new/bare.TextGrid").unlink()
    arguments = [str(model), str(tmp_path / "new"), "--out", str(tmp_path / "out")]
    assert classify.main(arguments) == 0
    for name, vowels in said.items():
        tiers = read_annotation((tmp_path / "out" / f"{name}.TextGrid").read_bytes(), "x.TextGrid")
        assert [tier.name for tier in tiers] == ["vowels", "visemes"]
        assert [interval.label for interval in tiers[0].labelled] == vowels
    with pytest.raises(SystemExit):  # rather than write over them
        classify.main(arguments)

    monkeypatch.setattr("analysis.classifying.processes.LEAST_FOR_WORKERS", 2)
    (tmp_path / "new/broken.mp4").write_bytes(b"not a video")
    assert classify.main([*arguments[:-1], str(tmp_path / "again"), "--jobs", "2"]) == 1
    assert "broken.mp4: " in capsys.readouterr().err
    first, second = ({file.name: file.read_text() for file in (tmp_path / name).iterdir()} for name in ("out", "again"))
    assert first == second
