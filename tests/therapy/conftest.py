from datetime import UTC, datetime

import pytest
from django.urls import reverse

from lipweb.caseload.models import Patient
from lipweb.privacy import consent
from tests.therapy.history import Clock

MONDAY_NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)


@pytest.fixture
def clock(monkeypatch, settings):
    settings.SESSION_COOKIE_AGE = 365 * 24 * 3600
    return Clock(monkeypatch, MONDAY_NOON)


@pytest.fixture
def patient(learner, therapist):
    made = Patient.objects.create(user=learner)
    made.team.create(therapist=therapist)
    consent.give(learner)
    return made


@pytest.fixture
def desk(patient, therapist, client_for):
    """The therapist's client. `desk("goals:index")` gets a page of the patient, and with `data` posts to it."""
    client = client_for(therapist)

    def visit(name, *arguments, data=None, **query):
        url = reverse(name, args=[patient.pk, *arguments], query=query)
        return client.get(url) if data is None else client.post(url, data)

    visit.client = client
    return visit
