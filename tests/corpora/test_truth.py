import csv
import io

import numpy as np
import pytest
from django.urls import get_resolver, reverse
from PIL import Image

from analysis.pipeline.outside import INNER_PLACES, OUTER_PLACES
from analysis.synthetic import OPEN, render
from lipweb.corpora.models import Corpus
from lipweb.corpora.tracks import load_track
from lipweb.exports.models import Export
from lipweb.truth.marks import fitting_marks, usable
from lipweb.truth.models import Evaluation, Mark
from lipweb.truth.reports import Report

TABLE = "file;frame;a_mm;b_mm\nA;1;0;0\na.mp4;6;41;23\nana/a;12;16;7\na;900;1;1\ngone;1;1;1"


@pytest.fixture
def client(client_for, admin):
    return client_for(admin)


@pytest.fixture
def video(corpus, add, clips):
    add({"ana/a.mp4": clips[0], "ana/a.TextGrid": clips[2], "truth.csv": TABLE})
    return corpus.recordings.get()


@pytest.fixture
def submit(client, corpus, settle):
    def post(form, **fields):
        fields.setdefault("for_fitting", "evaluation")
        data = {form: "", **{f"{form}-{name}": value for name, value in fields.items()}}
        assert client.post(reverse("truth:index", args=[corpus.pk]), data).status_code == 302
        settle()
        return client.get(reverse("truth:index", args=[corpus.pk])).text

    return post


def answer(client, mark, kind, outline=()):
    data = client.get(mark.get_absolute_url()).context["data"]
    body = {"answer": kind, "outline": list(outline), "view": data["view"]}
    return client.post(data["url"], body, content_type="application/json"), data


def png(pixels):
    out = io.BytesIO()
    Image.fromarray(pixels).save(out, "PNG")
    return out.getvalue()


def test_marking_starts_blank_and_stores_what_was_drawn(client, video, submit):
    submit("sample", count=2)
    first, second = Mark.objects.order_by("pk")
    points = [[350, 300], [450, 280], [550, 300], [450, 330]]
    response, shown = answer(client, first, "outline", points)
    assert (shown["outline"], response.json()["next"]["url"]) == ([], second.get_absolute_url())
    first.refresh_from_db()
    _, _, angle, step = shown["view"]
    assert first.truth.size_px(roll_deg=np.degrees(angle), mm_per_px=1) == pytest.approx(
        (200 * step, 50 * step), abs=0.01
    )
    response, shown = answer(client, first, "outline", points[:2])
    assert (response.status_code, np.abs(np.subtract(shown["outline"], points)).max()) == (400, 0)
    assert "finishedUrl" in answer(client, second, "closed")[0].json()
    assert client.post(second.get_absolute_url(), "[", content_type="application/json").status_code == 400


def test_marks_made_here_can_be_taken_elsewhere(client, corpus, video, submit, add):
    submit("sample", count=1)
    answer(client, Mark.objects.get(), "outline", [[350, 300], [450, 280], [550, 300], [450, 330]])
    before = Mark.objects.get()
    add({"marks.csv": client.get(reverse("truth:download", args=[corpus.pk])).content})
    submit("import", source="table:marks.csv")
    assert Mark.objects.get().origin == "editor"
    Mark.objects.all().delete()
    submit("import", source="table:marks.csv", for_fitting="fitting")
    outline = fitting_marks(video.speaker)[video.pk][before.frame]
    assert np.sort(outline, axis=0) == pytest.approx(np.sort(before.truth.outline, axis=0), abs=0.01)


def test_a_table_is_imported_but_for_its_bad_rows(video, submit):
    page = submit("import", source="table:truth.csv")
    assert list(video.marks.order_by("frame").values_list("time_s", "b")) == [(0.04, 0), (0.24, 23), (0.48, 7)]
    assert "Line 5: The video has no such frame" in page
    assert "Line 6: &#x27;gone&#x27; matches no single recording" in page
    assert "Fitting needs outlines" in submit("import", source="table:truth.csv", for_fitting="fitting")


def test_marks_for_fitting_reach_the_fit(client, corpus, video, submit, settle):
    submit("sample", count=1, for_fitting="fitting")
    answer(client, Mark.objects.get(), "closed")
    client.post(reverse("corpora:correct", args=[corpus.pk]), {"method": "liu"})
    settle()
    assert video.speaker.fits.get().fit["marked"] == 1


