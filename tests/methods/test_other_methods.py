import json
import math

import cv2
import numpy as np
import pytest
from sklearn.svm import SVC

from analysis.formats.pictures import ArrayPicture
from analysis.measuring.ellipse import image_ellipse
from analysis.measuring.lip_state import Example, SvcState, five_distances
from analysis.measuring.registry import METHODS, make_method
from analysis.measuring.threshold import lip_contours, mouth_region
from analysis.pipeline import Pipeline, measure
from analysis.pipeline.fitting import Recording, fit_speaker
from analysis.synthetic import BROWN_SKIN, LIGHT_SKIN, OPEN, RED_LIPSTICK, REST, Look, Shape, View, render
from analysis.tracking.lips import MESH_INDICES
from tests.methods.talking import AT_OPEN, AT_REST, AT_ROUND, AT_SPREAD, VIEW


def still(method, shape, look=None, view=VIEW):
    return Pipeline(method).measure(render(shape, look, view).picture())


@pytest.mark.parametrize("seed", range(8))
def test_moments_give_back_a_drawn_ellipse(seed):
    random = np.random.default_rng(seed)
    a, b, angle = random.uniform(40, 70), random.uniform(10, 30), random.uniform(-1, 1)
    y, x = np.indices((200, 200)) - np.array([90, 105])[:, None, None]
    along, across = x * math.cos(angle) + y * math.sin(angle), y * math.cos(angle) - x * math.sin(angle)
    region = (np.hypot(along / a, across / b) < 1).astype(np.uint8)
    expected = (105, 90, a, b, angle, 80, (a**2 + b**2) / 4, (b**2 - a**2) / (b**2 + a**2))
    assert image_ellipse(region, region * 80) == pytest.approx(expected, rel=0.01, abs=0.01)


@pytest.mark.parametrize("look", [Look(), Look(lipstick=RED_LIPSTICK), Look(BROWN_SKIN)])
def test_ellipse_measures_the_opening(look):
    for shape in (Shape(40, 20, tongue=0), Shape(18, 8)):
        seen = still("ellipse", shape, look)
        assert seen.a_px / VIEW.px_per_mm == pytest.approx(shape.a_mm, abs=4.5)
        assert seen.b_px / VIEW.px_per_mm == pytest.approx(shape.b_mm, abs=2.5)
        assert seen.extras["outer_a_px"] > seen.extras["inner_a_px"] == pytest.approx(seen.a_px / 2, rel=0.02)
    closed = still("ellipse", REST, look)
    assert (closed.state, closed.a_px, closed.extras["inner_b_px"]) == ("closed", 0, 0)


def test_intensity_factor_shows_the_teeth():
    dark, toothy = (still("ellipse", Shape(42, 12, teeth=teeth, tongue=0)).extras["inner_k"] for teeth in (0, 1))
    assert toothy > 2 * dark


def test_ellipse_needs_colour():
    grey = cv2.cvtColor(cv2.cvtColor(render(OPEN, view=VIEW).rgb, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    assert Pipeline("ellipse").measure(ArrayPicture(grey)).status == "no_contour"


def test_geometric_projection():
    assert mouth_region(10, 20, 120) == (40, 100, 100, 148)


def test_threshold_finds_both_contours_and_ignores_a_microphone():
    region = np.full((200, 200), 200, np.uint8)
    cv2.ellipse(region, (100, 64), (60, 20), 0, 0, 360, 150, -1)
    cv2.ellipse(region, (100, 64), (40, 8), 0, 0, 360, 10, -1)
    cv2.circle(region, (190, 180), 50, 0, -1)
    outer, inner = lip_contours(region)
    assert np.ptp(outer[:, 0]) == pytest.approx(120, abs=4)
    assert np.ptp(inner, axis=0) == pytest.approx((68, 17), abs=(6))
    assert lip_contours(np.full((200, 200), 90, np.uint8)) == (None, None)


def test_threshold_tracks_a_face_and_loses_one_that_viola_jones_cannot_see():
    seen = still("threshold", Shape(36, 8, teeth=0, tongue=0), Look(LIGHT_SKIN))
    assert seen.extras["outer_width_px"] / VIEW.px_per_mm == pytest.approx(50, abs=6)
    assert seen.state == "open" and 0.5 < seen.extras["contrast"] <= 1
    assert still("threshold", OPEN, view=View(roll_deg=40)).status == "no_contour"


def test_five_distances_use_the_papers_landmarks():
    mesh = np.random.default_rng(0).random((468, 2))
    pairs = [(37, 84), (0, 17), (267, 314), (37, 314), (267, 84)]
    assert five_distances(mesh[MESH_INDICES]) == pytest.approx([math.dist(mesh[a], mesh[b]) for a, b in pairs])


def test_stored_svc_decides_as_scikit_learn_does():
    features = np.random.default_rng(0).normal(size=(80, 5))
    features = (features - features.mean(axis=0)) / features.std(axis=0)
    is_open = features.sum(axis=1) > 0
    method = SvcState.load(SvcState.fit([Example(*pair, False) for pair in zip(features, is_open, strict=True)]))
    expected = SVC().fit(features, is_open).decision_function(features)
    assert [method.score(row) for row in features] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("name", ["state-network", "state-svc"])
def test_lip_state_learns_from_its_speaker_or_from_marks(clip, frames, name):
    held = [AT_REST, AT_ROUND, AT_OPEN, AT_SPREAD]
    fit = json.loads(json.dumps(fit_speaker(name, [Recording(clip)])))
    track = measure(clip, make_method(name, fit)).frames[held]
    assert track["state"].tolist() == ["closed", "open", "open", "open"]
    assert (track["open_score"] > 0).tolist() == [False, True, True, True]
    assert track["middle_px"][2] - track["middle_px"][0] == pytest.approx(frames[AT_OPEN].b_px, rel=0.25)
    only_wide = {index: frame.contour if frame.b_mm > 15 else None for index, frame in enumerate(frames[:40])}
    marked = make_method(name, fit_speaker(name, [Recording(clip, marks=only_wide)]))
    assert measure(clip, marked).frames["state"][held].tolist() == ["closed", "closed", "open", "closed"]


@pytest.mark.parametrize("name", METHODS)
def test_every_method_follows_a_real_speaker(shared, name):
    track = measure(shared / "data/grid/s1/bbaf2n.mp4", name).frames
    assert (track["status"] == "ok").mean() > 0.95
    assert {"open", "closed"} <= set(track["state"])
    assert 4 < np.nanmax(track["b_mm"]) < 25
