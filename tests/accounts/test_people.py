from datetime import UTC, datetime

import pytest

from lipweb.accounts.first_admin import setup_path
from lipweb.accounts.models import User
from tests.server import PASSWORD

PASSWORDS = {"password1": PASSWORD, "password2": PASSWORD}


def test_setup_link_works_once(client, db):
    link = setup_path()
    assert client.post("/setup/wrong/", {"username": "thief", **PASSWORDS}).status_code == 404
    assert client.post(link, {"username": "head", **PASSWORDS}).url == "/"
    assert client.post(link, {"username": "second", **PASSWORDS}).status_code == 404
    assert list(User.objects.values_list("username", "role")) == [("head", "admin")]
    assert setup_path() is None


def test_admin_adds_a_therapist(client_for, admin):
    client_for(admin).post("/people/add/", {"username": "kim", "role": "therapist", **PASSWORDS})
    assert User.objects.get(username="kim").is_therapist


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"username": "ADMIN", **PASSWORDS}, "taken"),
        ({"username": "kim", "password1": "password", "password2": "password"}, "too common"),
    ],
)
def test_bad_account_is_refused(client_for, admin, fields, message):
    assert message in client_for(admin).post("/people/add/", {"role": "learner", **fields}).text
    assert User.objects.count() == 1


def test_reset_logs_the_person_out(client_for, admin, learner):
    theirs, new = client_for(learner), "quiet-lantern-77"
    client_for(admin).post(f"/people/{learner.pk}/password/", {"new_password1": new, "new_password2": new})
    assert theirs.get("/").status_code == 302
    assert theirs.login(username="learner", password=new)


def test_admin_cannot_demote_themself(client_for, admin):
    assert client_for(admin).post(f"/people/{admin.pk}/", {"role": "learner"}).status_code == 404


def test_nobody_promotes_themself(client_for, therapist, learner):
    client = client_for(therapist)
    for url in ("/people/", "/people/add/", f"/people/{therapist.pk}/", f"/people/{learner.pk}/password/"):
        assert client.post(url, {"role": "admin"}).status_code == 403
    client.post("/account/", {"name": "Kim", "time_zone": "UTC", "role": "admin"})
    therapist.refresh_from_db()
    assert (therapist.name, therapist.role) == ("Kim", "therapist")


def test_times_are_in_the_readers_zone(client_for, admin, learner):
    User.objects.filter(pk=learner.pk).update(last_login=datetime(2026, 3, 1, 20, 30, tzinfo=UTC))
    User.objects.filter(pk=admin.pk).update(time_zone="Asia/Tokyo")
    assert "2 Mar 2026, 05:30" in client_for(admin).get("/people/").text
