import cv2
import numpy as np
import pytest

from analysis.formats.annotations import read_annotation
from analysis.formats.media import open_media
from analysis.synthetic import (
    LIGHT_SKIN,
    OPEN,
    REST,
    ROUND,
    SPREAD,
    Look,
    Segment,
    Shape,
    View,
    play,
    render,
    shape_at,
    write_recording,
)

SCRIPT = [Segment("", REST, 0.2), Segment("ɑ", OPEN, 0.3), Segment("u", ROUND, 0.3)]


@pytest.mark.parametrize("seed", range(8))
def test_drawn_opening_has_the_stated_size_and_place(seed):
    random = np.random.default_rng(seed)
    shape = Shape(random.uniform(14, 48), random.uniform(6, 24), teeth=0, tongue=0)
    view = View(900, 700, random.choice([2.9, 3.2]), tuple(random.uniform(-30, 30, 2)), random.uniform(-30, 30))
    frame = render(shape, Look(LIGHT_SKIN, droop_mm=random.uniform(0, 5)), view)
    near = cv2.dilate(
        cv2.fillPoly(np.zeros((700, 900), np.uint8), [frame.contour.astype(np.int32)], 1), None, iterations=5
    )
    rows, columns = np.nonzero(near & (frame.rgb[..., 0] < 100))
    points = np.column_stack([columns, rows]) + 0.5
    assert len(points) == pytest.approx(cv2.contourArea(frame.contour.astype(np.float32)), rel=0.06)
    angle = np.radians(view.roll_deg)
    level = (points - frame.contour[[8, 24]].mean(axis=0)) @ [
        [np.cos(angle), -np.sin(angle)],
        [np.sin(angle), np.cos(angle)],
    ]
    darker_than_seam = frame.rgb[rows, columns, 0] < 50
    assert np.ptp(level[darker_than_seam, 0]) == pytest.approx(frame.a_px - 1.5, abs=2)
    middle = level[np.abs(level[:, 0]) < 2, 1]
    assert (middle.min(), middle.max()) == pytest.approx((-frame.b_px / 2, frame.b_px / 2), abs=0.9)


def test_closed_lips_have_no_width():
    frame = render(Shape(30, 0))
    assert (frame.a_mm, frame.b_px) == (0, 0)
    assert np.array_equal(frame.rgb, render(REST).rgb)


def test_light_and_noise():
    plain = render(SPREAD).rgb
    dim = [render(SPREAD, view=View(light=0.5, noise=3), seed=seed).rgb for seed in (1, 1, 2)]
    assert (dim[0] - plain * 0.5).std() == pytest.approx(3, abs=0.1)
    assert np.array_equal(dim[0], dim[1]) and not np.array_equal(dim[0], dim[2])


def test_script_holds_shapes_and_moves_smoothly_between_them():
    assert [shape_at(SCRIPT, time_s) for time_s in (-1, 0.1, 0.35, 0.65, 9)] == [REST, REST, OPEN, ROUND, ROUND]
    heights_mm = [shape_at(SCRIPT, time_s).b_mm for time_s in np.arange(0, 0.8, 0.001)]
    assert np.abs(np.diff(heights_mm)).max() < 0.3


@pytest.mark.parametrize("suffix", [".mp4", ".y4m"])
def test_recording_holds_the_frames_and_labels(tmp_path, suffix):
    view = View(320, 240, 0.8)
    path = write_recording(tmp_path / f"clip{suffix}", SCRIPT, view=view, rate=25)
    with open_media(path) as media:
        for picture, frame in zip(media, play(SCRIPT, view=view, rate=25), strict=True):
            assert np.abs(picture.rgb().astype(int) - frame.rgb).mean() < 3
    assert picture.time_s == pytest.approx(0.76)
    (tier,) = read_annotation(path.with_suffix(".TextGrid").read_bytes(), "clip.TextGrid")
    assert tier.labelled == [(0.2, 0.5, "ɑ"), (0.5, 0.8, "u")]
