import pytest

from analysis.synthetic import OPEN, REST, ROUND, Segment, View, write_recording
from lipweb.corpora import jobs, uploads
from lipweb.corpora.models import Corpus


@pytest.fixture(scope="session")
def clips(tmp_path_factory):
    """Two short synthetic videos of /ɑ/ then /u/, as bytes, and their TextGrid."""
    folder = tmp_path_factory.mktemp("clips")
    script = [Segment("", REST, 0.12), Segment("AA1", OPEN, 0.24), Segment("UW1", ROUND, 0.24)]
    for shift in (0, 8):
        write_recording(folder / f"{shift}.mp4", script, view=View(400, 360, shift_px=(shift, 0)), rate=25)
    return [(folder / name).read_bytes() for name in ("0.mp4", "8.mp4", "0.TextGrid")]


@pytest.fixture
def corpus(db):
    return Corpus.objects.create(name="Lab", language="en")


@pytest.fixture
def settle(run_jobs, django_capture_on_commit_callbacks):
    """Runs the queued jobs, and what they leave for after their commits."""

    def run():
        with django_capture_on_commit_callbacks(execute=True):
            run_jobs()

    return run


@pytest.fixture
def add(corpus, settle, tmp_path):
    """`add({"s1/a.mp4": content})` brings files in and runs every job that follows."""

    def add_files(files):
        for path, content in files.items():
            (tmp_path / "sent").write_bytes(content.encode() if isinstance(content, str) else content)
            uploads.copy_in(corpus, path, tmp_path / "sent")
        jobs.start_job(jobs.CHECK, corpus)
        settle()
        corpus.refresh_from_db()

    return add_files


@pytest.fixture
def report(corpus):
    return lambda: {problem.path: f"{problem.message} {problem.cure}" for problem in corpus.problems.all()}
