"""The default method on the synthetic talker, whose A and B are known."""

import numpy as np
import pytest

from analysis.errors import InputError
from analysis.pipeline import Pipeline, measure_blocks
from analysis.synthetic import DARK_SKIN, OPEN, RED_LIPSTICK, REST, ROUND, SPREAD, Look, Shape, View, mix, render


def measured(shape, look=None, view=None, **options):
    frame = render(shape, look, view)
    return Pipeline(**options).measure(frame.picture(0)), frame


@pytest.mark.parametrize(
    ("look", "view"),
    [
        (None, None),
        (Look(skin=DARK_SKIN), View(light=0.5)),
        (Look(lipstick=RED_LIPSTICK), None),
        (Look(beard=True), None),
        (None, View(light=0.2)),
    ],
    ids=["plain", "dark skin", "lipstick", "beard", "dim"],
)
def test_shapes_are_read_on_any_face(look, view):
    closed, _ = measured(REST, look, view)
    assert (closed.status, closed.state, closed.a_mm, closed.b_mm, closed.area_mm2) == ("ok", "closed", 0, 0, 0)
    for shape in (SPREAD, OPEN, ROUND, Shape(44, 38, tongue=1), Shape(41, 23, teeth=0, tongue=0)):
        seen, truth = measured(shape, look, view)
        px_per_mm = truth.b_px / truth.b_mm
        assert seen.state == "open"
        assert seen.a_px == pytest.approx(truth.a_px, abs=8 * px_per_mm)
        assert seen.b_px == pytest.approx(truth.b_px, abs=max(2.5, 0.1 * truth.b_mm) * px_per_mm)


def test_a_is_the_hole_of_rounded_lips_not_their_corners():
    (default, truth), (baseline, _) = measured(ROUND), measured(ROUND, method="mediapipe")
    assert abs(default.a_px - truth.a_px) < abs(baseline.a_px - truth.a_px) / 2
    assert default.raw_a_mm == pytest.approx(baseline.a_mm, abs=0.01)


def test_pressed_lips_read_closed():
    assert {measured(Shape(rounding=rounding))[0].state for rounding in (0, 0.5, 1)} == {"closed"}


def test_a_drooping_corner_does_not_tilt_the_axes():
    (level, _), (drooping, truth) = measured(OPEN), measured(OPEN, Look(droop_mm=8))
    assert abs(drooping.roll_deg) < 1.5
    assert (drooping.a_mm, drooping.b_mm) == pytest.approx((level.a_mm, level.b_mm), rel=0.05)
    drop = [contour[16, 1] - contour[0, 1] for contour in (drooping.contour, truth.contour)]
    assert drop[0] == pytest.approx(drop[1], abs=3) and drop[0] > 5


def test_a_notch_shows_on_its_own_side():
    (plain, _), (notched, _) = measured(SPREAD), measured(SPREAD, Look(notch_mm=6))
    heights = [seen.contour[31:16:-1, 1] - seen.contour[1:16, 1] for seen in (plain, notched)]
    gain = heights[1] - heights[0]
    assert gain.max() > 1.5 and gain.argmax() > 7
    assert notched.area_mm2 > plain.area_mm2


def test_sensor_noise_moves_little():
    pictures = (render(OPEN, None, View(noise=4), seed=i).picture(i / 10) for i in range(25))
    (frames,) = measure_blocks(pictures, Pipeline())
    assert frames["a_mm"].std() < 0.4 and frames["b_mm"].std() < 0.2


@pytest.mark.parametrize("view", [View(px_per_mm=1.0), View(1280, 1200, px_per_mm=4.0), View(px_per_mm=2, roll_deg=30)])
def test_size_and_roll_leave_millimetres_alone(view):
    usual, other = measured(OPEN, view=View(px_per_mm=2))[0], measured(OPEN, view=view)[0]
    assert (other.a_mm, other.b_mm) == pytest.approx((usual.a_mm, usual.b_mm), rel=0.05)
    assert other.roll_deg == pytest.approx(view.roll_deg, abs=2)


def test_a_blink_on_a_key_frame_leaves_millimetres_alone():
    pipeline = Pipeline()
    before, during = (pipeline.measure(render(Shape(41, 23, blink=bool(i))).picture(i)) for i in range(2))
    assert (during.a_mm, during.b_mm) == pytest.approx((before.a_mm, before.b_mm), rel=0.03)


def test_six_openings_a_second_are_all_counted():
    pipeline = Pipeline()
    shapes = [mix(REST, OPEN, max(0, 0.3 - 0.7 * np.cos(2 * np.pi * 6 * i / 30))) for i in range(60)]
    states = "".join(pipeline.measure(render(shape).picture(i / 30)).state[:1] or "?" for i, shape in enumerate(shapes))
    assert states.count("co") == 12 and "?" not in states


def test_a_pupil_distance_sets_the_scale():
    seen, truth = measured(OPEN, pupil_distance_mm=63)
    assert seen.mm_per_px == pytest.approx(truth.b_mm / truth.b_px, rel=0.02)
    with pytest.raises(InputError, match="millimetres"):
        Pipeline(pupil_distance_mm=6.3)
