"""Tries the lipweb in another environment. scripts/check-install runs this."""

import sys
from pathlib import Path

from analysis.synthetic import OPEN, Segment, View, write_recording
from tests.crawling import crawl
from tests.server import Site, wait_until

environment = Path(sys.argv[1])
with Site(environment / "site", program=[str(environment / "bin/lipweb")]) as site:
    assert site.python("import lipweb; print(lipweb.__file__)").startswith(str(environment))
    site.start()
    site.add_users(admin="admin")
    cookie = site.session_cookie("admin")
    site.run("import", write_recording(site.folder / "a.mp4", [Segment("AA", OPEN, 1)], None, View()), "--no-wait")
    wait_until(lambda: list(site.data_dir.glob("corpora/*/tracks/*")), 300)
    assert int(site.python("print(Track.objects.get().measured_frames)")) > 0

    def fetch(address):
        response = site.get(address, Cookie=cookie)
        assert response.status < 400, (address, response.status, site.log)
        return response.body.decode() if "html" in response.headers.get("Content-Type", "") else ""

    print(len(crawl(fetch)), "pages and files")
