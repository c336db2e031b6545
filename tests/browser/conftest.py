"""Chromium on a real server. A test fails if its page logs an error or asks another host for anything."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server import PASSWORD, ROOT

AXE = ROOT / "node_modules/axe-core/axe.min.js"
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
PATIENCE_MS = 30_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def chromium_path():
    names = (os.environ.get("LIPWEB_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip("needs Chromium")


@pytest.fixture(scope="session")
def playwright(chromium_path):
    with sync_playwright() as running:
        yield running


@pytest.fixture
def open_page(playwright, chromium_path, request):
    """`open_page("learner", camera=clip)`: a page that is logged in and at home.

    `camera` is a .y4m or .mjpeg file, played in a loop. `on` is a Site other than the shared one. Other options go to
    Playwright's `new_context`. A test that provokes errors on purpose checks and clears `page.problems`.
    """
    browsers, pages = [], []

    def open_one(username=None, *, camera=None, on=None, width=1280, **options):
        site = on or request.getfixturevalue("site")
        browsers.append(playwright.chromium.launch(executable_path=chromium_path, args=_camera_flags(camera)))
        page = browsers[-1].new_page(base_url=site.url, viewport={"width": width, "height": 800}, **options)
        page.set_default_timeout(PATIENCE_MS)
        _watch(page, site)
        pages.append(page)
        if username:
            _log_in(page, username)
        return page

    yield open_one
    for browser in browsers:
        browser.close()
    assert [problem for page in pages for problem in page.problems] == []


@pytest.fixture
def check_accessibility():
    """`check_accessibility(page)` fails on any breach of WCAG 2.2 AA that axe-core finds.

    Without axe-core (`npm ci`) the rest of the test still runs, except in CI.
    """

    def check(page):
        if not AXE.exists() and os.environ.get("CI") != "true":
            return
        page.evaluate(AXE.read_text())
        found = page.evaluate("tags => axe.run({runOnly: tags, preload: false})", WCAG_22_AA)["violations"]
        assert not found, [
            (rule["id"], node["html"], node["failureSummary"]) for rule in found for node in rule["nodes"]
        ]

    return check


def _camera_flags(camera):
    if camera is None:
        return []
    return [
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={camera}",
    ]


def _watch(page, site):
    def check_host(url):
        if urlsplit(url).netloc not in ("", urlsplit(site.url).netloc):
            page.problems.append(f"request to another host: {url}")

    page.problems = []
    page.on("pageerror", lambda error: page.problems.append(str(error)))
    page.on("console", lambda line: line.type == "error" and page.problems.append(f"{line.text} {line.location}"))
    page.on("request", lambda sent: check_host(sent.url))
    page.on("websocket", lambda opened: check_host(opened.url))


def _log_in(page, username):
    page.goto("/login/")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url("/")
