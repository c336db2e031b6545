"""The phrase board's pages, and the socket with the real pipeline."""

from functools import cache

import pytest
from channels.testing import WebsocketCommunicator

from analysis.switching.codes import codes
from analysis.switching.gate import Range
from analysis.synthetic import View, render, shape_at
from lipweb.asgi import application
from lipweb.caseload.models import Patient
from lipweb.lipswitch.models import Board
from lipweb.practice import inbox
from lipweb.privacy import consent
from tests.lipswitch.lips import script, spell
from tests.practice.crops import Encoder

TIMING = {"mode": "slots", "slots": 4, "slot_s": 0.6, "pause_s": 2, "hold_s": 1}
RATE_HZ = 10


def test_fewer_slots_lose_no_phrase(learner, client_for):
    client = client_for(learner)
    client.post("/switch/board/", {**TIMING, "slots": 2, "phrase_0": " Tea, please ", "phrase_1": ""})
    assert Board.of(learner).rules.places == {0, 2, 3}
    assert "Please wait" in client.get("/switch/board/").text
    client.post("/switch/board/", {**TIMING, "slots": 5})
    board = Board.of(learner)
    assert [board.places[number].phrase for number in (0, 15, 31)] == ["Tea, please", "Please wait", ""]


@pytest.mark.parametrize(
    "change",
    [
        {"slot_s": 0.1},
        {"hold_s": "nan"},
        {"slots": 9},
        {"phrase_0": "x" * 200},
        {"slots": 1, "phrase_0": "", "phrase_1": ""},
    ],
)
def test_a_bad_board_is_refused_and_what_was_typed_stays(learner, client_for, change):
    response = client_for(learner).post("/switch/board/", {**TIMING, "phrase_5": "<b>Typed</b>", **change})
    assert response.context["form"].errors
    assert "&lt;b&gt;Typed" in response.text
    assert not Board.objects.exists()


def test_a_therapist_edits_their_patients_board(learner, therapist, client_for):
    Patient.objects.create(user=learner).team.create(therapist=therapist)
    client_for(therapist).post(f"/patients/{learner.pk}/switch/", {**TIMING, "mode": "count", "phrase_0": "Radio on"})
    assert Board.objects.get().user == learner
    assert Board.of(learner).places[0] == (0, "Radio on", None)


def test_calibrating_keeps_an_edit_made_meanwhile(learner, client_for):
    board = Board.of(learner)
    client_for(learner).post("/switch/board/", {**TIMING, "phrase_0": "New"})
    board.range_json = Range(1, 3).to_json()
    board.save_range()
    assert (Board.of(learner).phrases[0], Board.of(learner).lip_range) == ("New", Range(1, 3))


def test_the_camera_waits_for_consent(learner, client_for):
    assert "/privacy/consent/" in client_for(learner).get("/switch/").url


@cache
def talker(shape):
    return render(shape, view=View(400, 300, px_per_mm=1.3)).rgb


@pytest.fixture
def headers(transactional_db, learner, socket_headers, monkeypatch):
    for name in ("MESSAGES_PER_S", "FACES_PER_S"):  # the test's camera runs faster than the clock
        monkeypatch.setattr(inbox, name, 10_000)
    consent.give(learner)
    return socket_headers(learner)


async def test_the_socket_calibrates_then_sends_a_phrase(headers):
    socket, encoder = WebsocketCommunicator(application, "/ws/switch/", headers), Encoder()
    await socket.connect(30)
    assert (await socket.receive_json_from(30))["places"][9]["code"] == list(codes(4)[9])
    await socket.send_to("start")
    lips = script(*[0.7] * 7) + spell(codes(4)[9], Board().rules)
    crop, states = {}, []
    for number in range(1, round(sum(segment.duration_s for segment in lips) * RATE_HZ)):
        time_s = number / RATE_HZ
        await socket.send_to(bytes_data=encoder.pack(talker(shape_at(lips, time_s)), number, time_s, crop))
        result = await socket.receive_json_from(30)
        crop = result["crop"]
        states.append(result["switch"])
    assert states[0]["phase"] == "calibrating"
    assert [(state["ending"], state["place"]) for state in states if state["ending"]] == [("sent", 9)]
    assert (await Board.objects.aget()).lip_range.open_mm == pytest.approx(12, abs=1.5)
    await socket.send_to("shout")
    assert "Reload" in (await socket.receive_json_from(30))["message"]
    await socket.disconnect()
