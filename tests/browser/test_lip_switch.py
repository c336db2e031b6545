"""The lip switch in Chromium, with the synthetic talker playing as the camera."""

import pytest
from playwright.sync_api import expect

from analysis.switching.codes import codes
from analysis.switching.switch import Rules
from analysis.synthetic import View, write_recording
from tests.lipswitch.lips import script, spell

SMALL_VIEW = View(width=400, height=300, px_per_mm=1.3)
LOOPS_MS = 120_000  # a clip loops, so an attempt that a busy machine spoils comes round again
# Headless Chromium has no voices. Of these two, only the second works without a network.
VOICES = """
    window.spoken = [];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    speechSynthesis.getVoices = () => [false, true].map((local) => ({
        name: local ? "Local" : "Remote", voiceURI: String(local), lang: "en-GB", localService: local, default: !local,
    }));
    speechSynthesis.speak = ({ text, voice }) => spoken.push([text, voice.name]);
"""


def film(folder, lips):
    return write_recording(folder / "camera.y4m", lips, view=SMALL_VIEW, rate=15)


@pytest.fixture
def open_board(site, open_page):
    def open_one(username, camera, *, calibrated=False, **options):
        site.add_users(**{username: "learner"})
        site.python(
            f"user = User.objects.get(username={username!r}); Consent.objects.create(user=user)\n"
            f"if {calibrated}: Board.objects.create(user=user, range_json=dict(closed_mm=0, open_mm=12, signal='b_mm'))"
        )
        page = open_page(username, camera=camera, **options)
        page.get_by_role("link", name="Edit phrases").click()
        return page

    return open_one


def save_and_open(page):
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    page.get_by_role("link", name="Open the lip switch").click()
    expect(page.locator("#say")).to_have_text("I can see your mouth")


def test_with_no_hands_it_calibrates_reads_a_code_and_speaks_in_a_local_voice(
    open_board, tmp_path, check_accessibility
):
    code = (True, False, True, True)
    place, rules = codes(4).index(code), Rules(frozenset(), slot_s=0.8)
    page = open_board("switcher", film(tmp_path, script(*[0.7] * 8) + spell(code, rules)))
    page.add_init_script(VOICES)
    page.get_by_label(f"Phrase {place + 1}:").fill("Tea, <b>please</b>")
    page.get_by_label("Seconds for each slot").fill("0.8")
    check_accessibility(page)
    save_and_open(page)
    check_accessibility(page)
    page.get_by_role("button", name="Start").click()

    expect(page.locator("#say")).to_contain_text("Slowly open and close")
    page.wait_for_function("() => document.querySelector('#metronome .now')", timeout=LOOPS_MS)
    expect(page.locator("#phrase")).to_have_text("Say “Tea, <b>please</b>”?", timeout=LOOPS_MS)
    expect(page.locator("#phrase.sent")).to_have_text("Tea, <b>please</b>", timeout=LOOPS_MS)
    assert page.evaluate("spoken") == [["Tea, <b>please</b>", "Local"]]
    assert page.evaluate("parseFloat(getComputedStyle(document.querySelector('#phrase')).fontSize)") >= 64
    check_accessibility(page)
    page.reload()
    expect(page.get_by_role("button", name="Calibrate again")).to_be_visible()


def test_counting_on_a_phone_survives_a_dropped_link_and_a_cancelled_phrase_is_not_said(open_board, tmp_path):
    cancelled, confirmed = script(1, 1.5, 0.6, 0.5, 2, 0.3), script(1, 1.5, 0.6, 0.4, 0.5, 0.7, 2, 1.5)
    page = open_board("counter", film(tmp_path, cancelled + confirmed), calibrated=True, width=390)
    page.add_init_script(
        VOICES
        + "window.WebSocket = class extends WebSocket { constructor(url) { super(url); window.socket = this; } };"
    )
    page.get_by_label("Count openings").check()
    page.get_by_label("Seconds closed that end a count").fill("1.2")
    save_and_open(page)
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#board li").last).to_be_in_viewport(ratio=1)
    page.evaluate("socket.close()")
    page.wait_for_function("() => document.querySelector('#note').textContent.match('Cancelled')", timeout=LOOPS_MS)
    page.wait_for_function("() => spoken.length", timeout=LOOPS_MS)
    assert {text for text, _ in page.evaluate("spoken")} == {"No"}