def test_masks_and_points(corpus, add, submit):
    mask = np.zeros((480, 640), np.uint8)
    mask[300:320, 290:350] = 255
    inner = [(290, 310), (305, 302), (320, 300), (335, 302), (350, 310), (335, 318), (320, 324), (305, 318)]
    pts = "version: 1\nn_points: 68\n{\n" + "".join(f"{x} {y}\n" for x, y in [(9, 9)] * 60 + inner) + "}"
    add({"a.png": png(render(OPEN).rgb), "masks/a.png": png(mask), "a.pts": pts})
    for source, size in (("masks", (60, 20)), ("points", (60, 24))):
        submit("import", source=source)
        assert Mark.objects.get().truth.size_px(roll_deg=0, mm_per_px=1) == pytest.approx(size, abs=0.01)


def test_a_mark_does_not_outlast_its_field_order(corpus, video, submit):
    submit("import", source="table:truth.csv")
    corpus.recordings.update(field_order="top")
    assert not usable(Mark.objects.all()).exists()


def test_an_evaluation_leaves_out_the_frames_used_for_fitting(client, corpus, video, submit, settle):
    submit("import", source="table:truth.csv")
    video.marks.filter(frame=1).update(for_fitting=True)
    client.post(
        reverse("truth:evaluations", args=[corpus.pk]), {"baseline": "mediapipe", "methods": ["default", "liu"]}
    )
    settle()
    evaluation = Evaluation.objects.get()
    assert (evaluation.frames, evaluation.left_for_fitting, evaluation.left_unplaced) == (2, 1, 0)
    for quantity in ("b", "a", "a_round"):
        assert (
            "Total error of A on round lips" in client.get(evaluation.get_absolute_url(), {"quantity": quantity}).text
        )
    summary = client.get(reverse("truth:summary_csv", args=[corpus.pk, evaluation.pk])).content.decode("utf-8-sig")
    rows = {(row["quantity"], row["group"], row["method"]): row for row in csv.DictReader(io.StringIO(summary))}
    for method in ("mediapipe", "default", "liu"):
        frame = load_track(video.tracks.get(method=method))[12]
        bias_mm = frame["a_px"] * frame["mm_per_px"] - 16
        assert float(rows["a_round", "round", method]["bias_mm"]) == pytest.approx(bias_mm, abs=0.01)
        assert rows["b", "ana", method]["frames"] == "2"


def test_imported_landmarks_as_the_baseline(client, corpus, video, submit, add, settle):
    lips = load_track(video.tracks.get())["lips"][:, [*OUTER_PLACES, *np.add(INNER_PLACES, 20)]] - 0.5
    lips[:, -3:, 1] += 8  # a lower lip that is always 8 pixels too low
    header = ",".join(f"{axis}_{point}" for point in range(48, 68) for axis in "xy")
    rows = [f"{frame}," + ",".join(map(str, points.ravel())) for frame, points in enumerate(lips, 1)]
    add({"ana/a.csv": "\n".join([f"frame,{header}", *rows])})
    submit("import", source="table:truth.csv")
    for baseline in ("mediapipe", "mediapipe+imported"):
        client.post(reverse("truth:evaluations", args=[corpus.pk]), {"baseline": baseline, "methods": ["default"]})
    settle()
    imported, own = (Report(evaluation).errors("b")[0][1] for evaluation in Evaluation.objects.all())
    assert imported.bias_px - own.bias_px == pytest.approx(8, abs=1)


def test_every_address_is_for_its_own_corpus_alone(client, corpus, video, submit):
    submit("import", source="table:truth.csv")
    counts = {"frames": 0, "left_for_fitting": 0, "left_unplaced": 0}
    ids = {
        "corpus_id": corpus.pk,
        "recording_id": video.pk,
        "mark_id": video.marks.first().pk,
        "evaluation_id": Evaluation.objects.create(corpus=corpus, methods=[], table=[], **counts).pk,
        "export_id": Export.objects.create(corpus=corpus, size=0, recordings=0).pk,
    }
    other, checked = Corpus.objects.create(name="Other", language="en"), 0
    for app in ("dashboards", "truth", "exports"):
        for name, (((_, keys),), *_) in get_resolver().namespace_dict[app][1].reverse_dict.items():
            if isinstance(name, str) and len(keys) > 1:
                url = reverse(f"{app}:{name}", kwargs={**{key: ids[key] for key in keys}, "corpus_id": other.pk})
                assert client.post(url).status_code == 404
                checked += 1
    assert checked >= 14
