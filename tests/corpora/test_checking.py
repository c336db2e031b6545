import cv2
import pytest
from django.core.management import CommandError, call_command

from analysis.synthetic import OPEN, ROUND, render
from lipweb.corpora.labelling import labels_of
from lipweb.corpora.models import Corpus, Track
from lipweb.jobs.models import Job


def stored(corpus):
    return sorted(path.suffix for path in corpus.folder.rglob("*") if path.is_file())


def vowels(corpus):
    return [token.vowel for token in corpus.recordings.get().tokens]


def test_bad_files_are_reported_and_hold_up_nothing(add, corpus, clips, report):
    add({"s1/a.mp4": clips[0], "s1/a.TextGrid": clips[2], "s1/broken.mp4": "text", "s1/lost.TextGrid": clips[2]})
    assert "cannot be opened" in report()["s1/broken.mp4"]
    assert "No recording has this name" in report()["s1/lost.TextGrid"]
    assert Track.objects.get().recording.path == "s1/a.mp4"

    add({"s1/broken.mp4": clips[1], "s1/broken.TextGrid": clips[2]})
    assert (list(report()), Track.objects.count()) == (["s1/lost.TextGrid"], 2)


def test_labels_added_later_reach_the_tracks_without_measuring_again(add, corpus, clips, report):
    add({"video/s1/a.mp4": clips[0]})
    assert "no labels" in report()["video/s1/a.mp4"]
    add({"labels/s1/A.textgrid": clips[2], "speakers.csv": "speaker;sex\ns1;F\n"})
    assert [row[0] for row in Track.objects.get().token_values] == ["ɑ", "u"]
    assert (report(), corpus.speakers.get().sex) == ({}, "female")
    assert Job.objects.filter(kind_name="correct").count() == 1


def test_same_recording_twice_is_stored_and_counted_once(add, corpus, clips, report):
    add({"s1/b.mp4": clips[0]})
    add({"s1/a.MP4": clips[0], "s1/a.TextGrid": clips[2]})
    assert (corpus.recordings.get().path, vowels(corpus)) == ("s1/b.mp4", ["ɑ", "u"])
    assert "same recording as s1/b.mp4" in report()["s1/a.MP4"]
    assert stored(corpus) == [".mp4", ".parquet", ".textgrid"]


def test_new_labels_replace_old_but_a_recording_stays(add, corpus, clips, report):
    add({"a.mp4": clips[0], "a.TextGrid": clips[2]})
    add({"a.mp4": clips[1], "a.TextGrid": clips[2].replace(b"AA1", b"IY1")})
    assert (vowels(corpus), corpus.recordings.get().location.read_bytes()) == (["i", "u"], clips[0])
    assert "Another recording has this name" in report()["a.mp4"]
    assert stored(corpus) == [".mp4", ".parquet", ".textgrid"]


def test_stills_and_clouds_are_labelled_by_folder(add, corpus):
    photos = [cv2.imencode(".png", render(shape).rgb[..., ::-1])[1].tobytes() for shape in (OPEN, ROUND)]
    add({"s1/ɑ/1.png": photos[0], "s1/u/1.png": photos[1], "s1/u/2.ply": "ply"})
    assert [item.tokens[0].vowel for item in corpus.recordings.order_by("path")] == ["u", "u", "ɑ"]
    [[narrow], [wide]] = [track.token_values for track in Track.objects.order_by("recording__path")]
    assert wide[4] > narrow[4] + 8


def test_time_unit_is_asked_and_unmapped_label_is_mapped(add, corpus, clips, client_for, admin, settle):
    client, url = client_for(admin), f"/corpora/{corpus.pk}/labels/"
    add({"a.mp4": clips[0], "a.csv": "start,end,phone\n120,240,AA\n240,360,x<b\n360,480,UW\n480,600,M\n"})
    assert vowels(corpus) == []
    assert "milliseconds: they end at 0.6 s" in client.get(url).text
    client.post(url, {"time_unit": "ms"})
    settle()
    assert vowels(corpus) == ["ɑ", "u"]

    page = client.get(url)
    [(label, count, field)] = page.context["form"].label_rows()
    assert (label, count, "x&lt;b" in page.text) == ("x<b", 1, True)
    client.post(url, {"time_unit": "ms", field.name: "i"})
    settle()
    assert [row[0] for row in Track.objects.get().token_values] == ["ɑ", "i", "u"]


def test_labels_that_outlast_their_recording_are_reported(add, clips, report):
    add({"a.mp4": clips[0], "a.lab": "0.1 0.3 AA\n7.0 7.2 UW\n"})
    assert "run to 7.0 s" in report()["a.mp4"]


def test_words_without_sound_fail_once(add, clips, report):
    add({"a.mp4": clips[0], "a.txt": "blue moon"})
    add({})
    assert "no sound" in report()["a.mp4"]
    assert Job.objects.filter(kind_name="align").count() == 1


def test_import_aligns_words_to_phones(shared, settle, db):
    for _ in range(2):
        call_command("import", shared / "data/grid-original", "--no-wait")
        settle()
    corpus = Corpus.objects.get()
    assert (corpus.recordings.filter(machine_aligned=True).count(), corpus.problems.count()) == (5, 0)
    recording = corpus.recordings.get(path__endswith="bbaf2n.mpg")  # "bin blue at f two now"
    assert [token.vowel for token in recording.tokens] == ["ɪ", "u", "æ", "ɛ", "u", "aʊ"]
    assert labels_of(recording).tokens == recording.tokens
    assert Job.objects.filter(kind_name="align").count() == 1


def test_import_explains_bad_arguments(db, tmp_path):
    with pytest.raises(CommandError, match="no file or folder"):
        call_command("import", tmp_path / "absent")
    (tmp_path / "a.mp4").touch()
    with pytest.raises(CommandError, match="Unknown language"):
        call_command("import", tmp_path, "--language", "xx")
    assert not Corpus.objects.exists()


def test_removing_a_recording_takes_its_own_files(add, corpus, clips, client_for, admin, settle, report):
    add({"s1/a.mp4": clips[0], "s1/a.TextGrid": clips[2]})
    client_for(admin).post(f"/corpora/{corpus.pk}/files/remove/", {"path": "s1/a.mp4"})
    settle()
    assert (stored(corpus), report(), corpus.speakers.count()) == ([], {}, 0)


def test_deleting_a_corpus_deletes_its_files_and_jobs(add, corpus, clips, client_for, admin):
    add({"s1/a.mp4": clips[0]})
    client_for(admin).post(f"/corpora/{corpus.pk}/delete/")
    assert not (corpus.folder.exists() or Job.objects.exists() or Track.objects.exists())
