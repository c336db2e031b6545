import io
import math

import numpy as np
import pytest
from PIL import Image

from analysis.errors import InputError
from analysis.evaluating.accuracy import Comparison, Readings
from analysis.evaluating.ellipses import gaussian_spread
from analysis.evaluating.sampling import Candidates, spread_sample
from analysis.evaluating.truth import Truth, checked_outline, mask_outline, read_truth_table
from analysis.tracking.views import View

nan = math.nan


@pytest.fixture
def comparison():
    """At 0.5 mm a pixel: closed lips, round lips twice, and spread lips twice."""

    def readings(*columns):
        return Readings(*(np.array(column, float) for column in columns))

    return Comparison(
        speaker=np.array(["x", "x", "x", "y", "y"]),
        viseme=np.array(["", "round", "round", "spread", "spread"]),
        a_px=np.array([0.0, 30, 40, 90, 100]),
        b_px=np.array([0.0, 10, 12, 20, 20]),
        mm_per_px=np.full(5, 0.5),
        eye_width_px=np.full(5, 178.0),
        methods={
            "raw": readings([95, 80, 80, 90, 100], [1, 6, 8, 16, 20], [1, 0, 0, 0, 0], [nan] * 5),
            "new": readings([0, 33, 41, nan, 100], [0, 11, 13, nan, 24], [0, 0, 0, nan, 0], [0, 1, 0, nan, 0]),
        },
        baseline="raw",
    )


def test_errors_in_the_papers_terms(comparison):
    errors = comparison.errors("new", "b")
    assert (errors.frames, errors.measured, errors.bias_px, errors.bias_mm) == (5, 4, 1.5, 0.75)
    assert (errors.rmse_px, errors.total_px) == pytest.approx((math.sqrt(18 / 4), math.hypot(1.5, math.sqrt(3))))
    assert (errors.over_1mm, errors.corrected, errors.spoilt) == (0.25, 2 / 3, 0.5)


def test_a_is_judged_on_open_and_on_round_lips(comparison):
    assert [comparison.errors("raw", quantity).bias_px for quantity in ("a", "a_round")] == [22.5, 45]
    by_speaker = {name: comparison.errors("raw", "a_round", rows) for name, rows in comparison.groups("speaker")}
    assert (by_speaker["x"].frames, by_speaker["y"].frames, math.isnan(by_speaker["y"].rmse_mm)) == (2, 0, True)
    assert [values.tolist() for values in comparison.agreement_mm("new", "a_round")] == [
        [1, 2],
        [15.75, 20.25],
        [1.5, 0.5],
    ]


def test_detectors(comparison):
    assert comparison.closed_detection("new") == (1, 3, 1.0, 0.0, 0.25)
    assert comparison.round_detection("new") == (2, 1, 0.5, 0.0, 1 / 3)
    assert comparison.round_detection("raw") == (2, 2, 1.0, 0.0, 0.5)


def test_an_ellipse_holds_its_share():
    points = np.random.default_rng(0).multivariate_normal([30, 8], [[25, 8], [8, 4]], 4000)
    mean, _, outline = gaussian_spread(points)
    inverse = np.linalg.inv(np.cov(points.T))
    edge, distances = (np.einsum("ij,jk,ik->i", p - mean, inverse, p - mean) for p in (outline, points))
    assert (np.ptp(edge), (distances < edge[0]).mean()) == pytest.approx((0, 0.68), abs=0.02)
    assert len(gaussian_spread(points[:2]).outline) == 0


def test_a_sample_spreads_over_shapes_and_avoids_neighbours():
    a, b = np.zeros(1000), np.zeros(1000)
    a[:40], b[:40], a[500:540], b[500:540] = 45, 20, 15, 7
    frames = Candidates(np.zeros(1000), np.arange(1000) / 25, a, b)
    chosen = spread_sample(frames, 9, taken=[(0, 0.5)])
    assert sorted(a[chosen]) == [0] * 3 + [15] * 3 + [45] * 3
    assert np.diff(sorted([0.5, *frames.time_s[chosen]])).min() >= 0.2
    assert len(spread_sample(frames, 5000)) <= 200


def test_an_outline_is_measured_along_the_eye_line():
    diamond = np.array([[-20.0, 0], [0, -4], [20, 0], [0, 6]])
    for roll_deg in (-30, 0, 12):
        outline = View(100, 100, math.radians(roll_deg), 1).to_frame(diamond)
        assert Truth(outline).size_px(roll_deg=roll_deg, mm_per_px=9) == pytest.approx((40, 10))
    assert Truth(None, 20, 5, "mm").size_px(roll_deg=0, mm_per_px=0.5) == (40, 10)


@pytest.mark.parametrize("points", ["x", None, [[1, 2]] * 3, [[1, 2, 3]] * 4, [[1, nan]] * 4, [[1, 500]] * 4])
def test_bad_outlines(points):
    with pytest.raises(InputError):
        checked_outline(points, 100, 100)


def test_truth_tables():
    text = "Marks\nFile;Frame;A (px);B (px);x1;y1;x2;y2;x3;y3;x4;y4\n"
    text += "a;3;40,5;9\nb;;;;0;5;5;0;10;5;5;9\nc;1;-1;2\nd;1,5;1;1"
    sized, drawn, negative, fraction = read_truth_table(text.encode())
    assert (sized.file, sized.frame, sized.truth) == ("a", 3, Truth(None, 40.5, 9))
    assert (drawn.frame, drawn.truth.size_px(roll_deg=0, mm_per_px=1)) == (None, (10, 9))
    assert ("Line 5" in str(negative), "Line 6" in str(fraction)) == (True, True)


def png(levels):
    out = io.BytesIO()
    Image.fromarray(levels).save(out, "PNG")
    return out.getvalue()


def test_masks():
    levels = np.zeros((50, 100), np.uint8)
    assert len(mask_outline(png(levels), 100, 50)) == 0
    levels[20:26, 10:90] = 10
    assert Truth(mask_outline(png(levels), 200, 100)).size_px(roll_deg=0, mm_per_px=1) == (160, 12)
    levels[10:20] = 11
    assert Truth(mask_outline(png(levels), 100, 50, value=10)).size_px(roll_deg=0, mm_per_px=1) == (80, 6)
    for data, height, message in [(png(levels), 50, "10, 11"), (png(levels), 100, "100 by 50"), (b"x", 50, "PNG")]:
        with pytest.raises(InputError, match=message):
            mask_outline(data, 100, height)
