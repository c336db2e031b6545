import pytest

from analysis.synthetic import play, write_recording
from tests.methods.talking import LOOK, RATE, SCRIPT, VIEW


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    return write_recording(tmp_path_factory.mktemp("methods") / "clip.mp4", SCRIPT, LOOK, VIEW, rate=RATE)


@pytest.fixture(scope="session")
def frames():
    return list(play(SCRIPT, LOOK, VIEW, rate=RATE))
