"""Targets, assignments and goals, through the therapist's pages."""

from dataclasses import replace

import pytest

from analysis.coaching.samples import Shape
from lipweb.assignments import work
from lipweb.caseload.today import tasks
from lipweb.practice import target_sets
from lipweb.practice.models import Session
from lipweb.targets import versions
from tests.therapy.history import ROUND, SPREAD, assign, do, scoring

PRACTICE = {"level": "each", "repeats": 2, "hold_s": 2, "order": "blocked", "days_per_week": 2}
GOAL = {"ipa": "u", "percent": 80, "level": "none", "least_trials": 8, "sessions": 3, "due_on": "2026-04-30"}
WIDE = {"a": 60, "a_radius": 40, "b": 15, "b_radius": 10, "axes": "ab"}


@pytest.mark.parametrize("typed", ["i u", " /i/ – /u/ \r\n\r\n", "See, MOON", "[I]→[u]", "i;u"])
def test_a_pair_may_be_typed_in_many_ways(patient, desk, typed):
    desk("assignments:add_practice", data={**PRACTICE, "vowels": ["ɑ"], "series": typed})
    plan = work.start(patient.assignments.get()).plan
    assert "".join(step.ipa for step in plan.steps) == "ɑɑiuiu"
    assert (plan.level, plan.rules.hold_s, plan.rules.patience_s, plan.tries) == ("each", 2, 2, 1)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({}, "at least one"),
        ({"series": "u book"}, "look alike"),
        ({"series": "i aɪ"}, "not one of"),
        ({"series": "i u ɑ i", "repeats": 100}, "the most is 300"),
        ({"vowels": ["u"], "level": "none"}, "valid choice"),
        ({"vowels": ["u"], "hold_s": "nan"}, "Enter a number"),
    ],
)
def test_a_bad_assignment_is_refused_with_its_reason(patient, desk, fields, words):
    assert words in desk("assignments:add_practice", data=PRACTICE | fields).text
    assert not patient.assignments.exists()


def test_work_is_due_until_the_weeks_days_are_done_in_the_patients_zone(clock, patient):
    patient.user.time_zone = "Pacific/Kiritimati"  # where Monday noon in UTC is Tuesday
    assignment, done = assign(patient, days_per_week=2), []
    for day in range(7):
        done.append(tasks(patient)[0].done)
        if day in (0, 2):
            do(assignment, scoring(1, of=1))
            assert tasks(patient)[0].done
        clock.skip()
    assert done == [False, False, False, True, True, True, False]


def test_a_probe_is_done_once_a_day_and_ends_after_its_days(clock, patient, client_for):
    probe, client = assign(patient, "baseline", days_in_all=2), client_for(patient.user)
    session = do(probe, scoring(7))
    assert work.start(probe) is None
    assert "no score" in client.get(session.get_absolute_url()).text
    assert "No practice yet" in client.get("/progress/").text
    clock.skip()
    do(probe, scoring(7))
    clock.skip()
    assert (tasks(patient), work.start(probe)) == ([], None)


def test_editing_a_target_changes_later_sessions_only(patient, desk):
    assignment = assign(patient)
    before = do(assignment, [SPREAD])
    desk("targets:index", vowel="u", data=WIDE)
    after = do(assignment, [SPREAD])
    assert [session.trials.get().outcome for session in (before, after)] == ["miss", "hit"]
    assert before.trials.get().target["a_radius"] < 0.4
    assert {version.ipa for version in patient.target_versions.all()} == {"u", "ʊ"}
    assert desk("review:charts").context["data"]["changes"] == [patient.today]


def test_adopting_the_best_attempt_keeps_the_tolerance(patient, desk):
    do(assign(patient), [SPREAD, Shape(0.7, 0.15), None])
    was = versions.current(patient).groups["small-round"]
    desk("targets:adopt", desk("targets:index", vowel="u").context["best"].pk, data={})
    assert versions.current(patient).groups["small-round"] == replace(was, a=0.7, b=0.15)


