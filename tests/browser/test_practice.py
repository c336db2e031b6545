"""Practice in Chromium, with a clip playing as the camera."""

import re
import struct
from itertools import cycle, islice

import pytest
from playwright.sync_api import expect

from analysis.formats.annotations import read_annotation
from analysis.formats.media import open_media
from analysis.formats.pictures import Region
from analysis.synthetic import OPEN, REST, SPREAD, Segment, View, write_recording, write_video

# The clip loops, so Start may be pressed anywhere in it. No shape lasts long enough to be taken for rest.
RESTING_S, HOLDING_S = 2.6, 1.8
SMALL_VIEW = View(width=400, height=300, px_per_mm=1.3)


@pytest.fixture(scope="module")
def talker(tmp_path_factory):
    pause = Segment("", REST, RESTING_S)
    script = [pause, Segment("ɑ", OPEN, HOLDING_S), pause, Segment("i", SPREAD, HOLDING_S)]
    return write_recording(tmp_path_factory.mktemp("camera") / "talker.y4m", script, view=SMALL_VIEW, rate=15)


@pytest.fixture
def open_practice(site, open_page, request):
    """A page of a new learner, at the camera check of the exercise with this button."""

    def open_one(button, *, prepare=lambda page: None, **options):
        username = re.sub(r"\W", "", request.node.name)[-40:]
        site.add_users(**{username: "learner"})
        page = open_page(username, **options)
        prepare(page)
        page.get_by_role("link", name="Start practising").click()
        page.get_by_role("button", name=button).click()
        page.get_by_label("I am an adult").check()
        page.get_by_role("button", name="I agree").click()
        expect(page.locator("#cue")).to_be_attached()
        return page

    return open_one


def start(page):
    expect(page.locator("#cue")).to_contain_text("I can see your mouth")
    page.get_by_role("button", name="Start").click()


def note_what_is_said(page):
    """Keeps each cue and verdict in `said`, since they come and go faster than a busy test can look."""
    page.evaluate(
        """() => {
            window.said = [];
            for (const element of document.querySelectorAll("#cue p, #verdict")) {
                new MutationObserver(() => said.push(element.textContent)).observe(element, { childList: true });
            }
        }"""
    )


def wait_until_said(page, *patterns):
    check = "patterns => patterns.every(pattern => said.some(words => words.match(pattern)))"
    page.wait_for_function(check, arg=patterns, timeout=60_000, polling=100)


def hit_and_miss(page, ipa, cue):
    """Practises until there is one of each, then checks the summary and the progress page."""
    note_what_is_said(page)
    start(page)
    wait_until_said(page, "Shape matched", cue, "[Cc]loser?[.!]")
    page.get_by_role("button", name="Finish").click()
    expect(page.locator("#tries tr", has_text="Matched").first).to_contain_text(f"/{ipa}/")
    expect(page.locator("#tries tr", has_text="Not yet").filter(has_text=cue).first).to_be_visible()
    hits, misses = (page.locator("#tries tr", has_text=words).count() for words in ("Matched", "Not yet"))

    page.get_by_role("link", name="All my progress").click()
    expect(page.locator("#matched")).to_have_text(f"{hits} of {hits + misses}")
    expect(page.locator("#vowels-chart .bars .point")).to_have_count(2)
    assert page.evaluate("document.querySelector('#vowels-chart').data.map(bars => bars.x)") == [[hits], [misses]]
    expect(page.locator("#days-chart .points .point").first).to_be_visible()
    expect(page.locator("#plane-chart .scatterlayer .point").first).to_be_visible()


def test_a_learner_calibrates_hits_misses_and_sees_both(open_practice, talker, check_accessibility):
    page = open_practice("father", camera=talker)
    expect(page.get_by_label("Camera", exact=True)).to_be_visible()
    check_accessibility(page)
    hit_and_miss(page, "ɑ", "Open wider")
    check_accessibility(page)
    page.locator("#sessions a").click()
    check_accessibility(page)
    page.get_by_role("button", name="Practise again").click()
    expect(page.get_by_role("heading", name="One vowel: /ɑ/")).to_be_visible()


