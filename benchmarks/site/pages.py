"""Times the first request for every page that links lead to, for each role."""

import re
import time
from typing import NamedTuple

from tests.crawling import PARTICULARS, crawl
from tests.server import Site

ROLES = ("learner", "therapist", "admin")
# Addresses that a page's script puts together, by the shape of the page's own.
SCRIPTED = {"/corpora//recordings//": ("part/?part=0", "labels/?part=0", "picture/?part=0", "luminance/?t=1")}
PICTURE = re.compile(r"/picture/|/luminance/|/part/")


class Visit(NamedTuple):
    seconds: float
    size: int
    kind: str  # page, picture or download


def visit_all(site: Site, starts: list[str]) -> dict[str, Visit]:
    """The slowest visit to each shape of address. The site's static files, which a browser keeps, are left out."""
    visits: dict[str, Visit] = {}

    def fetch(address: str) -> str:
        if address.startswith("/static/"):
            return ""
        started_s = time.perf_counter()
        response = site.get(address, Cookie=cookie)
        seconds, shape = time.perf_counter() - started_s, PARTICULARS.sub("", address)
        assert response.status < 400, (address, response.status, site.log)
        is_download = "attachment" in response.getheader("Content-Disposition", "")
        visit = Visit(
            seconds, len(response.body), "download" if is_download else "picture" if PICTURE.search(shape) else "page"
        )
        visits[shape] = max(visit, visits.get(shape, visit))
        for part in SCRIPTED.get(shape, ()):
            fetch(address + part)
        if "html" in response.getheader("Content-Type", ""):
            return str(response.body.decode())
        return f'href="{response.getheader("Location", "")}"'

    for role in ROLES:
        cookie = site.session_cookie(role)
        site.get("/account/", Cookie=cookie)
        for start in ["/", *starts] if role == "admin" else ["/"]:
            crawl(fetch, start)
    return visits
