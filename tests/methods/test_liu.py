import json

import cv2
import numpy as np
import pytest
from scipy.interpolate import CubicSpline, make_smoothing_spline

from analysis.errors import InputError
from analysis.formats.pictures import ArrayPicture
from analysis.measuring.liu import contours, sight, splines, template
from analysis.measuring.registry import make_method
from analysis.pipeline import Pipeline, measure
from analysis.pipeline.fitting import Recording, fit_speaker, fitted_method
from analysis.synthetic import ROUND, Look, render
from tests.formats.videos import write
from tests.methods.talking import AT_OPEN, AT_REST, AT_ROUND, AT_SPREAD, RATE, VIEW

PX_PER_MM = VIEW.px_per_mm


@pytest.fixture(scope="module")
def fit(clip):
    return json.loads(json.dumps(fit_speaker("liu", [Recording(clip)])))


@pytest.mark.parametrize("seed", range(5))
def test_splines_agree_with_scipy(seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=40)
    smooth = make_smoothing_spline(np.arange(40), values, lam=99)(np.arange(40))
    assert splines.smoother(40, 0.01) @ values == pytest.approx(smooth, abs=1e-8)
    knots = np.cumsum(random.uniform(0.1, 2, 40))
    at = random.uniform(knots[0], knots[-1], 30)
    assert splines.interpolate(knots, values, at) == pytest.approx(CubicSpline(knots, values, bc_type="natural")(at))


