"""Faded feedback, watching and withdrawn access, on real sockets with the real pipeline."""

import asyncio

import pytest
from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from channels.testing import WebsocketCommunicator

from analysis.synthetic import OPEN, REST, SPREAD
from lipweb.asgi import application
from lipweb.assignments import work
from lipweb.caseload import team
from lipweb.practice import inbox
from lipweb.privacy import consent, sockets
from lipweb.watching import consumers
from tests.practice.test_socket import PATIENCE_S, Page, talker
from tests.therapy.history import assign

pytestmark = pytest.mark.django_db(transaction=True)


class Learner(Page):
    """Keeps all that it is sent."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.heard, receive = [], self.socket.receive_json_from

        async def keep(timeout_s):
            while True:
                self.heard.append(message := await receive(timeout_s))
                if message["type"] != "watchers":
                    return message

        self.socket.receive_json_from, self._receive = keep, receive

    async def watchers(self):
        while (message := await self._receive(PATIENCE_S))["type"] != "watchers":
            pass
        return message["watchers"]


@pytest.fixture
def headers(patient, therapist, socket_headers):
    return socket_headers(patient.user), socket_headers(therapist)


@pytest.fixture
async def live(patient, headers, monkeypatch):
    """`live.practise(...)` opens the socket of a new assignment, and `live.watch()` the therapist's."""
    monkeypatch.setattr(inbox, "BURST_S", 1000)
    monkeypatch.setattr(consumers, "ASK_EVERY_S", 0.2)
    monkeypatch.setattr(sockets, "RECHECK_S", 600)
    opened = []

    class Live:
        async def practise(self, probe="", **fields):
            self.session = work.start(assign(patient, probe, items=[["ɑ"]], repeats=3, **fields))
            page = await Learner(f"/ws/practice/{self.session.pk}/", headers[0]).open()
            opened.append(page.socket)
            return page

        async def watch(self):
            opened.append(WebsocketCommunicator(application, f"/ws/patients/{patient.pk}/live/", headers[1]))
            assert (await opened[-1].connect(PATIENCE_S))[0]
            return opened[-1]

    yield Live()
    for socket in opened:
        if not socket.future.done():
            await socket.disconnect(timeout=PATIENCE_S)


async def view(watcher, wanted=lambda message: True):
    async with asyncio.timeout(PATIENCE_S):
        while (message := await watcher.receive_json_from(PATIENCE_S))["type"] != "view" or not wanted(message):
            pass
    return message


async def closing_code(socket):
    async with asyncio.timeout(PATIENCE_S):
        while (output := await socket.receive_output(PATIENCE_S))["type"] != "websocket.close":
            pass
    return output["code"]


async def test_a_probe_tells_the_learner_nothing_and_takes_the_first_shape_held(live, patient, therapist):
    patient.resting_widths.create(share=0.58)
    page = await live.practise("baseline")
    await page.attempt(OPEN)
    await page.attempt(SPREAD)
    hit, miss = live.session.trials.order_by("number")
    assert (hit.outcome, miss.outcome, miss.made, page.state["step"]) == ("hit", "miss", "spread", 2)
    assert abs(hit.duration_s - miss.duration_s) < 0.35
    assert hit.calibration["resting_width"] == 0.58
    states, results = ([one for one in page.heard if one["type"] == kind] for kind in ("state", "result"))
    assert not any(state["targets"] for state in states)
    assert {(trial["outcome"], trial["a"], trial["cue"]) for trial in page.state["trials"]} == {("untold", None, "")}
    assert not any("seen" in result or result["matched"] for result in results)
    assert {result["say"] for result in results} <= {"no_face", "relax", "say", "hold"}


@pytest.mark.parametrize(("level", "told"), [("each", ["miss"] * 2), ("some", ["miss", "untold"])])
async def test_faded_feedback_comes_only_after_trials(live, level, told):
    page = await live.practise(level=level)
    await page.attempt(SPREAD)
    await page.attempt(SPREAD)
    assert [trial["outcome"] for trial in page.state["trials"]] == told
    assert page.state["trials"][0]["cue"] == "open"
    assert not any("seen" in message or message.get("say") == "open" for message in page.heard)


async def test_a_therapist_sees_nothing_until_allowed_then_watches_and_picks(live, patient):
    page, watcher = await live.practise(), await live.watch()
    assert await page.watchers() == [{"number": 1, "name": "therapist", "allowed": False}]
    await watcher.send_to("pick i")
    await page.attempt(OPEN)
    assert page.state["steps"] == ["ɑ"] * 3
    await page.socket.send_to("allow 1")
    assert (await page.watchers())[0]["allowed"]
    while (message := await view(watcher))["answer"] == "asking":
        assert set(message) == {"type", "source", "answer"}
    assert message["state"]["trials"][0]["outcome"] == "hit"

    await watcher.send_to("pick u")
    for _ in range(30):
        await page.show(talker(OPEN))
        await asyncio.sleep(0.02)
    assert len((await view(watcher, lambda message: message.get("frame")))["frame"]["seen"]["contour"]) == 64
    live.session.refresh_from_db()
    assert page.state["steps"] == [step.ipa for step in live.session.plan.steps] == ["ɑ", "u", "ɑ"]
    assert patient.user.audit_entries.filter(action="watched").exists()

    await page.socket.send_to("deny 1")
    assert await page.watchers() == []
    await view(watcher, lambda message: message["answer"] == "denied")
    await page.show(talker(OPEN))
    assert [(await view(watcher))["answer"] for _ in range(2)] == ["denied"] * 2


async def test_frames_never_touch_the_channel_layer_while_nobody_watches(live, monkeypatch):
    page, sent = await live.practise(), []
    for name in ("send", "group_send"):
        monkeypatch.setattr(get_channel_layer(), name, lambda *arguments: sent.append(arguments))
    assert (await page.attempt(OPEN))["outcome"] == "hit"
    assert sent == []


async def test_withdrawn_access_and_consent_end_open_sockets(live, patient, therapist):
    page, watcher = await live.practise(), await live.watch()
    await page.watchers()
    await database_sync_to_async(team.remove)(patient, therapist, by=patient.user)
    assert await closing_code(watcher) == sockets.ACCESS_ENDED
    assert await page.watchers() == []
    assert await page.show(talker(REST))
    await database_sync_to_async(consent.withdraw)(patient.user)
    assert await closing_code(page.socket) == sockets.ACCESS_ENDED
    again = WebsocketCommunicator(application, page.socket.scope["path"], page.socket.scope["headers"])
    assert not (await again.connect(PATIENCE_S))[0]


async def test_a_locked_account_loses_its_socket_with_no_announcement(live, therapist, monkeypatch):
    monkeypatch.setattr(sockets, "RECHECK_S", 0.1)
    watcher = await live.watch()
    therapist.is_active = False
    therapist.save()
    assert await closing_code(watcher) == sockets.ACCESS_ENDED
