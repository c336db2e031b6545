import math

import numpy as np
import pytest

from analysis.formats.pictures import Patch
from analysis.measuring.opening import CONTOUR_POINTS, Opening
from analysis.tracking.views import View, bounding_view, covers


def random_view(random):
    return View(*random.uniform(90, 110, 2), random.uniform(-math.pi, math.pi), random.uniform(0.3, 5))


@pytest.mark.parametrize("seed", range(20))
def test_a_view_shows_a_spot_where_its_coordinates_say(seed):
    random = np.random.default_rng(seed)
    view, scale = random_view(random), random.choice([1.0, 0.5])
    point = random.uniform(-4, 4, (1, 2))
    spot = view.to_frame(point)
    assert view.from_frame(spot) == pytest.approx(point)

    ys, xs = (np.indices((200, 200)) + 0.5) / scale + 20
    blob = 255 * np.exp(-((xs - spot[0, 0]) ** 2 + (ys - spot[0, 1]) ** 2) / (2 * (2 * view.step + 1) ** 2))
    seen = view.sample(Patch(np.dstack([blob.round().astype("u1")] * 3), 20, 20, scale), 48, 47)[..., 0]
    rows, columns = np.indices(seen.shape)
    centre = np.average(columns, weights=seen) - 23.5, np.average(rows, weights=seen) - 23
    assert centre == pytest.approx(point[0], abs=0.1)


@pytest.mark.parametrize("seed", range(20))
def test_a_region_holds_its_window(seed):
    view = random_view(np.random.default_rng(seed))
    corners = view.to_frame(np.array([(-10, -6), (10, -6), (10, 6), (-10, 6)]))
    x, y, width, height, _ = view.region(20, 12, 400, 400)
    patch = Patch(np.zeros((height, width, 3), "u1"), x, y)
    assert covers(patch, corners) and not covers(patch, corners + 3)
    assert bounding_view(corners, view.angle, view.step)[1:] == pytest.approx((20, 12))
    assert view._replace(x=-500).region(20, 12, 400, 400) is None


@pytest.mark.parametrize("seed", range(20))
def test_an_ellipse_has_its_axes_as_a_and_b(seed):
    random = np.random.default_rng(seed)
    a, b, x, y = random.uniform(2, 60, 4)
    turn = np.roll(np.linspace(0, math.tau, 200, endpoint=False), seed)[:: random.choice([1, -1])]
    opening = Opening.from_outline(np.column_stack((x + a / 2 * np.cos(turn), y + b / 2 * np.sin(turn))))
    assert (opening.a, opening.b) == pytest.approx((a, b), rel=1e-3)
    assert opening.area == pytest.approx(math.pi * a * b / 4, rel=0.03)
    again = Opening.from_outline(opening.contour)
    assert len(opening.contour) == CONTOUR_POINTS and (again.a, again.b) == pytest.approx((opening.a, opening.b))
