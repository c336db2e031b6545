import shutil
from types import SimpleNamespace

import pytest

from lipweb.corpora import uploads, urls


@pytest.fixture
def sender(client_for, admin, corpus):
    client, url = client_for(admin), f"/corpora/{corpus.pk}/uploads/"
    return SimpleNamespace(
        client=client,
        offer=lambda *files: client.post(url, list(files), content_type="application/json"),
        put=lambda upload, offset, chunk: client.put(
            f"{url}chunks/?chunks={upload['id']}-{offset}-{len(chunk)}", chunk
        ),
        finish=lambda **fields: client.post(f"/corpora/{corpus.pk}/files/check/", fields),
    )


def begin(sender, *file):
    return sender.offer(file).json()["uploads"][0]


def test_cut_upload_goes_on_from_its_last_byte(sender, corpus, settle):
    upload = begin(sender, "notes.md", 10, 1)
    sender.put(upload, 0, b"0123")
    assert "did not finish" in sender.client.get(f"/corpora/{corpus.pk}/files/").text
    assert begin(sender, "notes.md", 10, 1) == {**upload, "received": 4}
    assert sender.put(upload, 8, b"89").json()["uploads"][0]["received"] == 4  # too early
    assert sender.put(upload, 0, b"0123").json()["uploads"][0]["received"] == 4  # twice
    assert sender.put(upload, 4, b"456789").json()["uploads"] == [{"received": 10, "complete": True}]
    sender.finish()
    settle()
    assert corpus.locate("notes.md").read_bytes() == b"0123456789"
    assert list(corpus.folder.glob("incoming/*")) == []
    assert begin(sender, "notes.md", 10, 1) is None


def test_changed_file_starts_again(sender, corpus):
    sender.put(begin(sender, "a.mp4", 10, 1), 0, b"0123")
    assert begin(sender, "a.mp4", 10, 2)["received"] == 0
    assert corpus.uploads.count() == 1


def test_half_a_file_is_never_taken_in(sender, corpus, settle):
    sender.put(begin(sender, "a.mp4", 10, 1), 0, b"0123")
    sender.finish()
    settle()
    assert (corpus.files.count(), corpus.uploads.count()) == (0, 1)
    sender.finish(discard="")
    assert corpus.uploads.count() == 0


def test_empty_file_completes(sender):
    assert sender.put(begin(sender, "a.txt", 0, 1), 0, b"").json()["uploads"][0]["complete"]


def test_small_files_share_a_request(sender, corpus):
    first, second = begin(sender, "a.md", 2, 1)["id"], begin(sender, "b.md", 3, 1)["id"]
    url = f"/corpora/{corpus.pk}/uploads/chunks/?chunks="
    for listed in (f"{first}-0-2,{second}-0-2", f"{second + 1}-0-5", "nonsense"):
        assert sender.client.put(url + listed, b"aabbb").status_code == 400
    sender.client.put(f"{url}{first}-0-2,{second}-0-3", b"aabbb")
    assert [upload.location.read_bytes() for upload in corpus.uploads.order_by("pk")] == [b"aa", b"bbb"]


def test_litter_is_not_asked_for(sender):
    assert sender.offer(["s1/.DS_Store", 1, 1], ["__MACOSX/a.mp4", 1, 1]).json() == {"uploads": [None, None]}


@pytest.mark.parametrize(
    "file",
    [["../a.mp4", 1, 1], ["/a.mp4", 1, 1], ["", 1, 1], ["a" * 700, 1, 1], ["a", -1, 1], ["a", 10**15, 1], ["a"], 7],
)
def test_bad_offer_is_refused(sender, corpus, file):
    response = sender.offer(file)
    assert (response.status_code, bool(response.json()["error"]), corpus.uploads.count()) == (400, True, 0)


def test_chunks_stay_within_their_file_and_limit(sender):
    assert sender.put(begin(sender, "a", 3, 1), 0, b"0123").status_code == 400
    assert sender.put(begin(sender, "b", 10**7, 1), 0, bytes(uploads.CHUNK_BYTES + 1)).status_code == 400


def test_upload_that_cannot_fit_is_refused_at_once(sender, data_dir, monkeypatch):
    monkeypatch.setattr(uploads, "SPARE_BYTES", shutil.disk_usage(data_dir).total)
    assert "Free some space" in sender.offer(["a.mp4", 1000, 1]).json()["error"]


def test_only_admins_reach_a_corpus(client_for, therapist, corpus, add, clips):
    add({"s1/a.mp4": clips[0]})
    ids = {"recording_id": corpus.recordings.get().pk}
    client = client_for(therapist)
    for pattern in urls.one_corpus:
        route = str(pattern.pattern)
        for name in pattern.pattern.converters:
            route = route.replace(f"<int:{name}>", str(ids.get(name, 0)))
        codes = {client.generic(verb, f"/corpora/{corpus.pk}/{route}").status_code for verb in ("GET", "POST", "PUT")}
        assert codes - {405} == {404}, route
    assert {client.post(f"/corpora/{page}").status_code for page in ("", "new/", "demo/")} == {403}
