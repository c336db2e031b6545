from datetime import timedelta

import pytest
from django.utils import timezone

from lipweb.accounts import throttle
from lipweb.accounts.models import LoginAttempt
from tests.server import PASSWORD


def log_in(client, username="learner", password=PASSWORD, address="192.0.2.1", **fields):
    return client.post("/login/", {"username": username, "password": password, **fields}, REMOTE_ADDR=address)


def guess(client, times, **options):
    for _ in range(times):
        assert "is wrong" in log_in(client, password="guess", **options).text


def test_pages_need_a_login(client, db):
    assert client.get("/").url == "/login/?next=/"
    assert client.get("/healthz").status_code == 200


def test_username_in_any_case(client, learner):
    assert log_in(client, "Learner").url == "/"
    assert client.get("/").headers["Cache-Control"] == "no-store"


def test_locked_account_cannot_log_in(client, learner):
    learner.is_active = False
    learner.save()
    assert "is wrong" in log_in(client).text


@pytest.mark.parametrize(("sent", "kept"), [("Asia/Tokyo", "Asia/Tokyo"), ("Nowhere/Town", "")])
def test_first_login_sets_the_time_zone(client, learner, sent, kept):
    log_in(client, time_zone=sent)
    learner.refresh_from_db()
    assert learner.time_zone == kept


def test_too_many_failures_block_even_the_right_password_for_a_while(client, learner):
    guess(client, throttle.TRIES_PER_NAME_AND_ADDRESS)
    assert "Too many tries" in log_in(client, "LEARNER").text
    LoginAttempt.objects.update(made_at=timezone.now() - timedelta(minutes=throttle.WINDOW_MINUTES + 1))
    assert log_in(client).status_code == 302


def test_one_strangers_failures_do_not_lock_the_owner_out(client, learner):
    guess(client, throttle.TRIES_PER_NAME_AND_ADDRESS, address="192.0.2.66")
    assert log_in(client).status_code == 302


def test_failures_add_up_over_addresses(client, learner):
    for number in range(throttle.TRIES_PER_NAME):
        guess(client, 1, address=f"198.51.100.{number}")
    assert "Too many tries" in log_in(client).text


def test_logout_needs_a_post(client_for, learner):
    client = client_for(learner)
    assert client.get("/logout/").status_code == 405
    client.post("/logout/")
    assert client.get("/").status_code == 302


def test_password_change_ends_other_sessions_only(client_for, learner):
    here, elsewhere = client_for(learner), client_for(learner)
    new = "quiet-lantern-77"
    here.post("/account/password/", {"old_password": PASSWORD, "new_password1": new, "new_password2": new})
    assert (here.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)
