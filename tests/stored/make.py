"""Stores this release's data folder, as a backup, for test_releases.py. Run: scripts/test tests/stored/make.py

Run it once for each release, and never again for that one. Every person and recording in it is synthetic.
"""

import json
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from django.apps import apps
from django.core.management import call_command

from lipweb.classifiers.publishing import Preview
from lipweb.corpora.jobs import CORRECT, start_job
from lipweb.demo.caseload import STORIES, tell
from lipweb.exports.jobs import EXPORT
from lipweb.lipreading.jobs import FIND_ITEMS
from lipweb.lipreading.models import Release
from lipweb.lipswitch.models import Board
from lipweb.privacy import audit
from lipweb.privacy.models import Action
from tests.access.cast import Cast
from tests.access.rules import classifiers, invitations, lipreading, reports, truth
from tests.corpora.conftest import add, clips, corpus, settle  # noqa: F401
from tests.stored.test_releases import facts


def test_make(transactional_db, data_dir, learner, therapist, admin, corpus, add, clips, settle, request):  # noqa: F811
    (data_dir / "secret-key").write_text("synthetic data: this key guards nothing")
    corpus.is_synthetic = True
    corpus.save()
    patient = tell(replace(STORIES[0], last_day=5), learner, therapist)
    for app in (truth, classifiers, invitations, lipreading, reports):
        app.arguments(Cast(patient, therapist, admin, request))
    for take in range(1, 4):  # each is padded, to be a file of its own
        add({f"ana/{take}.mp4": clips[0] + b"\0\0\0\x08free" * take, f"ana/{take}.TextGrid": clips[2]})
    corpus.published_targets.all().delete()  # the access rules' is hollow
    Preview(corpus, corpus.recordings.all()).publish("Synthetic")
    Release.objects.create(corpus=corpus)
    start_job(FIND_ITEMS, corpus)
    start_job(CORRECT, corpus, method="liu")
    start_job(EXPORT, corpus, format="frames-csv", method="default", speaker="", recording=None, decimal_comma=False)
    settle()
    Board.objects.create(user=learner)
    audit.record(therapist, patient.pk, Action.VIEWED)

    target = Path(__file__).with_name(f"{version('lipweb')}.zip")
    call_command("backup", target)
    target.with_suffix(".json").write_text(json.dumps(facts(), indent=1, ensure_ascii=False) + "\n")
    print("Tables with no rows:", [model._meta.label for model in apps.get_models() if not model.objects.exists()])
