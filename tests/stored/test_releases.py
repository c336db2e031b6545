"""The data folder of each release, made by make.py, must open whole in today's code."""

import json
from pathlib import Path

import numpy as np
import pytest
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from analysis.classifying.models import load_model
from analysis.coaching import traces
from lipweb.accounts.models import User
from lipweb.classifiers.models import Run
from lipweb.corpora.models import StoredFile, Track
from lipweb.corpora.tracks import load_track
from lipweb.practice.models import Session, Trace
from tests.crawling import crawl

RELEASES = sorted(Path(__file__).parent.glob("*.zip"))


def facts():
    """Reads every row and stored file, and sums each up."""
    own = [model for model in apps.get_models() if model._meta.app_config.name in settings.SITE_APPS]
    return {
        **{model._meta.label: len(rows) for model in own if (rows := list(model.objects.all()))},
        "file bytes": sum(len(file.corpus.locate(file.path).read_bytes()) for file in StoredFile.objects.all()),
        "B in tracks": round(sum(float(np.nansum(load_track(track)["b_mm"])) for track in Track.objects.all())),
        "traced A and B": round(sum(float(np.nansum(traces.decode(row.data).shapes)) for row in Trace.objects.all())),
        "planned steps": sum(len(session.plan.steps) for session in Session.objects.all()),
        "models": len([load_model(run.model_location) for run in Run.objects.filter(has_model=True)]),
    }


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_every_row_file_and_kind_of_page_opens(release, transactional_db, client_for):
    if connection.vendor != "sqlite":
        pytest.skip("the stored folders hold SQLite databases")
    call_command("restore", release)
    expected = json.loads(release.with_suffix(".json").read_text())
    assert {name: value for name, value in facts().items() if name in expected} == expected

    def fetch(address):
        if address.startswith(settings.STATIC_URL):
            return ""
        response = client.get(address)
        assert response.status_code < 400, (user.role, address)
        return response.text if "html" in response.get("Content-Type", "") else ""

    for user in User.objects.all():
        client = client_for(user)
        assert len(crawl(fetch)) > 10
