"""The rules of therapy that need no database."""

from collections import Counter
from datetime import date, timedelta
from random import Random

import numpy as np
import pytest
from scipy.stats import binomtest

from analysis.coaching.calibration import Calibration
from analysis.coaching.feedback import Level
from analysis.coaching.mastery import Criterion, Tally, Trend, judge
from analysis.coaching.modelling import model_targets
from analysis.coaching.retest import retest_range
from analysis.coaching.samples import Sample, Shape
from analysis.coaching.schedules import Order, schedule
from analysis.evaluating.shares import wilson
from analysis.phonetics.vowels import Target, vowel_set
from lipweb.caseload.today import streak

START = date(2026, 3, 2)
CRITERION = Criterion(percent=80, least_trials=8, sessions=3, due=START + timedelta(days=10))


def tallies(*rows):
    """Each is hits of ten, or (hits, scored, pin)."""
    rows = [row if isinstance(row, tuple) else (row, 10, 0) for row in rows]
    return [Tally(START + timedelta(days=day), *row) for day, row in enumerate(rows)]


@pytest.mark.parametrize(
    ("rows", "pin", "run", "met"),
    [
        ((8, 8, 8), 0, 3, True),
        ((8, 8, 7, 9), 0, 1, False),
        ((8, (0, 7, 0), 8, 8), 0, 3, True),  # too short to count either way
        ((8, (7, 7, 0), 8), 0, 2, False),
        ((8, 8, (9, 10, 1)), 1, 1, False),
        ((8, 8), 1, 0, False),
        ((8, 8, 8, 0), 1, 3, True),
    ],
)
def test_a_goal_needs_an_unbroken_run_on_one_pin(rows, pin, run, met):
    standing = judge(CRITERION, tallies(*rows), pin)
    assert (standing.run, bool(standing.met_on)) == (run, met)


@pytest.mark.parametrize(
    ("rows", "trend"), [((2,), Trend.UNKNOWN), ((2, 3, 4, 4), Trend.ON_TRACK), ((2, 2, 3, 2), Trend.BEHIND)]
)
def test_the_trend_follows_the_aim_line(rows, trend):
    assert judge(CRITERION, tallies(*rows), 0).trend == trend


def test_schedules_keep_counts_and_never_split_an_item():
    items = [["i"], ["u"], ["a", "o"]]
    blocked, shuffled, mixed = ("".join(schedule(items, 6, order, Random(1))) for order in Order)
    assert blocked == "i" * 6 + "u" * 6 + "ao" * 6
    assert mixed.startswith("iiiuuuaoaoao")
    for order in (shuffled, mixed):
        assert (Counter(order), order.count("ao")) == (Counter(blocked), 6)
        assert order != blocked


@pytest.mark.parametrize("length", [2, 3, 4, 5])
def test_some_feedback_reaches_every_place_of_a_sequence(length):
    told = [number for number in range(60) if Level.SOME.tells(number)]
    assert 18 <= len(told) <= 22
    assert {number % length for number in told} == set(range(length))


@pytest.mark.parametrize("baselines", [2, 3, 5])
def test_no_change_is_called_a_change_about_one_time_in_twenty(baselines):
    days = np.random.default_rng(1).normal(2, 0.03, (2000, baselines + 1)).tolist()
    outside = [not (found := retest_range(row[:-1]))[0] <= row[-1] <= found[1] for row in days]
    assert np.mean(outside) <= 0.065
    assert baselines == 2 or np.mean(outside) >= 0.035
    assert retest_range([0.2]) is None


@pytest.mark.parametrize(("hits", "count"), [(0, 10), (8, 10), (10, 10), (41, 263)])
def test_wilson_agrees_with_scipy(hits, count):
    assert wilson(hits / count, count) == pytest.approx(binomtest(hits, count).proportion_ci(method="wilson"), abs=1e-4)


def test_a_model_holds_every_vowel_of_its_group():
    held = {"u": [Shape(0.1, 0.08)] * 2, "y": [Shape(0.7, 0.3)]}
    (target,) = model_targets(vowel_set("fr"), held).values()
    assert all(target.distance(*shapes[0]) <= 1 for shapes in held.values())


def test_one_axis_alone_ignores_the_other_and_tolerance_never_changes_the_gap():
    assert Target(0.4, 0.1, 0.1, 0.05, "a").distance(0.45, 0.8) == pytest.approx(0.5)
    assert Target(0.4, 0.1, 0.1, 0.05, "b").gap(1, 0.3) == pytest.approx(0.2)
    assert Target(0.4, 0.1, 0.1, 0.05).gap(0.7, 0.5) == pytest.approx(Target(0.4, 0.1, 0.9, 0.9).gap(0.7, 0.5))


def test_an_open_rest_is_still_rest_under_a_pinned_width():
    pinned = Calibration(0.6, 0.5, 0.1, 90).pinned(0.5)
    assert pinned.at_rest(Sample(0, Shape(0.6, 0.12), 1.2, None, None))
    assert pinned.measured_width == pytest.approx(0.6)


def test_a_streak_survives_days_off_and_a_week_that_has_just_begun():
    days = {START - timedelta(days=back) for back in (2, 12, 30)}
    assert [streak(days, START + timedelta(days=on))["weeks"] for on in (0, 6, 7)] == [2, 2, 0]