def test_a_real_speaker_does_too(open_practice, shared, tmp_path):
    """GRID has no held vowels, so the two frames at the middle of each are repeated."""
    clip = shared / "data/grid/s1/bgit4n.mp4"  # "bin green in T four now"
    tiers = read_annotation(clip.with_suffix(".TextGrid").read_bytes(), "clip.TextGrid")
    phones = next(tier for tier in tiers if tier.name == "phones").intervals
    with open_media(clip) as media:
        frames = [picture.patch(Region(0, 0, media.width, media.height)).rgb for picture in media]

    def held(label):
        vowel = next(phone for phone in phones if phone.label == label)
        middle = int(25 * (vowel.start_s + vowel.end_s) / 2)
        return list(islice(cycle(frames[middle : middle + 2]), round(25 * HOLDING_S)))

    rest = list(islice(cycle(frames[1:5]), round(25 * RESTING_S)))
    camera = write_video(tmp_path / "speaker.y4m", rest + held("IY") + rest + held("AO"), rate=25)
    hit_and_miss(open_practice("see", camera=camera), "i", "Spread your lips")


def test_a_dropped_connection_resumes_by_itself_and_the_screen_stays_awake(open_practice, talker):
    watch = """
        window.sockets = [];
        window.WebSocket = class extends WebSocket { constructor(url) { super(url); sockets.push(this); } };
        window.lock = { released: true, release() { this.released = true; } };
        navigator.wakeLock.request = async () => Object.assign(lock, { released: false });
    """
    page = open_practice("father", camera=talker, width=390, prepare=lambda page: page.add_init_script(watch))
    note_what_is_said(page)
    page.set_viewport_size({"width": 390, "height": 660})
    expect(page.get_by_role("button", name="Start")).to_be_in_viewport(ratio=1)
    start(page)
    wait_until_said(page, "Shape matched")
    page.evaluate("said.length = 0; sockets[0].close()")
    wait_until_said(page, "Connecting again", "Shape matched")
    assert page.evaluate("[sockets.length, lock.released]") == [2, False]
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Go on")).to_be_visible()
    assert page.evaluate("lock.released")
    matched = page.locator("#steps .hit").count()
    assert matched == page.evaluate("said.filter(words => words.match('Shape matched')).length") + 1
    page.get_by_role("button", name="Finish").click()
    expect(page.locator("#tries tr", has_text="Matched")).to_have_count(matched)


def test_the_mirror_names_shapes_and_guides_toward_a_chosen_one(open_practice, talker, check_accessibility):
    sent = []
    listen = lambda page: page.on("websocket", lambda socket: socket.on("framesent", lambda data: sent.append(data)))  # noqa: E731
    page = open_practice("Open the mirror", camera=talker, color_scheme="dark", prepare=listen)
    start(page)
    expect(page.locator("#plane .matched")).to_have_attribute("data-group", "open")
    page.get_by_role("button", name="moon").click()
    expect(page.locator("#cue")).to_contain_text("Round your lips")
    check_accessibility(page)
    page.get_by_role("button", name="Finish").click()
    expect(page.get_by_role("heading", name="One vowel")).to_be_visible()
    check_accessibility(page)
    face_bytes = [struct.unpack_from("<I", data, 45)[0] for data in sent if isinstance(data, bytes)]
    assert sum(map(bool, face_bytes)) < len(face_bytes) / 2, "most frames should carry the mouth alone"


def test_trying_without_a_camera_coaches_the_talker_and_saves_nothing(site, open_page):
    site.add_users(curious="learner")
    page = open_page("curious", width=390)
    page.get_by_role("link", name="Try without a camera").click()
    page.wait_for_url("/practice/demo/")
    note_what_is_said(page)
    wait_until_said(page, "Open wider", "Shape matched")
    page.goto("/progress/")
    expect(page.get_by_text("No practice yet")).to_be_visible()


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (
            "navigator.mediaDevices.getUserMedia = async () => { throw new DOMException('', 'NotAllowedError') }",
            "Allow the camera",
        ),
        ("Object.defineProperty(window, 'isSecureContext', { value: false })", "https://"),
    ],
    ids=["refused", "insecure"],
)
def test_a_camera_that_will_not_open_gets_clear_help(open_practice, check_accessibility, script, words):
    page = open_practice("father", prepare=lambda page: page.add_init_script(script))
    expect(page.locator("#problem")).to_contain_text(words)
    expect(page.locator("#problem").get_by_role("link", name="Try without a camera")).to_be_visible()
    check_accessibility(page)
