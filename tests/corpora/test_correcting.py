import numpy as np
import pytest

from analysis import pipeline
from analysis.errors import InputError
from analysis.measuring.registry import make_method
from analysis.pipeline import fitting
from analysis.pipeline.tracks import frame_type
from lipweb.corpora import editing, jobs, track_files
from lipweb.corpora.fitting import stored_fit
from lipweb.corpora.methods import method_names
from lipweb.corpora.models import Track
from lipweb.corpora.tracks import load_track
from lipweb.jobs import running
from lipweb.jobs.models import Job


@pytest.fixture
def recording(add, corpus, clips):
    add({"s1/a.mp4": clips[0], "s1/a.TextGrid": clips[2]})
    return corpus.recordings.get()


@pytest.fixture
def post(client_for, admin, corpus, settle):
    def post_and_settle(path, **fields):
        assert client_for(admin).post(f"/corpora/{corpus.pk}/{path}", fields).status_code == 302
        settle()

    return post_and_settle


def assert_same(found, expected):
    assert found.dtype.names == expected.dtype.names
    for name in expected.dtype.names:
        np.testing.assert_array_equal(found[name], expected[name])


def test_job_agrees_exactly_with_the_library_for_each_method(recording, post):
    post("recordings/correct/", method="mediapipe")
    for method in ("default", "mediapipe"):
        track = recording.tracks.get(method=method)
        assert (track.frames, track.measured_frames, track.version) == (15, 15, pipeline.METHOD_VERSION)
        assert_same(load_track(track), pipeline.measure(recording.location, method).frames)


def test_finished_recordings_are_redone_only_by_a_new_version(recording, post, monkeypatch, corpus):
    post("recordings/correct/", method="default")
    assert Job.objects.first().pieces.count() == 0
    monkeypatch.setattr(pipeline, "METHOD_VERSION", "next")
    post("recordings/correct/", method="default")
    track = recording.tracks.get()
    assert (track.version, list(corpus.folder.glob("tracks/*"))) == ("next", [track.location])


def test_label_offset_moves_tokens_without_measuring_again(recording, post):
    before = recording.tracks.get()
    post(f"recordings/{recording.pk}/settings/", label_offset_s="0,12")
    after = recording.tracks.get()
    assert (after.pk, after.token_values[0][1]) == (before.pk, before.token_values[0][1] + 3)


def test_new_pixel_aspect_and_field_order_are_measured_again(recording, post):
    post(f"recordings/{recording.pk}/settings/", label_offset_s=0, pixel_aspect="11:10", interlacing="top")
    recording.refresh_from_db()
    assert (recording.width, recording.tracks.get().frames) == (440, 30)


def test_manifest_scale_is_used(recording, add):
    add({"manifest.csv": "file,mm per pixel\ns1/a.mp4,0.5\n"})
    assert load_track(recording.tracks.get(), ["mm_per_px"])["mm_per_px"] == pytest.approx(0.5)


def test_corpus_deleted_under_a_running_piece_stays_deleted(recording, corpus):
    piece, folder = running.claim(jobs.start_job(jobs.CORRECT, corpus, method="mediapipe").pk), corpus.folder
    editing.delete_corpus(corpus)
    running.run(piece)
    assert not (folder.exists() or Track.objects.exists())


@pytest.mark.parametrize(("start", "stop"), [(0, None), (3, 4), (9, 21), (20, 99), (25, None), (7, 7)])
def test_any_stretch_of_a_track_file_reads_back(tmp_path, monkeypatch, start, stop):
    monkeypatch.setattr(track_files, "GROUP_FRAMES", 10)
    frames = np.zeros(25, frame_type(["own"]))
    frames["frame"], frames["contour"] = range(25), np.random.default_rng(0).random((25, 32, 2))
    frames["status"][::2], frames["status"][15:], frames["a_mm"][1::2] = "ok", "no_face", np.nan
    track_files.write_frames(frames, tmp_path / "track")
    assert_same(track_files.read_frames(tmp_path / "track", None, start, stop), frames[start:stop])


def test_track_from_a_later_format_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(track_files, "FORMAT_VERSION", 2)
        track_files.write_frames(np.zeros(1, frame_type()), tmp_path / "track")
    with pytest.raises(InputError, match="newer lipweb"):
        track_files.read_frames(tmp_path / "track")


def test_method_is_fitted_to_the_speaker_once(add, corpus, clips, post):
    add({"s1/a.mp4": clips[0], "s1/b.mp4": clips[1]})
    post("recordings/correct/", method="liu")
    sources = [fitting.Recording(item.location) for item in corpus.recordings.order_by("path")]
    fit = fitting.fit_speaker("liu", sources)
    assert stored_fit(corpus.speakers.get(), "liu") == fit
    track = Track.objects.get(method="liu", recording__path="s1/a.mp4")
    assert_same(load_track(track), pipeline.measure(sources[0].path, make_method("liu", fit)).frames)

    add({"s1/c.mp4": clips[0] + b"\0\0\0\x08free"})
    job = Job.objects.filter(kind_name="correct").first()
    assert (job.params["method"], [piece.label for piece in job.pieces.all()]) == ("liu", ["s1/c.mp4"])


def test_imported_landmarks_take_the_place_of_the_trackers(recording, corpus, add, post):
    assert "mediapipe+imported" not in method_names(corpus)
    for height_px in (20, 30):
        outer, inner = ring(12, 40, 25), ring(8, 25, height_px / 2)
        header = ["frame", *(f"{axis}_{index}" for index in range(48, 68) for axis in "xy")]
        rows = [header, *([frame, *outer, *inner] for frame in range(1, 16))]
        add({"s1/a.csv": "\n".join(",".join(map(str, row)) for row in rows)})
        post("recordings/correct/", method="mediapipe+imported")
        frames = load_track(recording.tracks.get(method="mediapipe+imported"))
        assert frames["b_px"] == pytest.approx(height_px, abs=0.5)


def ring(points, half_width, half_height):
    angles = np.linspace(0, 2 * np.pi, points, endpoint=False)
    return np.column_stack([200 - half_width * np.cos(angles), 254 - half_height * np.sin(angles)]).ravel().round(2)
