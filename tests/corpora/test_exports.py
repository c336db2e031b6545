import csv
import io
import zipfile

import pyarrow.parquet as pq
import pytest
from django.urls import reverse

from analysis.formats.annotations import read_annotation
from analysis.formats.media import open_media
from lipweb.corpora.editing import delete_corpus
from lipweb.corpora.tracks import load_track

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")


@pytest.fixture
def recording(corpus, add, clips):
    add({"=1+1/a.mp4": clips[0], "=1+1/a.TextGrid": clips[2], "zoë/unlabelled.mp4": clips[1]})
    return corpus.recordings.get(path="=1+1/a.mp4")


@pytest.fixture
def export(client_for, admin, corpus, recording, settle):
    def make(kind, *, one=False, **options):
        client = client_for(admin)
        url = (
            reverse("exports:recording", args=[corpus.pk, recording.pk])
            if one
            else reverse("exports:index", args=[corpus.pk])
        )
        assert client.post(url, {"format": kind, "method": "default", **options}).status_code == 302
        settle()
        return b"".join(client.get(corpus.exports.first().get_absolute_url()))

    return make


def test_frames(export, recording):
    track = load_track(recording.tracks.get())
    table = pq.read_table(io.BytesIO(export("frames-parquet"))).to_pydict()
    assert (table["b_mm"][:15], table["vowel"][:15]) == (track["b_mm"].tolist(), [""] * 3 + ["ɑ"] * 6 + ["u"] * 6)
    rows = list(csv.DictReader(io.StringIO(export("frames-csv").decode("utf-8-sig"))))
    assert [float(row["b_mm"]) for row in rows] == pytest.approx(table["b_mm"], abs=1e-4)
    assert (list(rows[0]), rows[0]["speaker"], rows[-1]["speaker"]) == (list(table), "'=1+1", "zoë")


def test_vowels(export, corpus):
    corpus.is_synthetic = True
    corpus.save()
    data = export("vowels-csv", decimal_comma="on")
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig")), delimiter=";"))
    assert [(row["label"], row["vowel"], row["time_s"], row["synthetic"]) for row in rows] == [
        ("AA1", "ɑ", "0,24", "TRUE"),
        ("UW1", "u", "0,48", "TRUE"),
    ]
    assert (data[:3], corpus.exports.get().name) == (b"\xef\xbb\xbf", "Lab-synthetic-default-vowels.csv")
    assert pq.read_table(io.BytesIO(export("vowels-parquet", speaker="zoë"))).num_rows == 0


@pytest.mark.parametrize(("kind", "name"), [("praat", "=1+1/a_lips.TextGrid"), ("elan", "=1+1/a_lips.eaf")])
def test_tiers(export, kind, name):
    with zipfile.ZipFile(io.BytesIO(export(kind))) as archive:
        tiers = {
            tier.name: [item.label for item in tier.labelled] for tier in read_annotation(archive.read(name), name)
        }
    assert tiers == {"phones": ["AA1", "UW1"], "vowels": ["ɑ", "u"], "lips": ["closed", "open"]}


def test_the_curve_for_praat_holds_the_tracks_values(export, recording):
    with zipfile.ZipFile(io.BytesIO(export("praat", one=True))) as archive:
        _, _, count, *points = map(float, archive.read("=1+1/a_lips_B.RealTier").split(b"\n\n")[1].split())
    assert (count, points[1::2]) == (15, pytest.approx(load_track(recording.tracks.get())["b_mm"], abs=1e-3))


def test_the_overlay_has_every_frame_and_goes_with_its_corpus(export, corpus, tmp_path):
    (tmp_path / "a.mp4").write_bytes(export("overlay", one=True))
    with open_media(tmp_path / "a.mp4") as media:
        pictures = list(media)
    mouth = pictures[6].rgb()[300:].astype(int)
    assert (len(pictures), (mouth[..., 1] - mouth[..., 0] > 40).sum() > 50) == (15, True)  # the green contour
    location = corpus.exports.get().location
    delete_corpus(corpus)
    assert not location.exists()
