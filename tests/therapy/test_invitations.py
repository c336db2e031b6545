import pytest
from django.test import Client

from lipweb.accounts import throttle
from lipweb.accounts.models import User
from lipweb.invitations.models import Invitation
from tests.server import PASSWORD

ACCOUNT = {"username": "kim", "name": "Kim", "password1": PASSWORD, "password2": PASSWORD, "time_zone": "Asia/Tokyo"}


@pytest.fixture
def invitation(therapist, client_for):
    page = client_for(therapist).post("/invitations/", {"name": "Kim", "language": "fr", "is_minor": "on"}, follow=True)
    made = Invitation.objects.get()
    assert made.printed_code in page.text
    assert "<svg viewBox" in page.text
    return made


def test_a_child_joins_by_a_loosely_typed_code_which_works_once(invitation, therapist, client):
    link = client.post("/join/", {"code": f" {invitation.printed_code.lower().replace('-', ' – ')} "}).url
    assert client.post(link, {**ACCOUNT, "role": "admin"}).url.startswith("/privacy/consent/")
    kim = User.objects.get(username="kim")
    assert (kim.role, kim.time_zone, kim.patient.language, kim.patient.is_minor) == (
        "learner",
        "Asia/Tokyo",
        "fr",
        True,
    )
    assert kim.patient.team.get().therapist == therapist
    assert Client().post(link, {**ACCOUNT, "username": "other"}).status_code == 404


def test_a_learner_with_an_account_must_accept_and_staff_cannot(invitation, learner, admin, client_for, therapist):
    link = f"/join/{invitation.code}/"
    client_for(admin).post(link)
    client_for(learner).get(link)
    assert not therapist.cares.exists()
    client_for(learner).post(link)
    assert therapist.cares.get().patient.user == learner


def test_a_code_stops_working_when_old_or_when_its_host_is_locked(clock, invitation, therapist, client):
    link = f"/join/{invitation.code}/"
    for is_active, status in ((False, 404), (True, 200)):
        User.objects.filter(pk=therapist.pk).update(is_active=is_active)
        assert client.get(link).status_code == status
    clock.skip(15)
    assert client.get(link).status_code == 404


def test_wrong_codes_are_throttled(invitation, client, monkeypatch):
    monkeypatch.setattr(throttle, "TRIES_PER_ADDRESS", 3)
    for guess in range(3):
        client.get(f"/join/{guess}/")
    assert "Too many tries" in client.get(f"/join/{invitation.code}/").text


def test_an_admin_invites_a_therapist(admin, client_for, client):
    client_for(admin).post("/invitations/", {"name": "Kim"})
    client.post(f"/join/{Invitation.objects.get().code}/", ACCOUNT)
    assert User.objects.get(username="kim").is_therapist


def test_sign_up_is_closed_until_an_admin_opens_it(admin, client_for, client):
    assert client.post("/sign-up/", ACCOUNT).status_code == 404
    client_for(admin).post("/invitations/sign-up/", {"open": ""})
    assert client.post("/sign-up/", {**ACCOUNT, "username": "demo:kim"}).context["form"].errors
    client.post("/sign-up/", ACCOUNT)
    assert User.objects.get(username="kim").role == "learner"
    client_for(admin).post("/invitations/sign-up/")
    assert client.get("/sign-up/").status_code == 404