def test_a_set_that_regroups_vowels_reaches_the_patients_own_practice(patient, therapist, client_for):
    wide = replace(target_sets.starter("en").groups["open"], b=0.4)
    versions.apply(patient, target_sets.TargetSet("x", "X", "", {"open": wide}, {"ɑ": "open", "ɛ": "open"}), therapist)
    client = client_for(patient.user)
    page = client.post("/practice/", {"vowel": "ɛ", "measure_widest": "on"}, follow=True)
    plan = Session.objects.get().plan
    assert (plan.targets["open"], plan.groups["æ"], plan.groups["ʌ"]) == (wide, "open", "half-open")
    assert (page.context["data"]["vowels"]["ɛ"]["group"], plan.measure_widest) == ("open", False)
    client.post("/practice/?targets=starter", {"vowel": "ɛ"})
    assert Session.objects.latest("started_at").plan.groups["ɛ"] == "half-open"


def test_a_goal_needs_a_confirmed_target_and_a_measured_width(clock, patient, desk):
    assert "not measured yet" in desk("goals:index", data={**GOAL, "confirm": "on"}).text
    do(assign(patient), [ROUND])
    assert "needs a confirmed target" in desk("goals:index", data=GOAL).text
    desk("goals:index", data={**GOAL, "confirm": "on"})
    assert "No assignment gives this goal" in desk("goals:index").text
    assert work.start(assign(patient)).plan.resting_width == 0.55


@pytest.fixture
def probe(clock, patient, desk):
    """`probe(hits)` does the next day's probe, and returns the goal."""
    do(assign(patient, "baseline"), scoring(2))
    desk("goals:index", data={**GOAL, "confirm": "on"})
    assignment = assign(patient, "progress")

    def next_day(hits):
        clock.skip()
        do(assignment, scoring(hits))
        return patient.goals.get()

    return next_day


def test_a_goal_is_met_on_probes_alone_and_follows_rulings(probe, patient, desk):
    for _ in range(3):
        do(assign(patient), scoring(10))
    assert patient.goals.get().status == "unknown"
    assert [probe(hits).status for hits in (1, 8, 9, 7)] == ["behind", "on_track", "on_track", "on_track"]
    trial = Session.objects.latest("started_at").trials.last()
    desk("review:overrule", trial.pk, data={"outcome": "hit"})
    assert patient.goals.get().status == "met"
    desk("review:overrule", trial.pk, data={"outcome": "miss"})
    assert (patient.goals.get().met_on, trial.rulings.count()) == (None, 2)


def test_changing_the_target_or_the_width_restarts_the_count_but_saving_it_unchanged_does_not(
    probe, patient, desk, therapist
):
    probe(9)
    desk("targets:index", vowel="u", data=desk("targets:index", vowel="u").context["form"].initial)
    desk("targets:index", vowel="i", data=WIDE)
    assert probe(9).run == 2
    desk("targets:index", vowel="ʊ", data={**WIDE, "a": 40})
    assert (patient.goals.get().run, probe(9).run) == (0, 1)
    versions.pin_width(patient, 0.6, therapist)
    assert (patient.goals.get().run, probe(9).run) == (0, 1)


def test_sessions_on_an_unconfirmed_target_do_not_count_and_a_late_goal_is_overdue(probe, patient, desk, clock):
    desk("targets:index", vowel="u", data=WIDE)
    desk("targets:apply_set", data={"set": "starter"})
    assert [(goal.status, goal.run) for goal in (probe(10), probe(10), probe(10))] == [("unconfirmed", 0)] * 3
    desk("targets:index", vowel="u", data={**WIDE, "a": 40})
    clock.skip(60)
    assert patient.goals.get().status == "overdue"


def test_three_sessions_on_one_day_are_one_step_of_a_run(probe, patient):
    probe(9)
    for _ in range(2):
        do(assign(patient, "progress"), scoring(9))
    assert patient.goals.get().run == 1
