"""Backups of SQLite. test_cluster.py has those of PostgreSQL."""

import json
import stat
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command

from lipweb.corpora.models import Corpus
from tests.corpora.test_kills import assert_whole, folder  # noqa: F401
from tests.hosting.remote import send
from tests.server import Site

# Dawdles between the database and the files, for long enough that an idle worker would start the restored job.
SLOW_RESTORE = """
import pathlib, time
from lipweb.hosting import backups, databases
load = databases.load
databases.load = lambda source: (load(source), time.sleep(4))
backups.restore(pathlib.Path("queued.zip"), replace=True)
"""


def files_of(site):
    kept = [site.data_dir / "secret-key", *site.data_dir.glob("corpora/**/*")]
    return {path.relative_to(site.data_dir): path.is_dir() or path.read_bytes() for path in kept}


def test_a_running_site_is_backed_up_and_restored_in_place_and_elsewhere(new_site, tmp_path):
    new_site.start(workers=0)
    new_site.add_users(admin="admin")
    cookie = new_site.session_cookie("admin")
    (tmp_path / "notes.md").write_text("notes")
    new_site.run("import", tmp_path / "notes.md", "--name", "Kept", "--no-wait")
    before = files_of(new_site)
    new_site.run("backup", tmp_path)
    [backup] = tmp_path.glob("lipweb-*.zip")
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600

    send(new_site, "POST", "/corpora/new/", {"name": "Later", "language": "en"}, cookie)
    next(new_site.data_dir.glob("corpora/1/incoming/*")).unlink()
    assert b"Later" in new_site.get("/corpora/", Cookie=cookie).body
    new_site.run("restore", backup, "--replace")
    page = new_site.get("/corpora/", Cookie=cookie).body
    assert (b"Kept" in page, b"Later" in page, files_of(new_site)) == (True, False, before)

    elsewhere = Site(tmp_path / "elsewhere")
    elsewhere.run("restore", backup)
    assert files_of(elsewhere) == before
    assert elsewhere.python("print(User.objects.get(), Upload.objects.get().is_complete)") == "admin True"


def test_workers_wait_for_the_files_of_a_restore(new_site, folder):  # noqa: F811
    new_site.run("import", folder, "--no-wait")
    new_site.run("backup", "queued.zip")
    new_site.start()
    assert_whole(new_site)
    new_site.python(SLOW_RESTORE)
    assert_whole(new_site)


@pytest.fixture
def backup(transactional_db, data_dir, tmp_path):
    (data_dir / "secret-key").write_text("key")
    corpus = Corpus.objects.create(name="Lab", language="en")
    corpus.folder.mkdir(parents=True)
    (corpus.folder / "file").write_text("content")
    corpus.uploads.create(path="late.mp4", size=9, modified_ms=0, is_complete=True)
    call_command("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def with_manifest(backup, **changes):
    with ZipFile(backup) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["backup.json"] = json.dumps(json.loads(members["backup.json"]) | changes)
    with ZipFile(backup, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-200]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"content", b"cOntent")), "damaged"),
        (lambda path: with_manifest(path, migrations=[["accounts", "9999_later"]]), "later lipweb"),
        (lambda path: with_manifest(path, database="other"), "DATABASE_URL"),
        (lambda path: path.unlink(), "No such file"),
    ],
)
def test_a_bad_backup_changes_nothing(backup, spoil, words):
    Corpus.objects.update(name="Newer")
    spoil(backup)
    with pytest.raises(CommandError, match=words):
        call_command("restore", backup, replace=True)
    assert (Corpus.objects.get().name, (Corpus.objects.get().folder / "file").read_text()) == ("Newer", "content")


def test_nothing_is_written_over_unasked(backup):
    with pytest.raises(CommandError, match="exists already"):
        call_command("backup", backup)
    with pytest.raises(CommandError, match="--replace"):
        call_command("restore", backup)


def test_an_upload_that_the_backup_missed_is_asked_for_again(backup):
    call_command("restore", backup, replace=True)
    assert not Corpus.objects.get().uploads.get().is_complete
