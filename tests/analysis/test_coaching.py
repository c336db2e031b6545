"""Coaching on made-up measurements whose right answers are known."""

import json
from itertools import pairwise

import numpy as np
import pytest

from analysis.coaching import traces
from analysis.coaching.coach import Coach, Phase
from analysis.coaching.cues import LEAST_SHOWN_S, Cue
from analysis.coaching.exercises import Exercise, Plan, plan_exercise
from analysis.coaching.smoothing import Smoother
from analysis.coaching.trials import Outcome
from analysis.errors import InputError
from analysis.phonetics.vowels import vowel_set, vowel_sets
from analysis.pipeline.records import Measurement, Status

ENGLISH = vowel_set("en")
CLOSED, SPREAD, OPEN, ROUND = (0, 0), (0.9, 0.22), (0.85, 0.5), (0.33, 0.12)
TURNS = np.linspace(0, 2 * np.pi, 32, endpoint=False)


class Learner:
    """Feeds a coach shapes in resting widths, with about 1 mm of noise on A and 0.4 mm on B."""

    def __init__(self, ipa="ɑ", *, rest=CLOSED, mouth_mm=50, fps=30, exercise=Exercise.ONE, widest=False, coach=None):
        self.coach = coach or Coach(plan_exercise(exercise, ENGLISH, [ENGLISH.find(ipa)], measure_widest=widest))
        self.rest, self.mouth_mm, self.fps = rest, mouth_mm, fps
        self.time_s, self.said, self.results = 0.0, [], []
        self.random = np.random.default_rng(0)
        self.coach.start()

    def frame(self, shape, corners=1.0):
        self.time_s += 1 / self.fps
        measured = Measurement(self.time_s, shape) if isinstance(shape, Status) else self.measure(shape, corners)
        self.feedback = self.coach.step(measured)
        self.said.append((self.time_s, self.feedback.say))
        if self.feedback.finished:
            self.results.append(self.feedback.finished.result)

    def measure(self, shape, corners):
        a, b = np.abs(shape + self.random.normal(0, (0.02, 0.008)) * (shape[1] > 0)) * self.mouth_mm
        contour = np.column_stack((-a * np.cos(TURNS), -b * np.sin(TURNS))) + 200
        return Measurement(
            self.time_s, Status.OK, a_mm=a, b_mm=b, outer_width_mm=corners * self.mouth_mm,
            eye_width_mm=85, mm_per_px=0.5, roll_deg=0, contour=contour,
        )  # fmt: skip

    def hold(self, shape, seconds, corners=1.0):
        for _ in range(round(seconds * self.fps)):
            self.frame(shape, corners)
        return self

    def until(self, phase, shape=None, limit_s=20):
        deadline_s = self.time_s + limit_s
        while self.coach.phase != phase:
            assert self.time_s < deadline_s, f"still in {self.coach.phase}"
            self.frame(shape or self.rest)
        return self

    def attempt(self, shape):
        self.until(Phase.TRIAL)
        while self.coach.phase == Phase.TRIAL:
            self.frame(shape)
        return self.results[-1]


@pytest.mark.parametrize("size", [0.01, 1, -40])
def test_a_step_of_any_size_reaches_90_percent_within_three_frames(size):
    smoother = Smoother()
    values = [smoother.smooth(np.array([value]))[0] for value in [0] * 5 + [size] * 3]
    assert 0.9 <= values[-1] / size <= 1


def test_smoothing_removes_a_glitch_and_cuts_noise():
    smoother = Smoother()
    assert [smoother.smooth(np.array([value]))[0] for value in (5, 5, 40, 5, 5)] == [5] * 5
    noise = np.random.default_rng(0).normal(size=(2000, 1))
    assert np.std([smoother.smooth(value) for value in noise][10:]) < 0.65


@pytest.mark.parametrize("fps", [8, 30])
@pytest.mark.parametrize("mouth_mm", [34, 58])
def test_one_target_fits_a_child_and_an_adult_at_any_frame_rate(mouth_mm, fps):
    learner = Learner(mouth_mm=mouth_mm, fps=fps).until(Phase.BREAK)
    assert learner.time_s < 4
    assert learner.coach.calibration.resting_width == pytest.approx(mouth_mm / 85)
    result = learner.attempt(OPEN)
    assert result.outcome == Outcome.HIT
    assert result.held == pytest.approx(OPEN, abs=0.02)


