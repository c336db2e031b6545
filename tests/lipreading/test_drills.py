"""Drills on the model mouth, and assigning them."""

import pytest

from lipweb.caseload.models import Patient
from lipweb.caseload.today import tasks
from lipweb.lipreading.models import Assignment, Run
from tests.lipreading.conftest import MODEL


def unlike(row):
    return next(label for label, look in row.offered.items() if look != row.offered[row.stimulus.label])


@pytest.mark.parametrize(("kind", "show"), [("vowel", "face"), ("consonant", "mouth"), ("word", "lips")])
def test_a_new_install_can_drill_every_kind(learner, start, kind, show):
    reader = start(learner, kind=kind, show=show, length=2)
    reader.go_through(lambda row: unlike(row) if row.position else row.stimulus.label)
    page = reader.client.get(reader.url)
    assert "1 of 2 right" in page.text
    assert len(page.context["confusions"]) == 1


def test_a_vowel_that_looks_the_same_is_right(learner, start):
    reader = start(learner, length=100)
    while reader.next() and reader.watch():
        row = reader.row
        said = row.stimulus.label
        if twins := [label for label, look in row.offered.items() if look == row.offered[said] and label != said]:
            break
        reader.answer(said)
    assert reader.answer(twins[0]).json() == {"outcome": "alike", "said": said, "picked": twins[0]}
    reader.client.post(reader.url + "stop/")
    assert "{0} of {0} right".format(row.position + 1) in reader.client.get(reader.url).text


def test_reloading_keeps_the_question_and_only_the_first_answer_counts(learner, start):
    reader = start(learner)
    assert reader.next() == reader.next()
    assert reader.watch().content == reader.watch().content
    assert reader.answer(unlike(reader.row)).json()["outcome"] == "wrong"
    assert reader.answer(reader.row.stimulus.label).json()["outcome"] == "wrong"


@pytest.mark.parametrize(
    "body", ["", "[]", "3", '{"picked": "zz"}', '{"picked": ""}', '{"picked": "i", "responseMs": NaN}']
)
def test_a_bad_answer_is_refused_and_uses_nothing_up(learner, start, body):
    reader = start(learner)
    reader.next(), reader.watch()
    assert "Reload" in reader.client.post(reader.question["answer"], body, "application/json").json()["error"]
    assert not reader.row.outcome


def test_a_drill_left_with_no_answers_is_not_kept(learner, start):
    reader = start(learner)
    reader.next()
    assert reader.client.post(reader.url + "stop/").url == "/lipreading/"
    assert not Run.objects.exists()


@pytest.mark.parametrize("change", [{"show": "sound"}, {"source": "corpus:1"}, {"length": 0}, {"kind": "x"}])
def test_bad_settings_start_nothing(learner, client_for, change):
    assert client_for(learner).post("/lipreading/", {**MODEL, **change}).context["form"].errors


def test_an_assigned_drill_is_todays_work_and_its_results_stand_beside_production(
    learner, therapist, client_for, start
):
    patient, tab = Patient.objects.create(user=learner), f"/patients/{learner.pk}/lipreading/"
    patient.team.create(therapist=therapist)
    client_for(therapist).post(tab, {**MODEL, "days_per_week": 2, "message": "Take your time"})
    (task,) = tasks(patient)
    assert (task.message, task.done) == ("Take your time", False)

    cut_short = start(learner, task.url)
    assert start(learner, task.url).url == cut_short.url
    cut_short.next(), cut_short.watch(), cut_short.answer(unlike(cut_short.row))
    cut_short.client.post(cut_short.url + "stop/")
    assert not tasks(patient)[0].done
    start(learner, task.url).go_through()
    assert tasks(patient)[0].done

    session = learner.practice_sessions.create(language="en", plan_json={})
    for number, outcome in enumerate(["hit", "miss", "unmeasured"]):
        facts = {"step": 0, "duration_s": 1, "measured_share": 1, "target": {}, "calibration": {}}
        session.trials.create(number=number, ipa="u", outcome=outcome, **facts)
    page = client_for(therapist).get(tab)
    read, made = zip(*(row["scores"] for row in page.context["vowels"]), strict=True)
    assert [sum(column) for column in zip(*filter(None, read), strict=True)] == [3, 4]
    assert list(filter(None, made)) == [[1, 2]]
    assert "Done on 1 of 2 days" in page.text

    client_for(therapist).post(f"{tab}{Assignment.objects.get().pk}/end/")
    assert tasks(patient) == []
    assert client_for(learner).post(task.url).status_code == 404
