"""The practice socket, with the real pipeline, on the synthetic talker and on real speakers."""

import json
import random
import struct
from functools import cache
from io import BytesIO

import numpy as np
import pytest
from channels.testing import WebsocketCommunicator
from PIL import Image

from analysis.coaching import traces
from analysis.coaching.exercises import Exercise, plan_exercise
from analysis.errors import InputError
from analysis.formats.media import open_media
from analysis.formats.pictures import ArrayPicture, Region
from analysis.phonetics.vowels import vowel_set
from analysis.pipeline import METHOD_VERSION, Pipeline
from analysis.synthetic import OPEN, REST, SPREAD, Shape, View, render
from lipweb.asgi import application
from lipweb.practice import frames, inbox, sessions
from lipweb.practice.camera_socket import MOST_SOCKETS_PER_USER, REFUSED, SUPERSEDED
from lipweb.practice.models import Session, Trial
from lipweb.privacy import consent
from tests.practice.crops import Encoder

pytestmark = pytest.mark.django_db(transaction=True)
ENGLISH = vowel_set("en")
PATIENCE_S = 30
# RMS. A does not reach B's figure: the opening's thin tips move with the smallest change in the pixels.
A_AGREEMENT_MM, B_AGREEMENT_MM = 1.3, 0.5
EMPTY_ROOM = np.full((480, 640, 3), 140, np.uint8)


@cache
def talker(shape):
    return render(shape).rgb


class Page:
    """The browser's end of a socket. It waits for each answer, on a clock of its own."""

    def __init__(self, path, headers, fps=10):
        self.socket = WebsocketCommunicator(application, path, headers)
        self.encoder = Encoder()
        self.fps, self.number, self.result = fps, 0, {"crop": {}}

    async def open(self):
        assert (await self.socket.connect(PATIENCE_S))[0]
        self.state = await self.socket.receive_json_from(PATIENCE_S)
        return self

    async def show(self, rgb):
        self.number += 1
        frame = self.encoder.pack(rgb, self.number, self.number / self.fps, self.result["crop"])
        await self.socket.send_to(bytes_data=frame)
        while (message := await self.socket.receive_json_from(PATIENCE_S))["type"] == "state":
            self.state = message
        self.result = message
        return message

    async def until(self, phase, shape=REST):
        for _ in range(15 * self.fps):
            if self.state["phase"] == phase:
                return
            await self.show(talker(shape))
        raise AssertionError((self.state, self.result))

    async def attempt(self, shape, then="break"):
        await self.socket.send_to("start")
        await self.until("trial")
        await self.until(then, shape)
        return self.state["trials"][-1]

    async def refusal(self):
        """The error's words, and the code with which the socket closes."""
        while (message := await self.socket.receive_json_from(PATIENCE_S))["type"] != "error":
            pass
        return message["message"], (await self.socket.receive_output(PATIENCE_S))["code"]


@pytest.fixture
def session(learner):
    return sessions.start(learner, "en", Exercise.ONE, plan_exercise(Exercise.ONE, ENGLISH, [ENGLISH.find("ɑ")]))


@pytest.fixture
def headers(learner, socket_headers):
    consent.give(learner)
    return socket_headers(learner)


@pytest.fixture
async def connect(session, headers):
    pages = []

    async def open_page(path=f"/ws/practice/{session.pk}/", **options):
        pages.append(await Page(path, headers, **options).open())
        return pages[-1]

    yield open_page
    for page in pages:
        if not page.socket.future.done():
            await page.socket.disconnect()


@pytest.fixture
def unhurried(monkeypatch):
    """These pages run faster than a camera."""
    monkeypatch.setattr(inbox, "BURST_S", 1000)


async def test_each_trial_is_saved_as_it_ends_with_what_judged_it(connect, session, unhurried):
    page = await connect()
    assert (await page.attempt(OPEN))["outcome"] == "hit"
    assert (await page.attempt(SPREAD))["cue"] == "open"
    hit, miss = session.trials.order_by("number")
    assert (hit.ipa, hit.outcome, miss.outcome, miss.step) == ("ɑ", "hit", "miss", 1)
    assert (hit.a, hit.b) == pytest.approx((OPEN.a_mm / 50, OPEN.b_mm / 50), abs=0.12)
    assert (hit.method_version, hit.feedback_level) == (METHOD_VERSION, "live")
    assert hit.target == page.state["targets"]["open"]
    assert hit.calibration == Session.objects.get().calibration
    assert traces.decode(hit.trace.data).shapes[-1] == pytest.approx((hit.a, hit.b), abs=0.05)


