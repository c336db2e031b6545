import pytest

from analysis.classifying.folders import Folder
from tests.classifying.speech import write_corpus


@pytest.fixture(scope="session")
def spoken(tmp_path_factory):
    """A folder with two speakers, three takes of each, and six vowels in a take."""
    return write_corpus(tmp_path_factory.mktemp("spoken"))


@pytest.fixture(scope="session")
def data_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(scope="session")
def observed(spoken, data_dir):
    folder = Folder(spoken, "en")
    clips, problems = folder.clips(folder.scan.sources, data_dir / "cache")
    assert not problems
    return clips