def test_cosines_are_the_dct():
    region = np.random.default_rng(0).random((74, 110)).astype(np.float32)
    assert sight._cosines(74) @ region @ sight._cosines(110).T == pytest.approx(cv2.dct(region)[:10, :10], abs=1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_periodic_spline_recovers_an_ellipse_from_six_points(seed):
    random = np.random.default_rng(seed)
    half_a, half_b = random.uniform(5, 12), random.uniform(2, 8)
    angles = np.radians([180, 220, 270, 320, 0, 40, 90, 140])
    eight = np.column_stack((half_a * np.cos(angles), half_b * np.sin(angles)))
    eight[[0, 4], 0] = -25, 25
    assert contours.plain_contour(eight).a == pytest.approx(50)
    opening = contours.round_contour(eight + random.uniform(-9, 9, 2))
    assert opening.a == pytest.approx(2 * half_a, rel=0.1)
    assert opening.b == pytest.approx(2 * half_b, rel=0.01)


def test_contours_survive_coinciding_landmarks():
    for draw in (contours.plain_contour, contours.round_contour):
        assert np.abs(draw(np.zeros((8, 2))).contour).max() < 0.01


def test_template_follows_its_edge_past_a_deeper_one():
    rows = np.arange(160)

    def dip(row):
        return -np.exp(-(((rows - row) / 4) ** 2))

    tracker, fixed = template.TemplateTracker(), template.unit(template.PLAIN_V)
    assert tracker.find(dip(72.4), fixed, 60).row == pytest.approx(72.4, abs=0.1)
    for row in (77.0, 80.5, 78.2):
        assert tracker.find(dip(row) + 2 * dip(row + 17), fixed, row).row == pytest.approx(row, abs=0.5)
    tracker.reset()
    assert tracker.find(dip(76) + 2 * dip(93), fixed, 76).row == pytest.approx(93, abs=0.5)


def test_detectors_and_spline_after_fitting_without_labels(clip, fit, frames):
    track, raw = measure(clip, make_method("liu", fit)).frames, measure(clip, "mediapipe").frames
    held = [AT_REST, AT_ROUND, AT_OPEN, AT_SPREAD]
    assert track["closed"][held].tolist() == [1, 0, 0, 0]
    assert track["round"][held].tolist() == [0, 1, 0, 0]
    assert track["closed_distance"][AT_REST] < 1 and track["round_distance"][AT_ROUND] < 1
    assert (track["a_px"][AT_REST], track["state"][AT_REST]) == (0, "closed")
    true_a = frames[AT_ROUND].a_px
    assert abs(track["a_px"][AT_ROUND] - true_a) < abs(raw["a_px"][AT_ROUND] - true_a) / 2


def raised_lower_lip(clip, spoiled):
    """CLNF's fault: in some frames the inner lower lip is put 5 mm too high."""
    lips = measure(clip, "mediapipe").frames["lips"].astype(float)
    lips[spoiled, 31:40, 1] -= 5 * PX_PER_MM
    return lambda picture: lips[picture.stored_frame]


def test_a_lower_lip_placed_too_high_is_corrected(clip, frames):
    outside = raised_lower_lip(clip, np.r_[62:68, 73:80])
    method = make_method("liu", fit_speaker("liu", [Recording(clip, outside_lips=outside)]))
    track, raw = (measure(clip, each, outside_lips=outside).frames for each in (method, "mediapipe"))
    for frame in (AT_OPEN, AT_SPREAD):
        raw_error, error = (abs(each["b_px"][frame] - frames[frame].b_px) / PX_PER_MM for each in (raw, track))
        assert raw_error > 2.5 and error < raw_error - 1  # the drawn lip thins as it opens, so VLLT leaves some


def test_marks_correct_a_tracker_that_is_always_wrong(clip, frames):
    outside = raised_lower_lip(clip, [index for index, frame in enumerate(frames) if frame.b_mm > 6])
    marks = {index: frames[index].contour if frames[index].b_mm else None for index in range(3, 40, 2)}
    errors_mm = []
    for given in ({}, marks):
        fit = fit_speaker("liu", [Recording(clip, outside_lips=outside, marks=given)])
        assert fit["marked"] == len(given)
        b_px = measure(clip, make_method("liu", fit), outside_lips=outside).frames["b_px"][AT_SPREAD]
        errors_mm.append(abs(b_px - frames[AT_SPREAD].b_px) / PX_PER_MM)
    assert errors_mm[0] > 2.5 and errors_mm[1] < 1.5


def test_flat_light_leaves_b_alone(tmp_path):
    flat = [render(ROUND, Look(), VIEW).rgb] * 8
    track = measure(path := write(tmp_path / "flat.mp4", flat), fitted_method("liu", Recording(path))).frames
    assert track["b_correction_px"].max() == 0


def test_it_fits_itself_live(frames):
    pipeline = Pipeline("liu")
    seen = [pipeline.measure(frame.picture(index / RATE)) for index, frame in enumerate(frames)]
    assert {each.status for each in seen} == {"ok"}
    assert np.isnan(seen[AT_ROUND].extras["round_distance"]) and seen[AT_ROUND].extras["round"]
    assert seen[AT_OPEN].extras["round_distance"] > 1
    assert pipeline.method.speaker.vllt_px * sight.MM_PER_PX == pytest.approx(10, abs=3)


def test_curves_of_one_frame(frames, fit):
    pipeline = Pipeline(make_method("liu", fit))
    pipeline.measure(frames[AT_OPEN].picture())
    curves = pipeline.method.curves()
    assert curves.y_mm.shape == curves.luminance.shape == curves.smoothed.shape == curves.derivative.shape
    assert curves.correlation_y_mm[curves.correlation.argmax()] == pytest.approx(curves.outer_lower_mm, abs=0.3)
    assert curves.inner_lower_mm == pytest.approx(curves.landmarks_mm[0], abs=2.5)
    assert np.interp(curves.outer_lower_mm, curves.y_mm, curves.derivative) < 0
    for index in range(AT_OPEN, AT_REST - 1, -1):
        pipeline.measure(frames[index].picture((AT_OPEN + 1 - index) / RATE))
    closed = pipeline.method.curves()
    assert closed.is_closed and not len(closed.template)
    pipeline.measure(ArrayPicture(np.zeros_like(frames[0].rgb), 2))
    assert pipeline.method.curves() is None


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "later release"),
        ({"format": None}, "not a speaker's fit"),
        ({"method": "state-svc"}, "for the method"),
        ({"model": {"template": [1]}}, "damaged"),
        ({"model": None}, "damaged"),
    ],
)
def test_unusable_fits_are_refused(fit, change, cause):
    with pytest.raises(InputError, match=cause):
        make_method("liu", fit | change)