async def test_a_dropped_connection_resumes_with_no_trial_lost_or_doubled(connect, session, unhurried):
    first = await connect()
    await first.attempt(OPEN)
    await first.until("trial")
    await first.socket.disconnect()

    second = await connect()
    assert second.state == {**first.state, "phase": "waiting", "step": 1}
    for then in ("break", "break", "break", "done"):
        await second.attempt(OPEN, then)
    assert list(session.trials.values_list("number", "step")) == [(index, index) for index in range(5)]
    assert Session.objects.get().ended_at
    assert (await connect()).state["phase"] == "done"


async def test_a_connection_that_was_replaced_saves_nothing_more(connect, session, unhurried):
    old = await connect()
    await old.attempt(OPEN)
    new = await connect()
    await old.until("trial")
    while (await old.show(talker(OPEN)))["type"] == "result":
        pass
    assert "another window" in old.result["message"]
    await new.attempt(OPEN)
    assert session.trials.count() == 2


async def test_lips_that_rest_6_mm_apart_calibrate_and_practise(connect, unhurried):
    page = await connect()
    await page.socket.send_to("start")
    await page.until("trial", Shape(38, 6))
    await page.until("break", OPEN)
    assert page.state["trials"][0]["outcome"] == "hit"
    assert Session.objects.get().calibration["rest_b"] == pytest.approx(6 / 50, abs=0.05)


async def test_an_empty_room_is_refused_at_calibration_with_its_reason(connect, unhurried):
    page = await connect(fps=4)
    await page.socket.send_to("start")
    for _ in range(48):
        await page.show(EMPTY_ROOM)
    assert (page.state["phase"], page.state["refusal"], page.result["say"]) == ("waiting", "no_face", "no_face")
    assert "seen" not in page.result


async def test_whoever_stays_after_the_helper_leaves_is_followed_before_practice_starts(connect, unhurried):
    helper, child = (render(view=View(width=320, px_per_mm=size)).rgb for size in (1.5, 1.1))
    page = await connect()
    for scene, seconds, side in (((helper, child), 1, 0), ((EMPTY_ROOM[:, :320], child), 4, 1)):
        for _ in range(seconds * page.fps):
            await page.show(np.hstack(scene))
        assert page.result["seen"]["pose"][0] // 320 == side


async def test_the_demonstration_scores_but_saves_nothing(connect, unhurried):
    page = await connect("/ws/practice/demo/")
    assert (await page.attempt(OPEN))["outcome"] == "hit"
    assert not Trial.objects.exists()
    assert Session.objects.get().calibration is None


async def differences_mm(page, pictures):
    """The socket's unsmoothed A and B less the library's, and whether both find the lips open or both closed."""
    library, rows = Pipeline(), []
    await page.show(pictures[0])
    for rgb in pictures:
        result = await page.show(rgb)
        expected = library.measure(ArrayPicture(rgb, page.number / page.fps))
        if "seen" in result and expected.status == "ok":
            a_mm, b_mm = result["seen"]["mm"]
            rows.append((a_mm - expected.a_mm, b_mm - expected.b_mm, (a_mm > 0) == (expected.a_mm > 0)))
    assert len(rows) >= 0.9 * len(pictures)
    return np.array(rows)


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


async def test_the_socket_agrees_with_the_library_on_the_talker(connect, unhurried):
    pictures = [render(Shape(30 + 12 * np.sin(turn / 7), 14 + 9 * np.cos(turn / 5))).rgb for turn in range(75)]
    a, b, _ = (await differences_mm(await connect(fps=30), pictures)).T
    assert rms(a) <= A_AGREEMENT_MM
    assert rms(b) <= B_AGREEMENT_MM


async def test_the_socket_agrees_with_the_library_on_real_speakers(connect, unhurried, shared):
    """A falls to 0 as the lips close, so it is compared where both agree on the state."""
    rows = []
    for speaker in sorted((shared / "data/grid").glob("s*"))[::2]:
        with open_media(min(speaker.glob("*.mp4"))) as media:
            pictures = [picture.patch(Region(0, 0, media.width, media.height)).rgb for picture in media]
        rows.append(await differences_mm(await connect(fps=25), pictures))
    a, b, same_state = np.vstack(rows).T
    assert same_state.mean() >= 0.95
    assert rms(a[same_state == 1]) <= A_AGREEMENT_MM
    assert rms(b) <= B_AGREEMENT_MM


