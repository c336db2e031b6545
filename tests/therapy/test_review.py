"""Charts, rulings, reports and the CSV."""

import csv
import io

import pytest

from analysis.coaching.samples import Shape
from lipweb.caseload.models import Patient
from lipweb.targets import versions
from tests.therapy.history import ROUND, SPREAD, assign, do, scoring


@pytest.fixture
def baseline(clock, patient):
    probe = assign(patient, "baseline")
    for a in (0.88, 0.9, 0.92):
        do(probe, [Shape(a, 0.18)] * 4)
        clock.skip()


def history(desk):
    return desk("therapy:patient").context["histories"][0]


@pytest.mark.parametrize(("a", "change"), [(0.4, "closer"), (0.86, "same"), (1.1, "further")])
def test_change_is_judged_against_the_patients_own_variation(baseline, patient, desk, a, change):
    do(assign(patient), [ROUND] * 4)
    assert history(desk).change == "", "practice shows nothing of what has carried over"
    do(assign(patient, "progress"), [Shape(a, 0.18)] * 4)
    assert history(desk).change == change


def test_moving_the_target_toward_the_patient_is_no_real_change(baseline, patient, desk):
    desk("targets:index", vowel="u", data={"a": 75, "a_radius": 30, "b": 18, "b_radius": 10, "axes": "ab"})
    do(assign(patient, "progress"), [SPREAD] * 4)
    assert (history(desk).baseline.share, history(desk).latest_probe.share, history(desk).change) == (0, 1, "same")


def test_charts_keep_probes_apart_and_name_what_was_made_instead(baseline, patient, desk):
    do(assign(patient), [ROUND, None, Shape(0.05, 0.7)])
    data = desk("review:charts").context["data"]
    counts = [(day["probe"], day["hits"], day["scored"], day["tried"]) for day in data["days"]]
    assert counts == [("baseline", 0, 4, 4)] * 3 + [("", 1, 2, 3)]
    assert data["instead"] == [
        {"name": "Spread /i/ /ɪ/", "practice": 0, "probe": 12},
        {"name": "Between the targets", "practice": 1, "probe": 0},
    ]
    assert (data["then"][0]["a"], data["now"][0]["a"]) == (0.88, 0.92)


def test_a_ruling_counts_everywhere_and_keeps_the_measured_score(patient, desk, therapist):
    therapist.time_zone = "Asia/Kolkata"
    therapist.save()
    session = do(assign(patient), scoring(1, of=3))
    _, second, third = session.trials.order_by("number")
    desk("review:overrule", second.pk, data={"outcome": "hit", "reason": "<b>fine</b>"})
    desk("review:overrule", third.pk, data={"outcome": "unmeasured"})
    page = desk("review:session", session.pk).text
    assert all(words in page for words in ("2 of 2 matched", "Measured: Not matched", "&lt;b&gt;fine"))
    assert history(desk).practice.share == 1
    rows = list(csv.DictReader(io.StringIO(desk("review:csv").content.decode("utf-8-sig"))))
    outcomes = [(row["measured_outcome"], row["therapist_outcome"]) for row in rows]
    assert outcomes == [("hit", ""), ("miss", "hit"), ("miss", "unmeasured")]
    assert (rows[0]["time"][-6:], rows[0]["a"], rows[0]["synthetic"]) == ("+05:30", "0.36", "False")


def test_a_report_is_prefilled_edited_and_then_stays_as_it_was(baseline, patient, desk):
    session = do(assign(patient, "progress"), scoring(8))
    desk("review:session", session.pk, data={"text": "Mother says it is easier."})
    assert "the earlier first" in desk("reports:index", data={"first_day": "0001-01-01", "last_day": "9999-12-31"}).text
    desk("reports:index", data={"first_day": "2026-03-01", "last_day": patient.today})
    report = patient.reports.get()
    assert report.subjective == "5 Mar 2026: Mother says it is easier."
    assert "80% (8/10, 95% interval 49–94%) on the latest probe" in report.objective
    assert "closer to the target" in report.assessment
    desk("reports:edit", report.pk, data={"objective": report.objective, "plan": "Fade the cues."})
    shown = desk("reports:report", report.pk).context["report"]
    desk("review:overrule", session.trials.first().pk, data={"outcome": "miss"})
    later = desk("reports:report", report.pk)
    assert "Fade the cues." in later.text
    assert later.context["report"].figures == shown.figures


def test_a_therapist_cannot_reach_another_patients_rows_through_their_own(desk, stranger, make_user):
    other = Patient.objects.create(user=stranger)
    assignment = assign(other)
    session, goal = do(assignment, [ROUND]), other.goals.create(ipa="u", due_on=other.today)
    report = other.reports.create(first_day=other.today, last_day=other.today, figures={})
    care = other.team.create(therapist=make_user("colleague", "therapist"))
    rows = {
        session: ["review:session"],
        session.trials.get(): ["review:replay", "review:overrule", "targets:adopt"],
        assignment: ["assignments:edit", "assignments:end"],
        goal: ["goals:edit"],
        report: ["reports:report", "reports:edit", "reports:delete"],
        care: ["caseload:unshare"],
    }
    assert {desk(name, row.pk, data={}).status_code for row, names in rows.items() for name in names} == {404}


def test_a_new_resting_width_is_no_real_change_and_the_report_says_that_it_moved(baseline, patient, desk, therapist):
    for share in (0.55, 0.8):
        versions.pin_width(patient, share, therapist)
    session = do(assign(patient, "progress"), [Shape(0.9 * 0.55 / 0.8, 0.18 * 0.55 / 0.8)] * 4)
    session.trials.update(calibration={"resting_width": 0.8})
    assert history(desk).change == "same"
    desk("reports:index", data={"first_day": patient.today, "last_day": patient.today})
    assert "not comparable" in patient.reports.get().objective


def test_a_probe_that_was_broken_off_decides_nothing(baseline, patient, desk):
    do(assign(patient, "progress"), [ROUND])
    assert history(desk).change == ""
