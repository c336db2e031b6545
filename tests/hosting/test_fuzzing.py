"""Seeded damage to each parser's input, and nonsense on the practice socket. Only a clear refusal may come of it."""

import io
import random
import re
from contextlib import suppress
from functools import partial

import pytest

from analysis.corpus.labelling import LabelReader, LabelSettings
from analysis.corpus.scanning import scan_corpus
from analysis.errors import InputError
from analysis.evaluating.truth import read_truth_table
from analysis.formats.annotations import Interval, Tier, format_elan, format_textgrid
from analysis.formats.landmarks import read_openface, read_pts
from analysis.synthetic import OPEN, REST
from lipweb.practice import camera_socket, frames, inbox
from tests.practice.test_socket import Page, talker

ROUNDS = 400
ODD_NUMBERS = (b"nan", b"inf", b"-inf", b"1e308", b"-1", b"0", b"1e-320", b"9" * 400, b"9" * 5000, "²".encode(), b"1,5")
ODD_BYTES = (b'"', b"\n", b"\r", b",", b";", b"\t", b" ", b"\0", b"\xff\xfe", b"{", b"<", b"&", b"../", b"")
TIERS = [Tier("phones", [Interval(0, 0.25, "S"), Interval(0.25, 1.125, "AA1")])]
POINTS = [(100 + 7 * index % 50, 80 + 3 * index % 20) for index in range(68)]


def damaged(data, chance):
    for _ in range(chance.randint(1, 3)):
        at, lines, numbers = chance.randint(0, len(data)), data.split(b"\n"), list(re.finditer(rb"[\d.]+", data))
        match chance.randrange(5):
            case 0 | 1 if numbers:
                number = chance.choice(numbers)
                data = data[: number.start()] + chance.choice(ODD_NUMBERS) + data[number.end() :]
            case 2:
                lines.insert(chance.randrange(len(lines)), chance.choice(lines))
                del lines[chance.randrange(len(lines))]
                data = b"\n".join(lines)
            case 3:
                data = data[:at] + chance.choice(ODD_BYTES) + data[at + chance.randrange(6) :]
            case _:
                data = data[:at] + chance.randbytes(chance.randrange(3))
    return data


def read_in_corpus(name, data):
    """As a check does, which must put any fault in its report. So not even an InputError may come out."""
    opener = lambda path: io.BytesIO(data if path == name else b"")  # noqa: E731
    try:
        for source in scan_corpus(["a.mp4", name], opener, language="en").sources:
            LabelReader(opener, "en", LabelSettings()).read(source)
    except InputError as error:
        raise AssertionError from error


IN_CORPUS = {
    "a.TextGrid": format_textgrid(TIERS),
    "a.eaf": format_elan(TIERS),
    "a.lab": "0 2500000 s\n2500000 11250000 aa\n",
    "a.phn": "0 4000 s\n4000 18000 aa\n",
    "a.align": "0 23750 sil\n23750 29500 bin\n",
    "a.txt": "0.0\t0.25\ts\n0.25\t1.125\taa\n",
    "a.csv": "tier,start,end,label\np,0,0.25,s\np,0.25,1.125,aa\n",
    "all.mlf": '#!MLF!#\n"*/a.lab"\n0 2500000 s -1.0 w\n2500000 11250000 aa\n.\n',
    "manifest.csv": "file,speaker,sex,age,label,mm_per_px\na.mp4,s1,f,31,aa,0.5\n",
}
OPENFACE_HEADER = ",".join(f"{axis}_{index}" for index in range(48, 68) for axis in "xy")
OPENFACE_ROW = ",".join(f"{x},{y}" for x, y in POINTS[48:])
PARSERS = {
    **{name: (partial(read_in_corpus, name), text) for name, text in IN_CORPUS.items()},
    "pts": (read_pts, "version: 1\nn_points: 68\n{\n" + "".join(f"{x} {y}\n" for x, y in POINTS) + "}\n"),
    "openface": (read_openface, f"frame,success,{OPENFACE_HEADER}\n1,1,{OPENFACE_ROW}\n2,1,{OPENFACE_ROW}\n"),
    "truth": (lambda data: list(read_truth_table(data)), "file,frame,time_s,a_px,b_px\na.mp4,3,0.1,40.5,9\n"),
    "outlines": (lambda data: list(read_truth_table(data)), "file,frame,x1,y1,x2,y2,x3,y3,x4,y4\na,3,1,5,5,1,9,5,5,9"),
    "marks": (lambda data: list(read_truth_table(data)), "file,frame,x,y\na,3,1,5\na,3,5,1\na,3,9,5\na,3,5,9\na,4,,"),
}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # NumPy's, at numbers near infinity
@pytest.mark.parametrize("name", PARSERS)
def test_damaged_files_are_read_or_refused(name):
    (read, text), chance = PARSERS[name], random.Random(name)
    read(text.encode())
    for _ in range(ROUNDS):
        with suppress(InputError):
            read(damaged(text.encode(), chance))


def nonsense(page, chance):
    """A command, or a frame whose pictures are real and whose header may lie."""
    if chance.random() < 0.3:
        command = chance.choice([b"start", b"pause", b"aim open", b"aim ", b"allow 1"])
        return {"text": (damaged(command, chance) if chance.random() < 0.2 else command).decode(errors="replace")}
    page.number += chance.choice([1, 1, 1, 10_000])
    whole = [0, 0, 640, 480, 0.5]
    wanted = chance.choice([page.result["crop"], {"face": whole}, {"mouth": whole}, {"mouth": [300, 300, 2, 2, 1]}, {}])
    frame = bytearray(page.encoder.pack(talker(chance.choice([REST, OPEN])), page.number, page.number / 10, wanted))
    if chance.random() < 0.3:
        frame[chance.randrange(frames.HEADER.size + 2 * frames.CROP.size)] = chance.randrange(256)
    return {"bytes": bytes(frame)}


async def next_answer(page):
    while (answer := await page.socket.receive_json_from(30))["type"] == "state":
        pass
    page.result = answer
    return answer


@pytest.mark.django_db(transaction=True)
async def test_nonsense_on_the_socket_is_answered_or_refused(learner, socket_headers, monkeypatch):
    monkeypatch.setattr(inbox, "BURST_S", 1000)
    chance, headers, answers, page = random.Random(8), socket_headers(learner), [], None
    for _ in range(ROUNDS):
        page = page or await Page("/ws/practice/demo/", headers).open()
        message = nonsense(page, chance)
        await page.socket.send_input({"type": "websocket.receive", **message})
        answer = await (page.show(talker(REST)) if "text" in message else next_answer(page))
        answers.append(answer["type"])
        if answer["type"] == "error":
            assert (await page.socket.receive_output(30))["code"] == camera_socket.REFUSED, message
            await page.socket.disconnect(timeout=30)
            page = None
    if page:
        await page.socket.disconnect(timeout=30)
    assert min(answers.count("result"), answers.count("error")) > ROUNDS / 20
