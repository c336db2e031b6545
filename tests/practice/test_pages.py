from dataclasses import asdict
from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from analysis.phonetics.vowels import vowel_set, vowel_sets
from lipweb.practice.models import Session, Trial
from lipweb.privacy import consent


@pytest.fixture
def client(learner, client_for):
    consent.give(learner)
    return client_for(learner)


def start(client, language="en", **fields):
    response = client.post(f"/practice/?language={language}", fields or {"vowel": "u"})
    return Session.objects.get(pk=response.url.split("/")[2])


def add_trials(session, *outcomes, **fields):
    vowel = vowel_set(session.language).find(session.vowels[0])
    for outcome in outcomes:
        session.trials.create(
            number=session.trials.count(), step=0, ipa=vowel.ipa, group=vowel.group, outcome=outcome,
            cue="round" if outcome == "miss" else "", a=None if outcome == "unmeasured" else 0.5, b=0.1,
            duration_s=2, measured_share=1, target=asdict(vowel.target), calibration={}, **fields,
        )  # fmt: skip
    return session


@pytest.mark.parametrize("language", vowel_sets())
def test_every_language_offers_its_vowels_and_opens_the_whole_set(client, language):
    vowels = vowel_set(language).practised
    page = client.get(f"/practice/?language={language}").text
    assert all(vowel.example in page for vowel in vowels)
    assert "approximate" in page
    data = client.get(start(client, language, exercise="all").get_absolute_url()).context["data"]
    assert len(data["steps"]) == len(vowels)
    assert all(("nose" in data["vowels"][vowel.ipa]["unseen"]) == vowel.nasal for vowel in vowels)


def test_any_role_can_practise(client_for, therapist, admin):
    assert [start(client_for(user)).user for user in (therapist, admin)] == [therapist, admin]


def test_a_pair_alternates_and_must_span_two_groups(client):
    response = client.post("/practice/?language=fr", {"exercise": "pair", "first": "y", "second": "u"})
    assert "look alike" in response.text
    steps = start(client, "fr", exercise="pair", first="y", second="i").plan.steps
    assert [step.ipa for step in steps] == ["y", "i"] * 3


@pytest.mark.parametrize("fields", [{"x": 1}, {"vowel": "aɪ"}, {"exercise": "one"}, {"exercise": "pair", "first": "i"}])
def test_an_incomplete_choice_starts_nothing(client, fields):
    assert client.post("/practice/", fields).context["form"].non_field_errors()
    assert not Session.objects.exists()


def test_the_language_and_the_widest_option_are_remembered(client):
    start(client, "ja", exercise="free", measure_widest="on")
    context = client.get("/practice/").context
    assert (context["vowel_set"].code, context["form"]["measure_widest"].value()) == ("ja", True)


def test_finishing_shows_a_summary_in_which_unmeasured_trials_count_neither_way(client):
    session = add_trials(start(client), "hit", "miss", "unmeasured")
    assert "Go on where I stopped" in client.get("/").text
    page = client.post(f"/practice/{session.pk}/finish/", follow=True).text
    assert all(words in page for words in ("1 of 2", "50%", "Round your lips", "Not seen"))
    assert client.get(f"/practice/{session.pk}/").url == f"/progress/{session.pk}/"


def test_a_session_with_no_trials_leaves_no_record(client):
    assert client.post(f"/practice/{start(client).pk}/finish/").url == "/practice/"
    assert not Session.objects.exists()
    assert "No practice yet" in client.get("/progress/").text


def test_starting_closes_abandoned_sessions_and_keeps_their_trials(client):
    kept, _ = add_trials(start(client), "hit"), start(client)
    Session.objects.update(started_at=timezone.now() - timedelta(days=1))
    new = start(client)
    assert set(Session.objects.values_list("pk", flat=True)) == {kept.pk, new.pk}
    assert Trial.objects.get().session.ended_at


def test_progress_counts_days_in_the_learners_zone_and_languages_apart(client, learner):
    learner.time_zone = "Asia/Tokyo"
    learner.save()
    add_trials(start(client, "fr"), "miss")
    session = add_trials(start(client), "hit", "miss", ended_at=datetime(2026, 3, 1, 14, tzinfo=UTC))
    add_trials(session, "hit", "unmeasured", ended_at=datetime(2026, 3, 1, 16, tzinfo=UTC))
    context = client.get("/progress/").context
    days = [(row["day"], row["hits"], row["scored"]) for row in context["charts"]["days"]]
    assert days == [(date(2026, 3, 1), 1, 2), (date(2026, 3, 2), 1, 1)]
    assert [(row.hits, row.scored) for row in context["sessions"]] == [(2, 3)]
    assert client.get("/progress/?language=fr").context["totals"]["misses"] == 1


def test_progress_takes_the_same_few_queries_for_a_long_history(client, django_assert_max_num_queries):
    for _ in range(20):
        add_trials(start(client), "hit")
    with django_assert_max_num_queries(11):
        assert "Page 1 of 2" in client.get("/progress/").text


def test_no_one_else_sees_or_ends_a_session(client, client_for, stranger, therapist, admin):
    session = add_trials(start(client), "hit")
    for user in (stranger, therapist, admin):
        consent.give(user)
        other = client_for(user)
        assert other.get(f"/practice/{session.pk}/").status_code == 404
        assert other.get(f"/progress/{session.pk}/").status_code == 404
        assert other.post(f"/practice/{session.pk}/finish/").status_code == 404
        assert "No practice yet" in other.get("/progress/").text


def test_the_talker_is_drawn_only_in_possible_shapes(client):
    assert client.get("/practice/demo/talker/80/50.jpg").content.startswith(b"\xff\xd8")
    assert client.get("/practice/demo/talker/8000/50.jpg").status_code == 404
