import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from lipweb.accounts.models import User
from lipweb.caseload.models import Patient
from lipweb.demo import caseload
from lipweb.practice.models import Trial
from lipweb.privacy import consent
from tests.therapy.history import assign, do, scoring

NEW_PASSWORD = {"new_password1": "quince-ferry-19", "new_password2": "quince-ferry-19"}


def concerns(desk):
    return desk.client.get("/patients/").context["rows"][0].concerns


def test_the_caseload_says_who_needs_attention_and_why(clock, patient, desk):
    assert concerns(desk) == ["No vowels assigned"]
    assignment = assign(patient, days_per_week=4)
    do(assignment, scoring(5))
    assert concerns(desk) == []
    clock.skip(7)
    assert concerns(desk) == ["No practice for a week"]
    do(assignment, [None] * 5 + scoring(5))
    consent.withdraw(patient.user)
    assert concerns(desk) == ["No camera consent", "Practised 1 of 4 days", "Many trials not measurable"]


def test_queries_do_not_grow_with_patients_or_history(clock, patient, desk, therapist, make_user):
    def add_history(one):
        one.goals.create(ipa="u", due_on=one.today)
        do(assign(one, "baseline", days_in_all=3, items=[["u"], ["i"]]), scoring(1, of=4))

    def count():
        with CaptureQueriesContext(connection) as queries:
            desk.client.get("/patients/")
            desk("therapy:patient")
        return len(queries)

    add_history(patient)
    few = count()
    for name in "abc":
        other = Patient.objects.create(user=make_user(name))
        other.team.create(therapist=therapist)
        add_history(other)
        add_history(patient)
    assert count() == few


def test_sharing_keeps_access_and_handing_over_ends_it(patient, desk, make_user, client_for, admin):
    first, second = make_user("first", "therapist"), make_user("second", "therapist")
    desk("caseload:unshare", patient.team.get().pk, data={})
    desk("caseload:share", data={"colleague": admin.pk})
    assert patient.team.count() == 1
    desk("caseload:share", data={"colleague": first.pk})
    assert desk("therapy:patient").status_code == 200
    desk("caseload:share", data={"colleague": second.pk, "hand_over": ""})
    assert desk("therapy:patient").status_code == 404
    assert [client_for(user).get(patient.get_absolute_url()).status_code for user in (first, second)] == [200, 200]


def test_a_therapist_who_becomes_an_admin_loses_the_record(desk, therapist):
    User.objects.filter(pk=therapist.pk).update(role="admin")
    assert desk("therapy:patient").status_code == 404


def test_discharge_stops_the_work_and_keeps_the_record(patient, desk, client_for):
    assignment, home = assign(patient), client_for(patient.user)
    desk("caseload:discharge", data={})
    assert "Today&#x27;s work" not in home.get("/").text
    assert home.post(f"/assignments/{assignment.pk}/start/").status_code == 404
    assert [len(desk.client.get(url).context["rows"]) for url in ("/patients/", "/patients/?discharged")] == [0, 1]
    desk("caseload:discharge", data={"readmit": ""})
    assert home.post(f"/assignments/{assignment.pk}/start/").url.startswith("/practice/")


def test_a_password_reset_logs_the_patient_out_and_is_shown_to_them(patient, desk, client_for):
    old = client_for(patient.user)
    desk("caseload:password", data=NEW_PASSWORD)
    assert old.get("/").status_code == 302
    assert old.login(username="learner", password=NEW_PASSWORD["new_password1"])
    assert "Reset the password" in old.get("/privacy/").text
    User.objects.filter(pk=patient.pk).update(role="admin")
    assert desk("caseload:password").status_code == 404


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_the_demo_loads_lets_the_admin_in_and_goes_in_one_step(admin, client_for, patient, desk, monkeypatch):
    monkeypatch.setattr(caseload, "STORIES", caseload.STORIES[:3:2])
    client = client_for(admin)
    client.post("/demo/load/")
    rows = client.post("/demo/enter/therapist/", follow=True).context["rows"]
    assert all(row.patient.is_synthetic and row.goals for row in rows)
    assert client.get("/people/").status_code == 403
    assert client.get("/invitations/").status_code == 302
    for row in rows:
        page = client.get(row.patient.get_absolute_url())
        assert "Synthetic" in page.text
        assert sum(week["trials"] > 0 for week in page.context["weeks"]) >= 8
    assert "/assignments/" in client.post("/demo/enter/learner/", follow=True).text
    desk("caseload:share", data={"colleague": User.objects.get(username="demo:therapist").pk})
    assert patient.team.count() == 1

    client_for(admin).post("/demo/remove/")
    assert set(User.objects.values_list("username", flat=True)) == {"admin", "learner", "therapist"}
    assert not Trial.objects.exists()
