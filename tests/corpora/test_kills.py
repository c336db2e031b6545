"""Real servers and workers, really killed."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from analysis.synthetic import OPEN, ROUND, Segment, View, write_recording
from lipweb.corpora.track_files import read_frames
from lipweb.jobs.leases import MAX_CRASHES
from tests.server import Site, wait_until

CLIPS, FRAMES = 4, 50
# Stands in for a file that crashes the decoder: Python loads it as each process starts.
CRASH_ON_OPENING = """
import os, signal, sys
def crash(event, args):
    if event == "open" and str(args[0]).endswith(".mov") and "LIPWEB_WORKER_NAME" in os.environ:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(crash)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    clip = write_recording(
        folder / "0.mp4", [Segment("AA", OPEN, 1), Segment("UW", ROUND, 1)], None, View(400, 360), rate=25
    )
    for number in range(1, CLIPS):  # each is padded, to be a file of its own
        (folder / f"{number}.mp4").write_bytes(clip.read_bytes() + b"\0\0\0\x08free" * number)
        shutil.copy(folder / "0.TextGrid", folder / f"{number}.TextGrid")
    return folder


def query(site, sql):
    with closing(sqlite3.connect(site.data_dir / "lipweb.sqlite3", timeout=30)) as database:
        return database.execute(sql).fetchall()


def correction_pieces(site, condition):
    joined = "jobs_piece piece JOIN jobs_job job ON job.id = job_id"
    return query(site, f"SELECT piece.id FROM {joined} WHERE kind_name = 'correct' AND {condition}")


def wait_until_measuring(site):
    wait_until(lambda: correction_pieces(site, "piece.state = 'running' AND crashes = 0"), 120)


def assert_whole(site):
    wait_until(lambda: query(site, "SELECT 1 FROM jobs_job WHERE kind_name = 'correct' AND state = 'done'"), 120)
    assert len(correction_pieces(site, "piece.state = 'done'")) == CLIPS
    assert query(site, "SELECT COUNT(*), SUM(measured_frames) FROM corpora_track") == [(CLIPS, CLIPS * FRAMES)]
    files = list(site.data_dir.glob("corpora/*/tracks/*"))
    assert [read_frames(file)["frame"].tolist() for file in files] == [list(range(FRAMES))] * CLIPS
    wait_until(lambda: not list(site.data_dir.glob("scratch/*")))


def test_killing_the_whole_server_loses_and_doubles_nothing(new_site, folder):
    new_site.run("import", folder, "--no-wait")
    new_site.start()
    wait_until_measuring(new_site)
    new_site.kill()
    assert correction_pieces(new_site, "piece.state != 'done'")
    new_site.start(workers=2)
    assert_whole(new_site)
    assert "Traceback" not in new_site.log


def test_file_that_kills_its_worker_fails_alone(tmp_path, folder):
    (tmp_path / "sitecustomize.py").write_text(CRASH_ON_OPENING)
    (tmp_path / "poison.mov").write_text("poison")
    with Site(tmp_path / "site", PYTHONPATH=str(tmp_path)) as site:
        result = site.run("import", folder, tmp_path / "poison.mov", "--workers", 1)
        assert "poison.mov: It stopped its worker several times" in result.stdout
        assert result.stderr.count("Starting another") == MAX_CRASHES
        assert query(site, "SELECT COUNT(*) FROM corpora_track") == [(CLIPS,)]
