"""The server's memory while it takes a large upload, beside its memory after a small one.

Usage: python -m benchmarks.upload_memory [--megabytes N]
"""

import argparse
import json
import os
import tempfile
import time
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from tests.server import Site, wait_until

MEGABYTE = 2**20
CHUNK_BYTES = 4 * MEGABYTE  # as the page sends
CSRF_TOKEN = "b" * 32  # any will do, if the cookie and the header agree


class Sender:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.headers = {
            "Cookie": f"{site.session_cookie('admin')}; lipweb_csrf={CSRF_TOKEN}",
            "X-CSRFToken": CSRF_TOKEN,
        }
        self.peaks: dict[str, int] = {}

    def request(self, method: str, path: str, body: bytes = b"") -> Any:
        connection = HTTPConnection("127.0.0.1", self.site.port)
        connection.request(method, f"/corpora/1/{path}", body, self.headers)
        response = connection.getresponse()
        assert response.status < 400, response.status
        return json.loads(response.read() or "null")

    def upload(self, name: str, size: int) -> dict[str, int]:
        """Sends a file, waits until it is stored, and gives the most memory that each process held meanwhile."""
        self.peaks = {}
        [upload] = self.request("POST", "uploads/", json.dumps([[name, size, 0]]).encode())["uploads"]
        chunk = os.urandom(CHUNK_BYTES)
        for offset in range(0, size, CHUNK_BYTES):
            body = chunk[: size - offset]
            self.request("PUT", f"uploads/chunks/?chunks={upload['id']}-{offset}-{len(body)}", body)
            self.note_memory()
        self.request("POST", "files/check/")
        wait_until(lambda: self.note_memory() or not any(self.site.data_dir.glob("corpora/1/incoming/*")), 600)
        return self.peaks

    def note_memory(self) -> None:
        for name, process in zip(("server", "worker"), self.site.processes(), strict=False):
            self.peaks[name] = max(self.peaks.get(name, 0), process.memory_info().rss // MEGABYTE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=2048)
    size_mb = parser.parse_args().megabytes
    with tempfile.TemporaryDirectory() as scratch, Site(Path(scratch)) as site:
        site.start()
        site.add_users(admin="admin")
        site.python("Corpus.objects.create(name='Large', language='en')")
        sender = Sender(site)
        small = sender.upload("small.bin", CHUNK_BYTES)
        started_s = time.perf_counter()
        large = sender.upload("large.bin", size_mb * MEGABYTE)
        print(f"{size_mb} MB sent and stored in {time.perf_counter() - started_s:.0f} s")
    for name, before in small.items():
        print(f"{name}: {before} MB for 4 MB, {large[name]} MB for {size_mb} MB, ratio {large[name] / before:.2f}")


if __name__ == "__main__":
    main()
