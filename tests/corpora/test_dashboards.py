import json
import re
from fractions import Fraction

import numpy as np
import pytest
from django.urls import reverse

from analysis.formats.media import open_media
from analysis.synthetic import OPEN, Look, Segment, View, write_recording
from lipweb.corpora.tracks import load_track
from lipweb.dashboards import parts, views
from tests.formats import videos


@pytest.fixture
def recording(corpus, add, clips):
    add({"ana/a.mp4": clips[0], "ana/a.TextGrid": clips[2], "<b>o/b.mp4": clips[1], "<b>o/b.TextGrid": clips[2]})
    return corpus.recordings.get(path="ana/a.mp4")


@pytest.fixture
def get(client_for, admin, recording):
    client, ids = client_for(admin), [recording.corpus_id, recording.pk]
    return lambda name, headers=None, **query: client.get(
        reverse(f"dashboards:{name}", args=ids), query, headers=headers
    )


def figures(response):
    return json.loads(re.search(r'id="figures"[^>]*>(.*?)</script>', response.text)[1])


def test_the_plane_shows_each_token_raw_and_corrected(client_for, admin, corpus, recording):
    client, url = client_for(admin), reverse("dashboards:corpus", args=[corpus.pk])
    response = client.get(url)
    assert (figures(response)["counts"], "<b>o" in response.text) == ([["ɑ", 2, 2], ["u", 2, 2]], False)
    wide, narrow = figures(client.get(url, {"by": "viseme", "speaker": recording.speaker_id}))["groups"]
    assert (wide["name"], narrow["name"], narrow["frames"]) == ("open", "round", [[recording.pk, 0.48]])
    assert wide["corrected"]["mean"] == pytest.approx([41, 23], abs=4)
    assert narrow["corrected"]["a"][0] < narrow["raw"]["a"][0]


def test_a_corpus_with_nothing_measured_says_what_to_do(client_for, admin, corpus):
    for name in ("dashboards:corpus", "exports:index"):
        assert "Nothing is measured yet" in client_for(admin).get(reverse(name, args=[corpus.pk])).text


def test_parts_join_up_and_their_contours_lie_on_their_pictures(get, recording, monkeypatch, tmp_path):
    for module in (parts, views):
        monkeypatch.setattr(module, "PART_S", 0.25)
    found, track = [get("part", part=index).json() for index in range(3)], load_track(recording.tracks.get())
    assert [time for part in found for time in part["times"]] == pytest.approx(track["time_s"])
    assert [part["firstFrame"] for part in found] == [0, 7, 13]
    (tmp_path / "part.mp4").write_bytes(get("picture", part=1).content)
    with open_media(tmp_path / "part.mp4") as media:
        pictures = list(media)
    assert [picture.time_s + found[1]["times"][0] for picture in pictures] == pytest.approx(found[1]["times"])
    left, top, right, bottom = np.reshape(found[1]["contours"]["corrected"][0], (4, 8, 2))[:, 0]
    x, y = ((left + top + right + bottom) / 4).round().astype(int)
    assert pictures[0].rgb()[y, x].mean() < pictures[0].rgb()[y - 80, x].mean() / 2  # the mouth's inside, and skin
    assert [label[2:] for label in get("labels", part=1).json()["labels"]] == [["AA1", True], ["UW1", True]]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.ts", {"codec": "mpeg2video", "first_field": 0, "pixel_aspect": Fraction(16, 15)}),
        ("a.mov", {"codec": "mjpeg", "pix_fmt": "yuvj420p", "rotation": 90}),
        ("a.mkv", {"codec": "ffv1", "pix_fmt": "yuv420p10le", "times_s": [n * n / 1000 + n / 50 for n in range(80)]}),
    ],
)
def test_any_video_plays_as_it_was_measured(client_for, admin, corpus, add, tmp_path, name, options):
    levels = [40 + 40 * (n % 5) for n in range(80 if "times_s" in options else 135)]
    videos.write(tmp_path / name, [np.full((48, 64, 3), level, np.uint8) for level in levels], **options)
    add({name: (tmp_path / name).read_bytes()})
    client, recording = client_for(admin), corpus.recordings.get()
    part = client.get(reverse("dashboards:part", args=[corpus.pk, recording.pk]), {"part": 1}).json()
    (tmp_path / "part.mp4").write_bytes(client.get(part["picture"]).content)
    with recording.open_media() as source, open_media(tmp_path / "part.mp4") as clip:
        wanted = [(seen.time_s - part["times"][0], seen.rgb().mean()) for seen in source][part["firstFrame"] :]
        shown = [(seen.time_s, seen.rgb().mean()) for seen in clip]
        assert (clip.width, clip.height) == pytest.approx((source.width, source.height), abs=2)
    assert len(shown) == len(wanted) == len(part["times"]) > 5
    assert (np.abs(np.subtract(shown, wanted)).max(axis=0) < (1e-3, 8)).all()


def test_the_video_is_served_in_ranges(get):
    whole, piece = get("picture").content, get("picture", {"Range": "bytes=10-19"})
    assert (piece.status_code, piece.content, piece["Content-Range"]) == (
        206,
        whole[10:20],
        f"bytes 10-19/{len(whole)}",
    )
    assert get("picture", {"Range": f"bytes={len(whole)}-"}).status_code == 416


def test_figure_9_has_the_template_on_the_lower_lip(corpus, add, client_for, admin, tmp_path):
    write_recording(tmp_path / "lit.mp4", [Segment("", OPEN, 1)], Look(lip_shadow=0.5), View(400, 360), rate=25)
    add({"kim/lit.mp4": (tmp_path / "lit.mp4").read_bytes()})
    url = reverse("dashboards:luminance", args=[corpus.pk, corpus.recordings.get(path="kim/lit.mp4").pk])
    curves = client_for(admin).get(url, {"t": 0.5}).json()["curves"]
    assert len(curves["y_mm"]) == len(curves["luminance"]) == len(curves["derivative"])
    assert (len(curves["template"]), curves["landmarks_mm"][0]) == (20, pytest.approx(23 / 2, abs=3))
    assert curves["template_y_mm"][0] < curves["outer_lower_mm"] < curves["template_y_mm"][-1]


@pytest.mark.parametrize("value", ["nan", "-1", "1e99", "x", "\0"])
def test_odd_queries_do_no_harm(get, value):
    for name in ("recording", "part", "labels", "picture", "luminance"):
        assert get(name, t=value, part=value, method=value).status_code == 200


def test_a_recording_plays_before_it_is_measured(get, recording):
    recording.tracks.all().delete()
    assert "not measured yet" in get("recording").text
    assert (len(get("part").json()["times"]), get("picture")["Content-Type"]) == (15, "video/mp4")
