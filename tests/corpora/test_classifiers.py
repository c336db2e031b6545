import csv
import io
from zipfile import ZipFile

import pytest
from django.urls import reverse

from analysis.formats.annotations import read_annotation
from analysis.synthetic import OPEN, RESTING_WIDTH_MM
from lipweb.classifiers.models import Run
from lipweb.practice.target_sets import offered
from tests.classifying.speech import write_corpus

NEW_RUN = {"classifiers": ["gaussian"], "split": "clip", "folds": 2, "seed": 0}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = write_corpus(tmp_path_factory.mktemp("speech"), takes=2)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.fixture
def client(client_for, admin):
    return client_for(admin)


def url(name, *arguments):
    return reverse(f"classifiers:{name}", args=[argument.pk for argument in arguments])


def test_runs_give_reports_files_and_labels(client, corpus, add, files, settle, django_capture_on_commit_callbacks):
    add({path: data for path, data in files.items() if path != "ben/take1.TextGrid"})
    client.post(url("index", corpus), NEW_RUN | {"with_raw": "on"})
    settle()
    raw, run = Run.objects.all()
    assert (str(raw), str(run)) == ("gaussian, raw A and B", "gaussian")
    assert "2 folds by recording" in client.get(url("run", corpus, run)).text
    assert "gaussian, raw A and B" in client.get(url("compare", corpus), {"run": [raw.pk, run.pk, "x"]}).text
    rows = list(csv.DictReader(io.StringIO(client.get(url("tokens_csv", corpus, run)).text)))
    assert len(rows) == 2 * 18
    assert {row["split"] for row in rows} == {"2 folds by recording"}

    token = client.get(url("tokens", corpus, run), {"true": "u", "predicted": "u"}).context["page"][0]
    assert client.get(url("picture", corpus, run, token))["Content-Type"] == "image/jpeg"
    assert "estimate" in client.get(url("cloud", corpus, run, token)).json()["note"]
    assert client.get(url("picture", corpus, raw, token)).status_code == 404

    client.post(url("run", corpus, run), {"corpus": corpus.pk, "mode": "unlabelled"})
    settle()
    ((job, _),) = client.get(url("run", corpus, run)).context["labellings"]
    archive = ZipFile(io.BytesIO(client.get(url("textgrids", corpus, run, job)).getvalue()))
    assert archive.namelist() == ["ben/take1.TextGrid"]
    found, true = (
        read_annotation(data, "x.TextGrid")[0]
        for data in (archive.read("ben/take1.TextGrid"), files["ben/take1.TextGrid"])
    )
    assert [interval.label for interval in found.labelled] == [interval.label for interval in true.labelled]

    with django_capture_on_commit_callbacks(execute=True):
        client.post(url("delete", corpus, run))
    assert [path.name for path in corpus.folder.glob("models/*")] == [f"{raw.pk}.npz"]
    corpus.files.filter(path="ana/take0.mp4").delete()
    add({})
    assert len(list(corpus.folder.glob("observations/*"))) == 2


def test_a_run_that_cannot_be_split_says_why(client, corpus, add, files, settle):
    assert "No labelled vowels yet" in client.get(url("index", corpus)).text
    add({path: data for path, data in files.items() if path.startswith("ana/take0")})
    assert "two speakers or more" in client.post(url("index", corpus), NEW_RUN | {"split": "speaker"}).text
    client.post(url("index", corpus), NEW_RUN)
    settle()
    assert "use the 80/20 split" in client.get(url("run", corpus, Run.objects.get())).text


def test_targets_are_published_as_previewed(client, corpus, add, files, learner):
    assert "Too few measured vowels" in client.get(url("targets", corpus)).text
    add(files)
    assert not client.get(url("targets", corpus), {"sex": "male"}).context["preview"].can_publish
    assert "corpus has changed" in client.post(url("targets", corpus), {"name": "Lab", "previewed": "older"}).text
    digest = client.get(url("targets", corpus)).context["preview"].digest
    client.post(url("targets", corpus), {"name": "Lab", "previewed": digest})

    _, published = offered(learner, "en").values()
    assert (published.name, published.description) == ("Lab", "2 speakers; 1 female, 1 male; adult")
    assert published.vowels == {"i": "/i/", "ɑ": "/ɑ/", "u": "/u/"}
    assert published.groups["/ɑ/"].distance(OPEN.a_mm / RESTING_WIDTH_MM, OPEN.b_mm / RESTING_WIDTH_MM) < 1.5
    assert len(offered(learner, "fr")) == 1
    client.post(url("withdraw", corpus, corpus.published_targets.get()))
    assert len(offered(learner, "en")) == 1
