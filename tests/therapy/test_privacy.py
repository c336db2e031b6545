import io
import zipfile
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection, models

from lipweb.accounts.models import User
from lipweb.caseload.models import Patient
from lipweb.practice.models import Trial
from lipweb.privacy import consent, records
from tests.server import PASSWORD
from tests.therapy.history import ROUND, SPREAD, assign, do

SECRET = "Zebulon hums on Tuesdays"


@pytest.fixture
def home(patient, client_for):
    return client_for(patient.user)


@pytest.fixture
def record(patient, desk):
    session = do(assign(patient, message=SECRET), [ROUND, SPREAD])
    desk("review:session", session.pk, data={"text": SECRET})
    desk("review:overrule", session.trials.last().pk, data={"outcome": "hit", "reason": SECRET})
    goal = {"ipa": "u", "percent": 80, "level": "none", "least_trials": 8, "sessions": 3, "confirm": "on"}
    desk("goals:index", data={**goal, "due_on": patient.today})
    desk("reports:index", data={"first_day": patient.today, "last_day": patient.today})


def test_the_camera_page_waits_for_consent_and_then_opens(stranger, client_for):
    client = client_for(stranger)
    page = client.post("/practice/", {"vowel": "u"}).url
    asking = client.get(page).url
    assert "must type their name" in client.post(asking, {"signer": "guardian"}).text
    assert client.post(asking, {"signer": "self"}).url == page
    assert client.get(page).status_code == 200
    client.post("/privacy/consent/withdraw/")
    assert client.get(page).url == asking
    assert stranger.consents.get().withdrawn_at
    assert client.post("/privacy/consent/?next=//example.invalid/", {"signer": "self"}).url == "/privacy/"


def test_a_minor_needs_a_guardian_even_after_agreeing_alone(patient, desk, home):
    desk("caseload:manage", data={"language": "en", "is_minor": "on"})
    home.post("/privacy/consent/", {"signer": "self"})
    assert consent.current(patient.user) is None
    assert desk("targets:fit").status_code == 302
    home.post("/privacy/consent/", {"guardian": "A. Parent"})
    assert "A. Parent agreed as guardian" in desk("caseload:manage").text


def test_the_patient_sees_who_looked_and_can_shut_them_out(patient, desk, home):
    desk.client.get("/patients/")
    for name in ("review:charts", "review:charts", "review:csv"):
        desk(name)
    log = {(line["actor_name"], line["action"], line["times"]) for line in home.get("/privacy/").context["page"]}
    assert log == {("therapist", "listed", 1), ("therapist", "viewed", 2), ("therapist", "exported", 1)}
    home.post(f"/privacy/therapists/{patient.team.get().pk}/remove/")
    assert desk("review:charts").status_code == 404


def download(client):
    archive = zipfile.ZipFile(io.BytesIO(client.get("/privacy/download/").content))
    return {name: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}


def test_a_download_holds_all_of_ones_own_data_and_nobody_elses(record, patient, home, desk, stranger):
    do(assign(Patient.objects.create(user=stranger)), [ROUND])
    files = download(home)
    assert all(SECRET in files[f"{label}.csv"] for label in ("review.note", "review.ruling", "reports.report"))
    assert [files[f"practice.{name}.csv"].count("\n") for name in ("trial", "trace")] == [3, 3]
    assert patient.user.password not in "".join(files.values())
    assert set(download(desk.client)) == {"README.txt", "accounts.user.csv", "privacy.auditentry.csv"}
    assert SECRET not in "".join(download(desk.client).values())


def test_no_app_keeps_a_row_about_a_patient_that_deletion_would_leave(learner):
    owned = {rows.model for rows in records.tables(learner).values()} - {User}
    keys = [field for model in apps.get_models() for field in model._meta.fields if field.related_model in owned]
    assert keys
    assert [key for key in keys if key.remote_field.on_delete is not models.CASCADE and key.model not in owned] == []


@pytest.mark.django_db(transaction=True)
def test_deletion_is_asked_for_then_leaves_nothing_even_on_disk(record, patient, home, desk):
    url = f"/privacy/deletion/{patient.pk}/"
    home.post("/privacy/deletion/", {"password": "wrong"})
    assert desk.client.get(url).status_code == 404
    home.post("/privacy/deletion/", {"password": PASSWORD})
    assert url in desk.client.get("/").text
    desk.client.post(url, {"password": PASSWORD})
    left = {
        model._meta.label
        for model in apps.get_models()
        if model.__module__.startswith("lipweb") and model.objects.exists()
    }
    assert left == {"accounts.User"}
    assert home.get("/").status_code == 302
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        assert not any(SECRET.encode() in path.read_bytes() for path in database.parent.glob(f"{database.name}*"))


def test_a_learner_with_no_therapist_is_deleted_at_once(record, stranger, client_for):
    client_for(stranger).post("/privacy/deletion/", {"password": PASSWORD})
    assert not User.objects.filter(username="stranger").exists()
    assert Trial.objects.count() == 2


def test_an_admins_reset_of_the_therapists_password_shows_in_the_patients_log(home, therapist, admin, client_for):
    client_for(admin).post(f"/people/{therapist.pk}/password/", {"new_password1": PASSWORD, "new_password2": PASSWORD})
    (line,) = home.get("/privacy/").context["page"]
    assert (line["actor_name"], line["action"], line["detail"]) == ("admin", "password", "therapist")