@pytest.mark.parametrize(("ipa", "shape"), [("i", SPREAD), ("ɑ", OPEN), ("u", ROUND)])
def test_lips_that_rest_6_mm_apart_calibrate_and_practise(ipa, shape):
    learner = Learner(ipa, rest=(0.75, 0.12))
    assert ENGLISH.find("i").target.distance(*learner.rest) < 1
    assert learner.attempt(learner.rest).outcome == Outcome.MISS
    assert learner.attempt(shape).outcome == Outcome.HIT


def test_rounding_counts_even_when_the_resting_gap_already_looks_like_the_target():
    learner = Learner("u", rest=ROUND).until(Phase.TRIAL).hold(ROUND, 2)
    assert not learner.results
    assert learner.hold(ROUND, 1.5, corners=0.8).results[0].outcome == Outcome.HIT


def test_talking_during_calibration_does_not_become_rest():
    learner = Learner()
    while learner.coach.phase != Phase.BREAK:
        learner.hold(CLOSED, 0.4).hold(OPEN, 0.2, corners=0.9).hold(SPREAD, 0.2, corners=1.1)
    assert learner.coach.calibration.rest == (0, 0)
    assert learner.coach.calibration.resting_width == pytest.approx(50 / 85)


def test_bad_tracking_is_refused_with_its_reason_and_can_be_tried_again():
    learner = Learner()
    for _ in range(12):
        learner.hold(Status.TOO_DARK, 0.7).hold(CLOSED, 0.3)
    assert (learner.coach.phase, learner.coach.refusal) == (Phase.WAITING, Status.TOO_DARK)
    learner.coach.start()
    assert learner.until(Phase.BREAK).coach.refusal is None


def test_targets_come_down_to_a_small_widest_opening():
    learner = Learner(widest=True).until(Phase.WIDEST).hold((0.8, 0.7), 0.2).until(Phase.BREAK, (0.8, 0.3))
    assert learner.time_s < 20
    assert learner.coach.calibration.widest_b == pytest.approx(0.3, abs=0.02)
    assert ENGLISH.find("ɑ").target.distance(0.8, 0.28) > 1
    assert learner.attempt((0.8, 0.28)).outcome == Outcome.HIT


def test_not_opening_for_the_widest_step_leaves_the_targets_alone():
    assert Learner(widest=True).until(Phase.BREAK).coach.targets == ENGLISH.groups


@pytest.mark.parametrize(
    ("ipa", "shape", "cue"),
    [
        ("ɑ", SPREAD, Cue.OPEN),
        ("i", OPEN, Cue.CLOSE),
        ("u", SPREAD, Cue.ROUND),
        ("i", ROUND, Cue.SPREAD),
        ("ɑ", CLOSED, Cue.OPEN),
        ("u", CLOSED, Cue.PART),
    ],
)
def test_a_wrong_shape_gets_its_cue_live_and_misses(ipa, shape, cue):
    learner = Learner(ipa)
    result = learner.attempt(shape)
    assert (result.outcome, result.cue, learner.said[-2][1]) == (Outcome.MISS, cue, cue)


def test_following_the_cue_turns_a_wrong_start_into_a_hit():
    learner = Learner().until(Phase.TRIAL).hold(SPREAD, 2).hold(OPEN, 1.5)
    assert [result.outcome for result in learner.results] == [Outcome.HIT]


def test_relaxing_after_a_wrong_shape_scores_that_shape():
    (result,) = Learner().until(Phase.TRIAL).hold(SPREAD, 1.5).hold(CLOSED, 0.7).results
    assert result.outcome == Outcome.MISS
    assert result.held == pytest.approx(SPREAD, abs=0.02)


@pytest.mark.parametrize("one_way_s", [0.3, 1, 3, 6])
def test_sweeping_through_the_target_is_no_hit(one_way_s):
    learner = Learner("ɛ").until(Phase.TRIAL)
    while not learner.results:
        learner.frame((0.82, 0.05 + 0.65 * abs(learner.time_s / one_way_s % 2 - 1)))
    assert learner.results[0].outcome == Outcome.MISS


