"""The switch, on scripted lips and on real speech."""

import random
from dataclasses import replace
from itertools import product

import pytest

from analysis.pipeline import Pipeline, measure
from analysis.switching.calibration import RangeCalibrator
from analysis.switching.codes import codes
from analysis.switching.gate import Range
from analysis.switching.switch import Ending, Mode, Phase, Rules
from analysis.synthetic import REST, Shape, View, play
from tests.lipswitch.lips import OPEN_MM, end_to_end, measurements, run, script, spell

RULES = Rules(frozenset(range(16)))
COUNTING = replace(RULES, mode=Mode.COUNT)
RANGE = Range(0, OPEN_MM)
FIRST = codes(4)[0]


def sent(segments, rules=RULES, lip_range=RANGE, **options):
    return run(rules, lip_range, measurements(segments, **options))[0]


def calibrate(frames):
    return next(filter(None, map(RangeCalibrator().add, frames)), None)


@pytest.mark.parametrize("slots", range(1, 6))
def test_n_slots_give_two_to_the_n_codes_and_resting_comes_last(slots):
    assert len(set(codes(slots))) == 2**slots
    assert not any(codes(slots)[-1])


def test_all_16_codes_decode_with_every_boundary_100_ms_early_or_late():
    for (place, code), errors_s in product(enumerate(codes(4)), product((-0.1, 0.1), repeat=5)):
        assert sent(spell(code, RULES, errors_s), rate=15) == [place], (code, errors_s)


@pytest.mark.parametrize("lag_s", [0, 0.2])
def test_all_16_codes_decode_through_noise_and_lag(lag_s):
    chance = random.Random(1)
    for place, code in enumerate(codes(4)):
        errors_s = [lag_s + chance.uniform(-0.1, 0.1) for _ in range(5)]
        assert sent(spell(code, RULES, errors_s), noise_mm=1) == [place], code


@pytest.mark.parametrize(("slots", "slot_s"), [(1, 4), (3, 0.4), (5, 1.5)])
def test_other_slots_and_lengths_decode(slots, slot_s):
    rules = Rules(frozenset(range(32)), slots=slots, slot_s=slot_s, hold_s=2)
    assert [sent(spell(code, rules), rules, rate=15) for code in codes(slots)] == [[n] for n in range(2**slots)]


@pytest.mark.parametrize("count", [1, 2, 7, 16])
def test_openings_are_counted_at_any_pace(count):
    chance = random.Random(count)
    beats_s = [chance.uniform(0.2, 1.7) for _ in range(2 * count)]
    assert sent(script(1, 1.4, *beats_s, 3, 1.4, 0.5), COUNTING) == [count - 1]


@pytest.mark.parametrize(
    "instead",
    [script(12), script(1.2, 0.3, 1), script(1.2, 9, 1), script(8, 1.4, 1)],
    ids=["waiting", "a quick opening", "falling open", "too late"],
)
def test_nothing_is_sent_without_confirmation(instead):
    places, events = run(RULES, RANGE, measurements(spell(FIRST, RULES)[:-3] + instead))
    assert (places, events[Phase.CONFIRMING], events[Ending.CANCELLED]) == ([], 1, 1)


@pytest.mark.parametrize("rules", [RULES, COUNTING])
@pytest.mark.parametrize(
    "lips",
    [script(60), script(1, 60), script(*[4, 6] * 6), script(5, 2, 30), script(*[0.6, 0.3] * 40)],
    ids=["closed", "open", "drifting open and closed", "a yawn", "chewing"],
)
def test_resting_sends_nothing(rules, lips):
    assert sent(lips, rules, noise_mm=0.5) == []


def test_talking_after_a_start_is_no_code():
    assert run(RULES, RANGE, measurements(script(1, 1.4, *[0.1, 0.45] * 8)))[1][Ending.UNCLEAR] == 1


def test_a_code_with_no_phrase_says_so():
    rules = Rules(frozenset({1}))
    assert run(rules, RANGE, measurements(spell(FIRST, rules)))[1][Ending.EMPTY] == 1


def test_lost_tracking_at_any_moment_sends_nothing_and_a_blink_of_it_changes_nothing():
    lips = spell(codes(4)[12], RULES)
    for start_s in (1.5 + 0.3 * step for step in range(23)):
        assert sent(lips, lost=lambda time_s, at=start_s: at <= time_s < at + 0.6) == [], start_s
        assert sent(lips, lost=lambda time_s, at=start_s: at <= time_s < at + 0.1) == [12], start_s


def test_frames_that_stop_arriving_count_as_lost():
    frames = [seen for seen in measurements(spell(FIRST, RULES)) if not 3.5 < seen.time_s < 4.3]
    places, events = run(RULES, RANGE, frames)
    assert (places, events[Ending.LOST]) == ([], 1)


@pytest.mark.parametrize(("rest", "open_mm"), [(REST, 25), (REST, 1.5), (Shape(36, 7), 9)])
def test_calibration_fits_any_range_and_rest(rest, open_mm):
    shapes = {"rest": rest, "open_mm": open_mm}
    found = calibrate(measurements(script(*[0.8] * 7, **shapes), noise_mm=0.15))
    assert (found.closed_mm, found.open_mm) == pytest.approx((rest.b_mm, open_mm), abs=0.2)
    assert sent(spell(codes(4)[11], RULES, **shapes), lip_range=found, noise_mm=0.15) == [11]


@pytest.mark.parametrize("lips", [script(40), script(0, 40), script(*[0.1, 0.2] * 100), script(1, 1, 1, 1, 20)])
def test_stillness_noise_chatter_and_two_openings_do_not_calibrate(lips):
    assert calibrate(measurements(lips, noise_mm=0.6)) is None


@pytest.mark.parametrize("open_mm", [1.2, 0.6])
def test_the_pipeline_sees_enough_of_a_tiny_movement(open_mm):
    pipeline, view = Pipeline(), View(480, 400, px_per_mm=1.8, noise=3)
    frames = play(script(*[0.7] * 11, open_mm=open_mm), view=view, rate=10)
    found = calibrate(pipeline.measure(frame.picture(index / 10)) for index, frame in enumerate(frames))
    assert found.open_mm - found.closed_mm == pytest.approx(open_mm, abs=0.6)


def test_real_speech_sends_nothing(shared):
    """A minute of it, by 13 speakers. benchmarks/lip_switch.py plays all 25."""
    folders = sorted((shared / "data/grid").iterdir())
    clips = [clip for folder in folders for clip in sorted(folder.glob("*.mp4"))[: 8 if folder.name == "s1" else 1]]
    frames = end_to_end(measure(clip).frames for clip in clips)
    assert sum(seen.b_mm > 4 for seen in frames) > len(frames) / 4
    for rules, open_mm in product((RULES, COUNTING), (2, 4, 8, 14)):
        assert run(rules, Range(0, open_mm), frames)[0] == []