@pytest.mark.parametrize("who", ["nobody", "stranger", "another site"])
async def test_only_the_owner_on_our_own_page_connects(session, headers, stranger, socket_headers, who):
    sent = {
        "nobody": [pair for pair in headers if pair[0] != b"cookie"],
        "stranger": socket_headers(stranger),
        "another site": [(name, b"http://other.test" if name == b"origin" else value) for name, value in headers],
    }[who]
    socket = WebsocketCommunicator(application, f"/ws/practice/{session.pk}/", sent)
    assert not (await socket.connect(PATIENCE_S))[0]
    assert Session.objects.get().connection is None
    await socket.disconnect()


def frame_with(face, *, time_s=1.0, scale=1.0):
    crops = frames.CROP.pack(0, 0, 0, 0) + frames.CROP.pack(0, 0, scale, len(face))
    return frames.HEADER.pack(frames.VERSION, 1, time_s, 640, 480) + crops + face


def picture_file(size=(64, 64), mode="RGB", kind="JPEG", **options):
    Image.new(mode, size).save(file := BytesIO(), kind, **options)
    return file.getvalue()


BAD_MESSAGES = {
    "empty": ([b""], "format"),
    "future version": ([b"\x02" + frame_with(b"")[1:]], "Reload"),
    "cut short": ([frame_with(picture_file())[:-5]], "as long as"),
    "cut JPEG": ([frame_with(picture_file()[:-200])], "readable JPEG"),
    "PNG": ([frame_with(picture_file(kind="PNG"))], "readable JPEG"),
    "grey": ([frame_with(picture_file(mode="L"))], "colour JPEG"),
    "progressive": ([frame_with(picture_file(progressive=True))], "baseline"),
    "claims 60,000 px": ([frame_with(picture_file().replace(struct.pack(">HH", 64, 64), b"\xea\x60" * 2))], "1280 px"),
    "huge": ([bytes(frames.MAX_BYTES + 1)], "256 KB"),
    "no time": ([frame_with(b"", time_s=float("nan"))], "impossible"),
    "no scale": ([frame_with(picture_file(), scale=0)], "outside"),
    "backwards": ([frame_with(b"", time_s=2), frame_with(b"")], "out of order"),
    "unknown command": ([json.dumps({"type": "dance"})], "command"),
    "unknown aim": (["aim sideways"], "command"),
    "flood": ([frame_with(b"", time_s=index) for index in range(3000)], "a second"),
}


@pytest.mark.parametrize("name", BAD_MESSAGES)
async def test_a_bad_message_gets_a_clear_error_and_disturbs_no_one_else(connect, name):
    sent, words = BAD_MESSAGES[name]
    other, page = await connect("/ws/practice/demo/"), await connect()
    for message in sent:
        await page.socket.send_input(
            {"type": "websocket.receive", "text" if isinstance(message, str) else "bytes": message}
        )
    reason, code = await page.refusal()
    assert (words in reason, code) == (True, REFUSED), reason
    assert [(await other.show(talker(REST)))["status"] for _ in range(4)][-1] == "ok"


def test_damaged_frames_are_measured_or_refused_but_never_crash():
    chance, pipeline, refused = random.Random(0), Pipeline(), 0
    for number in range(300):
        data = bytearray(Encoder().pack(talker(OPEN), number, number / 30, pipeline.request(640, 480)._asdict()))
        for _ in range(number % 3):
            data[chance.randrange(min(len(data), chance.choice([49, 700])))] = chance.randrange(256)
        try:
            pipeline.measure(frames.parse(bytes(data)).decode())
        except InputError:
            refused += 1
    assert 0 < refused < 200


async def test_stale_frames_are_dropped_but_not_the_one_with_the_face():
    waiting, face = inbox.Inbox(), frames.Crop(b"", 0, 0, 1)
    for number in range(10):
        waiting.put(frames.Frame(number, number / 30, 640, 480, face=face if number == 2 else None))
    assert [(await waiting.get()).number for _ in range(inbox.MOST_WAITING)] == [2, 7, 8, 9]


async def test_one_account_cannot_hold_many_sockets(connect):
    oldest, *_ = [await connect("/ws/practice/demo/") for _ in range(MOST_SOCKETS_PER_USER + 1)]
    assert (await oldest.refusal())[1] == SUPERSEDED