def test_one_long_hold_is_one_hit_because_lips_must_rest_between_trials():
    learner = Learner().until(Phase.TRIAL)
    assert learner.hold(OPEN, 4).feedback.say == Cue.RELAX
    assert learner.hold(OPEN, 16).feedback.say == Cue.SHUT
    assert len(learner.results) == 1


def test_a_rest_that_has_drifted_does_not_stall_the_session():
    Learner().until(Phase.BREAK).until(Phase.TRIAL, (0.5, 0.09), limit_s=8)


def test_a_mouth_out_of_sight_counts_neither_way():
    learner = Learner().until(Phase.TRIAL).hold(OPEN, 0.5).hold(Status.MOUTH_HIDDEN, 30)
    assert [result.outcome for result in learner.results] == [Outcome.UNMEASURED]
    assert (learner.coach.position.step, learner.feedback.say) == (0, Status.MOUTH_HIDDEN)


def test_patchy_tracking_is_no_miss_and_no_hit():
    learner = Learner().until(Phase.TRIAL)
    while not learner.results:
        learner.hold(OPEN, 0.5).hold(Status.UNSTEADY, 0.5)
    assert learner.results[0].outcome == Outcome.UNMEASURED


def test_a_gap_with_no_frames_does_not_complete_a_hold():
    learner = Learner().until(Phase.TRIAL).hold(OPEN, 0.4)
    learner.time_s += 1.0
    assert not learner.hold(OPEN, 0.3).results


def test_the_cue_does_not_flicker_on_a_boundary():
    learner = Learner("ɛ").until(Phase.TRIAL)
    learner.said.clear()
    for shape in [(0.82, 0.14), (0.82, 0.34), Status.UNSTEADY, (0.4, 0.34)] * 12:
        learner.hold(shape, 0.17)
    changes_s = [time_s for (_, before), (time_s, after) in pairwise(learner.said) if before != after]
    assert min(np.diff(changes_s)) >= LEAST_SHOWN_S


def test_three_misses_move_on_and_a_resumed_session_stands_in_the_same_place():
    learner = Learner()
    outcomes = [learner.attempt(shape).outcome for shape in (SPREAD, SPREAD, SPREAD, OPEN, SPREAD)]
    plan = Plan.from_json(json.loads(json.dumps(learner.coach.plan.to_json())))
    resumed = Learner(coach=Coach(plan, learner.coach.calibration, outcomes))
    assert plan == learner.coach.plan
    assert resumed.coach.position.step == learner.coach.position.step == 2
    for _ in range(3):
        resumed.attempt(OPEN)
    assert (resumed.feedback.finished.number, resumed.coach.phase) == (7, Phase.DONE)


def test_a_pause_drops_the_trial_under_way():
    learner = Learner().until(Phase.TRIAL).hold(SPREAD, 2)
    learner.coach.pause()
    assert not learner.hold(SPREAD, 15).results
    learner.coach.start()
    assert learner.attempt(OPEN).outcome == Outcome.HIT


def test_free_play_names_the_shape_and_scores_nothing():
    learner = Learner(exercise=Exercise.FREE).until(Phase.FREE)
    assert learner.hold(ROUND, 3).feedback.matched == "small-round"
    learner.coach.aim = "spread"
    assert (learner.hold(ROUND, 1).feedback.say, learner.feedback.matched) == (Cue.SPREAD, "")
    assert not learner.results


@pytest.mark.parametrize("vowels", vowel_sets().values(), ids=vowel_sets())
def test_the_whole_set_has_each_vowel_once(vowels):
    steps = plan_exercise(Exercise.ALL, vowels).steps
    assert sorted(step.ipa for step in steps) == sorted(vowel.ipa for vowel in vowels.practised)


def test_the_trace_replays_the_contour():
    result = Learner().attempt(OPEN)
    trace = traces.decode(result.trace)
    assert trace.time_s[-1] == pytest.approx(result.duration_s, abs=0.07)
    assert np.ptp(trace.contours[-1], axis=0) == pytest.approx(trace.shapes[-1], abs=0.005)
    assert trace.shapes[-1] == pytest.approx(OPEN, abs=0.05)
    with pytest.raises(InputError, match="newer"):
        traces.decode(b"\x02" + result.trace[1:])
