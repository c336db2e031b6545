import csv
import io
import json
import shutil

import numpy as np
import pytest

from analysis.errors import InputError
from analysis.formats.marks import read_marks
from analysis.measuring.registry import make_method
from analysis.pipeline import fitting, measure
from analysis.pipeline.fitting import Recording, fit_speaker, fitted_method
from lipweb.commands import fit as fit_command
from lipweb.commands import measure as measure_command
from tests.formats.videos import write
from tests.methods.talking import AT_OPEN, openface_text, sixty_eight


def run(command, capsys, *arguments):
    try:
        status = command.main([str(argument) for argument in arguments])
    except SystemExit as stop:
        status = stop.code
    return status, *capsys.readouterr()


def column(text, name):
    return np.array([float(row[name] or "nan") for row in csv.DictReader(io.StringIO(text))])


def test_measure_fits_each_file_as_the_library_does(clip, capsys):
    status, out, _ = run(measure_command, capsys, clip, "--method", "liu")
    expected = measure(clip, fitted_method("liu", Recording(clip))).frames
    assert status == 0
    for name in ("a_mm", "b_mm", "round_distance"):
        assert column(out, name) == pytest.approx(expected[name], abs=1e-3)


def test_fit_with_marks_then_measure(clip, frames, tmp_path, capsys):
    rows = [f"clip,{index},{x},{y}" for index in range(12, 30) for x, y in frames[index].contour]
    marks, fit, bad = tmp_path / "marks.csv", tmp_path / "fit.json", tmp_path / "bad.mp4"
    marks.write_text("\n".join(["file,frame,x,y", "CLIP.mp4,3,,", *rows]))
    bad.write_text("no video")
    status, _, err = run(fit_command, capsys, clip, bad, "--marks", marks, "--out", fit)
    assert status == 1 and "bad.mp4: not a video" in err and "19 of the 19 marked" in err
    status, out, _ = run(measure_command, capsys, clip, "--fit", fit)
    expected = measure(clip, make_method("liu", json.loads(fit.read_text()))).frames
    assert status == 0 and column(out, "b_px") == pytest.approx(expected["b_px"], abs=1e-3)
    assert "for the method 'liu'" in run(measure_command, capsys, clip, "--fit", fit, "--method", "ellipse")[2]
    assert "not a speaker's fit" in run(measure_command, capsys, clip, "--fit", marks)[2]
    assert "matches 0" in run(fit_command, capsys, bad, "--marks", marks)[2]


def test_fit_needs_both_states(frames, tmp_path, capsys):
    path = write(tmp_path / "silent.mp4", [frames[0].rgb] * 8)
    status, out, err = run(fit_command, capsys, path, "--method", "state-svc")
    assert (status, out) == (1, "") and "open and of closed" in err


def test_a_long_recording_is_sampled_all_over(clip, monkeypatch):
    monkeypatch.setattr(fitting, "FIT_FRAMES", 40)
    monkeypatch.setattr(fitting, "RUN_FRAMES", 5)
    fit = fit_speaker("liu", [Recording(clip, marks={41: None})])
    assert (fit["frames"], fit["marked"]) == (41, 1)
    assert fit["model"]["closed"] and fit["model"]["round"]
    monkeypatch.setattr(fitting, "FIT_FRAMES", 20)
    monkeypatch.setattr(fitting, "RUN_FRAMES", 4)
    shares = []
    assert fit_speaker("liu", [Recording(clip)], on_progress=shares.append)["frames"] == 20
    assert shares == pytest.approx([0.1, 0.3, 0.5, 0.7, 0.9])


def test_landmarks_beside_each_file(clip, tmp_path, capsys):
    for name in ("tracked.mp4", "untracked.mp4"):
        shutil.copy(clip, tmp_path / name)
    own = measure(clip, "mediapipe").frames
    tracks = [sixty_eight(lips) for lips in own["lips"]]
    tracks[AT_OPEN][64, 0] += 10
    (tmp_path / "processed").mkdir()
    (tmp_path / "processed/tracked.csv").write_text(openface_text(tracks))
    status, out, err = run(measure_command, capsys, tmp_path, "--landmarks", "--method", "mediapipe", "--jobs", 1)
    assert status == 1 and "untracked.mp4: no landmarks" in err
    assert column(out, "a_px")[AT_OPEN] == pytest.approx(own["a_px"][AT_OPEN] + 10, abs=0.1)


def test_threshold_reports_its_tracking_rate(frames, tmp_path, capsys):
    path = write(tmp_path / "leaves.mp4", [np.full_like(frames[0].rgb, 128)] + [frames[0].rgb] * 3)
    assert "Tracking rate: 75.0% (3 of 4 frames)" in run(measure_command, capsys, path, "--method", "threshold")[2]


def test_marks_are_put_in_order():
    marks = read_marks(b"File;Frame;X;Y\na;1;0;5\na;1;10,5;5\na;1;5;0\na;1;5;9\na;2;;\n")
    assert marks["a"][1].tolist() == [[5, 0], [10.5, 5], [5, 9], [0, 5]] and marks["a"][2] is None
    smile = [[0, 0], [10, 6], [20, 7], [30, 6], [40, 0], [30, 8], [20, 9], [10, 8]]
    assert (
        read_marks(("file,frame,x,y\n" + "".join(f"a,1,{x},{y}\n" for x, y in smile)).encode())["a"][1].tolist()
        == smile
    )
    for text, cause in [("a,1,2,3", "1 points"), ("a,1,2,", "both of x and y"), ("a,,2,3", "whole frame")]:
        with pytest.raises(InputError, match=cause):
            read_marks(f"file,frame,x,y\n{text}".encode())
