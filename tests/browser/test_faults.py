"""What goes wrong around a learner in mid-trial, on a site that serves HTTPS with its own certificate."""

import shutil
import ssl

import pytest
from playwright.sync_api import expect

from lipweb.hosting.certificates import authority_path, ensure_certificate
from tests.browser.test_practice import note_what_is_said, talker  # noqa: F401
from tests.hosting.remote import ADD_PATIENT
from tests.server import Site

HITS_TOLD = "said.filter(words => words.match('Shape matched')).length"
HIDE = """() => {
    Object.defineProperty(document, "hidden", { value: true, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""
UNPLUG = """() => {
    const [track] = document.querySelector("#video").srcObject.getVideoTracks();
    track.stop();
    track.dispatchEvent(new Event("ended"));
}"""


@pytest.fixture
def secure_site(data_dir, migrated_data, tmp_path):
    shutil.copytree(migrated_data, data_dir, dirs_exist_ok=True)
    ensure_certificate(["localhost", "127.0.0.1", "[::1]"])  # as at an earlier start, so that it can be trusted now
    with Site(tmp_path / "secure", LIPWEB_DATA_DIR=str(data_dir)) as site:
        site.tls = ssl.create_default_context(cafile=authority_path())
        site.tls.verify_flags |= ssl.VERIFY_X509_STRICT
        site.start(0, "--https", "--bind", "127.0.0.1")
        site.add_users(learner="learner", therapist="therapist")
        yield site


def until_mid_trial(page):
    """Waits for one more hit, then for the next trial to begin."""
    page.wait_for_function(f"before => {HITS_TOLD} > before", arg=page.evaluate(HITS_TOLD), timeout=60_000)
    expect(page.locator("#verdict")).to_be_empty()


def test_no_trial_is_lost_or_doubled(secure_site, open_page, talker):  # noqa: F811
    assert secure_site.get("/lipweb.crt").body == authority_path().read_bytes()
    address = secure_site.python(ADD_PATIENT).split()[0].removeprefix("/ws")
    page = open_page("learner", on=secure_site, camera=talker, width=390, ignore_https_errors=True)
    assert all(cookie["secure"] for cookie in page.context.cookies())
    page.goto(address)  # assigned work starts by itself
    note_what_is_said(page)
    until_mid_trial(page)

    page.evaluate(HIDE)
    expect(page.get_by_role("button", name="Go on")).to_be_visible()
    page.evaluate("delete document.hidden")
    page.get_by_role("button", name="Go on").click()
    until_mid_trial(page)

    with page.expect_popup() as opening:
        page.evaluate("window.open(location.href)")
    second = opening.value
    second.wait_for_load_state()
    note_what_is_said(second)
    expect(page.locator("#problem")).to_contain_text("another window")
    until_mid_trial(second)

    second.evaluate(UNPLUG)
    expect(second.locator("#problem")).to_contain_text("The camera stopped")
    shown = page.evaluate(HITS_TOLD) + second.evaluate(HITS_TOLD)
    saved = secure_site.python("for trial in Trial.objects.order_by('number'): print(trial.number, trial.outcome)")
    numbers, outcomes = zip(*map(str.split, saved.splitlines()), strict=True)
    assert 3 <= shown <= outcomes.count("hit") <= shown + 1  # a trial is saved just before it is shown
    assert list(map(int, numbers)) == list(range(len(numbers)))


def test_the_policy_stops_scripts_and_styles_but_not_plotly(open_page):
    page = open_page("learner")
    with page.expect_download():
        page.evaluate(
            """async () => {
                const { plot } = await import("/static/frontend/shared/plots.js");
                const chart = document.body.appendChild(document.createElement("div"));
                await plot(chart, [{ x: [1, 2], y: [1, 2], name: "line" }], { showlegend: true });
                Plotly.Fx.hover(chart, [{ curveNumber: 0, pointNumber: 0 }]);
                await Plotly.downloadImage(chart);
            }"""
        )
    assert page.evaluate("getComputedStyle(document.querySelector('.main-svg')).position") == "absolute"
    assert page.problems == []
    page.evaluate(
        """() => {
            document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
            document.body.insertAdjacentHTML("beforeend", "<p id='styled' style='display: none'>text</p>");
        }"""
    )
    expect(page.locator("#styled")).to_be_visible()
    assert page.evaluate("window.ran") is None
    page.problems.clear()
