import csv
import io
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from analysis.pipeline import measure
from analysis.synthetic import OPEN, REST, ROUND, Segment, render, write_recording
from tests.server import ROOT


def lipweb(*arguments):
    done = subprocess.run(
        [sys.executable, ROOT / "manage.py", "measure", *map(str, arguments)], capture_output=True, text=True
    )
    return done.returncode, list(csv.DictReader(io.StringIO(done.stdout))), done.stderr.splitlines()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    write_recording(folder / "a clip, cut.mp4", [Segment("", REST, 0.2), Segment("a", OPEN, 0.3)])
    Image.fromarray(render(ROUND).rgb).save(folder / "b.PNG")
    Image.new("RGB", (300, 200), "grey").save(folder / "c.jpg")
    return folder


def test_a_folder_on_two_processes_agrees_with_the_library(folder):
    status, rows, errors = lipweb(folder, "--jobs", 2)
    assert (status, errors) == (0, [])
    clip = measure(folder / "a clip, cut.mp4").frames
    assert [row["file"] for row in rows] == [
        str(folder / name) for name in ["a clip, cut.mp4"] * 15 + ["b.PNG", "c.jpg"]
    ]
    for name in ("frame", "time_s", "a_mm", "b_mm", "a_px", "b_px"):
        assert [float(row[name]) for row in rows[:15]] == pytest.approx(clip[name], abs=1e-3)
    assert [row["state"] for row in (rows[0], *rows[-3:])] == ["closed", "open", "open", ""]
    assert (rows[-1]["status"], rows[-1]["a_mm"]) == ("no_face", "")


def test_a_bad_file_fails_alone_and_a_failed_run_keeps_the_old_result(folder, tmp_path):
    bad, out = tmp_path / "notes.mp4", tmp_path / "out.csv"
    bad.write_text("not a video")
    status, _, errors = lipweb(bad, folder / "b.PNG", "--out", out)
    result = out.read_text()
    assert status == 1 and len(errors) == 1 and "notes.mp4" in errors[0] and result.count("\n") == 2
    assert lipweb(bad, "--out", out)[0] == 1 and out.read_text() == result


def test_a_recording_is_never_written_over(folder, tmp_path):
    photo = shutil.copy(folder / "b.PNG", tmp_path)
    assert lipweb(folder, "--out", photo)[0] == 2
    assert Image.open(photo).size == (640, 480)


def test_a_known_scale_replaces_the_iris(folder):
    (row,) = measure(folder / "b.PNG", mm_per_px=0.625).frames
    assert row["mm_per_px"] == pytest.approx(0.625) and row["b_mm"] == pytest.approx(row["b_px"] * 0.625, rel=0.05)


@pytest.mark.parametrize("clip", ["cued-speech/video3.mp4", "grid/s2/pwij3p.mp4"])
def test_real_speech_is_measured_throughout(shared, clip):
    frames = measure(shared / "data" / clip).frames
    assert set(frames["status"]) == {"ok"} and set(frames["state"]) == {"open", "closed"}
    assert np.all(frames["a_mm"] <= frames["outer_width_mm"] + 2) and 5 < frames["b_mm"].max() < 30


def test_the_default_meets_its_accuracy_on_hand_drawn_masks(shared, tmp_path):
    photos, out = shared / "data/lips-truth", tmp_path / "measured.csv"
    assert lipweb(photos / "images", "--out", out)[0] == 0
    score = subprocess.run(
        [sys.executable, shared / "tools/score_lips.py", photos / "truth.csv", out], capture_output=True, text=True
    )
    assert score.returncode == 0, score.stdout
