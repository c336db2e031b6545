"""Drills on a released corpus of real speech."""

import av
import numpy as np
import pytest

from analysis.formats.clips import SOUND_RATE_HZ
from analysis.formats.sound import read_sound
from lipweb.lipreading.models import Item, Run
from tests.lipreading.conftest import MODEL


@pytest.fixture
def files(shared):
    clips = [min((shared / "data/grid/s1").glob(f"{start}*.mp4")) for start in "bs"]
    paths = [clip.with_suffix(suffix) for clip in clips for suffix in (".mp4", ".TextGrid")]
    return {f"Secret Name/{path.name}": path.read_bytes() for path in paths}


@pytest.fixture
def teach(corpus, admin, client_for, settle):
    def press(action):
        client_for(admin).post(f"/corpora/{corpus.pk}/teaching/", {"action": action})
        settle()

    return press


@pytest.fixture
def source(corpus, add, files, teach):
    add(files)
    teach("release")
    return f"corpus:{corpus.pk}"


def test_a_clip_holds_only_what_was_asked_for(learner, start, source, tmp_path):
    reader = start(learner, source=source, kind="word", sound="clean")
    assert "Secret" not in repr(reader.next())

    def fetch(show, sound, snr_db=None):
        Run.objects.update(sound=sound, snr_db=snr_db)
        Run.objects.get().questions.update(show=show)
        (path := tmp_path / "clip.mp4").write_bytes(reader.watch().content)
        assert b"Secret" not in path.read_bytes()
        with av.open(path) as container:
            pictures = np.array([frame.to_ndarray(format="gray") for frame in container.decode(video=0)])
        return pictures, read_sound(path, SOUND_RATE_HZ).astype(float)

    moving, silence = fetch("ellipses", "off")
    assert len(silence) == 0 and moving.std(axis=0).max() > 10
    blank, clean = fetch("sound", "clean")
    assert np.ptp(blank) <= 2 and clean.std() > 300
    noisy = fetch("face", "noise", -6)[1]
    speech = clean * (noisy @ clean) / (clean @ clean)
    assert 10 * np.log10((speech**2).sum() / ((noisy - speech) ** 2).sum()) == pytest.approx(-6, abs=1.5)


def test_only_what_is_released_and_unchanged_is_shown(learner, start, source, add, files, teach, client_for):
    assert {"bin", "blue"} <= set(Item.objects.filter(kind="word").values_list("label", flat=True))
    reader = start(learner, source=source, kind="word", length=30)
    reader.next()
    add({path: content.replace(b'"bin"', b'"pin"') + b"\n" for path, content in files.items() if "TextGrid" in path})
    assert "changed" in reader.watch().json()["error"]
    assert "Too few" in reader.next()["error"]

    teach("release")
    assert Item.objects.filter(label="pin").exists() and not Item.objects.filter(label="bin").exists()
    assert reader.next() and reader.watch().status_code == 200
    teach("withdraw")
    assert "no longer released" in reader.watch().json()["error"]
    assert client_for(learner).post("/lipreading/", {**MODEL, "source": source}).context["form"].errors


def test_sound_is_refused_where_there_is_none(learner, client_for, source):
    def errors(**settings):
        return " ".join(client_for(learner).post("/lipreading/", {**MODEL, **settings}).context["form"].errors)

    assert errors(sound="vowels") == errors(source=source, show="sound", sound="off") == "sound"
    assert errors(source=source, sound="noise") == errors(source=source, sound="noise", snr_db=-90) == "snr_db"
