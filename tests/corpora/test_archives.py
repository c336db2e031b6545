import io
import stat
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import pytest

from lipweb.corpora import archives


def zipped(files, compression=ZIP_DEFLATED):
    with ZipFile(buffer := io.BytesIO(), "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def paths(corpus):
    return set(corpus.files.values_list("path", flat=True))


def test_zip_is_unpacked_without_litter_or_links(add, corpus, clips, report):
    link = ZipInfo("lab/s1/link.mp4")
    link.external_attr = stat.S_IFLNK << 16
    litter = {"__MACOSX/lab/._a.mp4": "x", "lab/.DS_Store": "x", "lab/s1/": "", link: "a.mp4"}
    add({"lab.ZIP": zipped({"lab/s1/a.mp4": clips[0], "lab\\s1\\a.TextGrid": clips[2], **litter})})
    assert paths(corpus) == {"lab/s1/a.mp4", "lab/s1/a.TextGrid"}
    assert (corpus.recordings.get().token_count, report()) == (2, {})


def test_flat_zips_are_one_speaker_each(add, corpus, clips):
    add({"s1.zip": zipped({"a.mp4": clips[0]}), "s2.zip": zipped({"a.mp4": clips[1]})})
    assert sorted(map(str, corpus.speakers.all())) == ["s1", "s2"]


def test_names_from_macos(add, corpus):
    decomposed = "e\u0301".encode()
    add({"lab.zip": zipped({"lab/XYZ.md": "x"}).replace(b"XYZ", decomposed)})
    assert paths(corpus) == {"lab/é.md"}


@pytest.mark.parametrize("name", ["../out.md", "lab/../../out.md", "/out.md", "..\\out.md", "C:\\out.md"])
def test_zip_that_escapes_is_refused_whole(add, corpus, report, name):
    add({"bad.zip": zipped({"lab/fine.md": "x", name: "x"}), "other.md": "y"})
    assert "outside its folder" in report()["bad.zip"]
    assert paths(corpus) == {"other.md"}


def test_zip_that_expands_too_far_is_refused(add, corpus, report, monkeypatch):
    monkeypatch.setattr(archives, "ALWAYS_ALLOWED_BYTES", 10**6)
    add({"bomb.zip": zipped({"lab/zeros.md": bytes(2 * 10**6)})})
    assert "would expand" in report()["bomb.zip"]
    assert [path for path in corpus.folder.rglob("*") if path.is_file()] == []


def test_damaged_member_fails_alone(add, corpus, report):
    add({"lab.zip": zipped({"lab/a.md": "intact", "lab/b.md": "spoilt"}, ZIP_STORED).replace(b"spoilt", b"SPOILT")})
    assert (paths(corpus), list(report())) == ({"lab/a.md"}, ["lab/b.md"])


def test_any_damage_is_reported_and_never_fails_the_job(add, corpus, report):
    whole = zipped({"lab/a.md": "some text " * 9})
    spoilt = {f"{at}.zip": whole[:at] + b"\xff" + whole[at + 1 :] for at in range(0, len(whole), 2)}
    add({"cut.zip": whole[:-30], "empty.zip": b"", **spoilt})
    assert "not a whole zip" in report()["cut.zip"] and "not a whole zip" in report()["empty.zip"]
    assert corpus.uploads.count() == 0
