import csv
from datetime import timedelta

import pytest
from django.utils import timezone

from lipweb.lipreading.models import Experiment, Question


@pytest.fixture
def experiment(admin, start):
    made = start(admin, "/lipreading/experiments/", name="=Pilot", show=["ellipses", "lips"], count=3)
    made.client.post(made.url, {"action": "open"})
    return Experiment.objects.get()


@pytest.fixture
def join(experiment, start):
    return lambda user: start(user, f"{experiment.get_absolute_url()}join/")


def test_all_get_one_list_and_the_dashboard_counts_their_answers(
    experiment, join, learner, stranger, admin, client_for
):
    labels = sorted(experiment.looks)
    join(learner).go_through()
    join(stranger).go_through(lambda row: labels[0] if row.show == "lips" else "")
    first, second = (
        list(user.lipreading_runs.get().questions.values_list("said", "show")) for user in (learner, stranger)
    )
    assert first == second and len(set(first)) == 6

    page = client_for(admin).get(experiment.get_absolute_url())
    lips, ellipses = page.context["data"]["views"]
    assert (lips["rate"], ellipses["rate"], ellipses["late"]) == (4 / 6, 3 / 6, 3)
    assert lips["interval"][0] < 1 / 3 and lips["interval"][1] > 0.9
    assert lips["confusions"] == [[2, 0, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0]]
    assert page.context["finished"] == 2
    table = client_for(admin).get(f"{experiment.get_absolute_url()}answers.csv").content.decode("utf-8-sig")
    rows = list(csv.DictReader(table.splitlines()))
    assert [sum(int(row["correct"]) for row in rows if row["participant"] == who) for who in "12"] == [6, 1]
    assert "stranger" not in table + page.text


def test_nothing_that_a_participant_gets_depends_on_the_answer(experiment, join, learner):
    reader, seen = join(learner), set()
    while question := reader.next():
        position = question.pop("position")
        reader.question = {**question, "position": position}
        assert not any(Question.objects.values_list("stimulus_fields", "said").get(pk=reader.row.pk)), (
            "it can be downloaded"
        )
        clip = reader.watch()
        headers = {name: value for name, value in clip.items() if name not in ("Content-Length", "Expires")}
        addresses = [question[name].replace(f"/{position}/", "/") for name in ("clip", "answer")]
        seen.add(
            repr(
                (question.keys(), question["choices"], addresses, headers, reader.answer(min(experiment.looks)).json())
            )
        )
    assert len(seen) == 1


def test_an_item_cannot_be_seen_again_or_early(join, learner):
    reader = join(learner)
    assert reader.next() == reader.next()
    assert reader.client.get(reader.url + "1/clip/").status_code == 404
    assert [reader.watch().status_code for _ in range(2)] == [200, 400]
    assert reader.next()["position"] == 1
    assert Question.objects.get(position=0).outcome == "interrupted"


def test_the_limit_holds_by_the_pages_clock_and_by_the_servers(join, learner):
    reader, outcomes = join(learner), []
    for response_ms, overdue in [(2999, False), (3001, False), (None, False), (100, True)]:
        reader.next(), reader.watch()
        if overdue:
            Question.objects.update(due_at=timezone.now() - timedelta(seconds=1))
        reader.answer(reader.row.stimulus.label, response_ms)
        outcomes.append(reader.row.outcome)
    assert outcomes == ["right", "late", "late", "late"]


def test_one_takes_part_once_and_can_take_the_answers_back(join, learner):
    reader = join(learner)
    reader.go_through()
    reader.client.post(reader.url + "stop/")
    assert not Question.objects.exists()
    assert join(learner).next() is None


def test_a_closed_experiment_takes_no_more(experiment, join, learner, stranger, admin, client_for):
    reader = join(learner)
    client_for(admin).post(experiment.get_absolute_url(), {"action": "close"})
    assert "closed" in reader.next()["error"]
    assert client_for(stranger).post(f"{experiment.get_absolute_url()}join/").status_code == 404
