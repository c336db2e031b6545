"""A real server whose data folder is on a small disk that really fills."""

import json
import shutil
import subprocess
from contextlib import contextmanager, suppress

import pytest

from lipweb.corpora.uploads import SPARE_BYTES
from tests.corpora.test_kills import assert_whole, folder, query, wait_until_measuring  # noqa: F401
from tests.hosting.remote import send
from tests.server import Site, wait_until


@pytest.fixture(scope="module")
def site(tmp_path_factory, migrated_data):
    small = Site(tmp_path_factory.mktemp("small"))
    small.data_dir.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", f"size={SPARE_BYTES + 50 * 2**20}", "tmpfs", small.data_dir]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a small disk (root on Linux)")
    try:
        with small:
            shutil.copytree(migrated_data, small.data_dir, dirs_exist_ok=True)
            small.start()
            small.add_users(admin="admin")
            small.cookie = small.session_cookie("admin")
            yield small
    finally:
        subprocess.run(["umount", "--lazy", small.data_dir], check=True)


@contextmanager
def disk_full(site):
    """Gives a function that takes whatever has come free since."""
    with (site.data_dir / "filler").open("wb", buffering=0) as filler:

        def fill():
            with suppress(OSError):
                while True:
                    filler.write(bytes(2**20))

        try:
            held = site.processes()  # or a short job could end before the disk is full
            for process in held:
                process.suspend()
            fill()
            for process in held:
                process.resume()
            yield fill
        finally:
            (site.data_dir / "filler").unlink()


def test_a_job_loses_nothing(site, folder):  # noqa: F811
    site.run("import", folder, "--no-wait")
    wait_until_measuring(site)
    with disk_full(site) as fill:
        wait_until(lambda: fill() or "full" in site.log or "No space" in site.log)
        assert b"disk: failing" in site.get("/healthz/all").body
    [(job,)] = query(site, "SELECT id FROM jobs_job WHERE kind_name = 'correct'")
    wait_until(lambda: query(site, f"SELECT 1 FROM jobs_job WHERE id = {job} AND finished_at IS NOT NULL"))
    assert all("disk is full" in error for (error,) in query(site, "SELECT error FROM jobs_piece WHERE error != ''"))
    assert send(site, "POST", f"/jobs/{job}/retry/", {}, site.cookie).status == 302
    assert_whole(site)


def test_an_upload_is_told_and_goes_on_from_its_last_byte(site):
    def call(method, path, body):
        return json.loads(send(site, method, f"{corpus}uploads/{path}", body, site.cookie).body)

    def put(offset):
        return call("PUT", f"chunks/?chunks={upload['id']}-{offset}-{half}", content[offset : offset + half])

    created = send(site, "POST", "/corpora/new/", {"name": "Cut", "language": "en"}, site.cookie)
    corpus = created.headers["Location"].removesuffix("files/")
    content, half = bytes(range(256)) * 800, 256 * 400
    offer = json.dumps([["notes.md", len(content), 1]])
    [upload] = call("POST", "", offer)["uploads"]
    put(0)
    with disk_full(site):
        assert "Free some space" in put(half)["error"]
    assert call("POST", "", offer)["uploads"] == [{**upload, "received": half}]
    assert put(half)["uploads"][0]["complete"]
    assert next(site.data_dir.glob(f"corpora/*/incoming/{upload['id']}")).read_bytes() == content
