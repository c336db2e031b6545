"""A simulated learner, who sends frames by the rules of frontend/practice/sender.js."""

import asyncio
import json
import time
from dataclasses import dataclass, field
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Origin

from benchmarks.live.footage import FPS
from benchmarks.live.servers import Server

MOST_IN_FLIGHT = 8


@dataclass
class Tally:
    """Of all learners together."""

    measured: int = 0
    bytes_moved: int = 0
    round_trips_s: list[float] = field(default_factory=list)


class Learner:
    def __init__(self, server: Server, seat: int, tally: Tally) -> None:
        self.tally = tally
        self._server, self._seat = server, seat
        self._wanted: dict[str, Any] = {}
        self._sent_s: dict[int, float] = {}
        self._with_face = -1

    async def practise(self, frames: int) -> None:
        path, cookie = self._server.seats[self._seat]
        options: dict[str, Any] = {"additional_headers": {"Cookie": cookie}, "compression": None, "proxy": None}
        host = self._server.host
        async with connect(f"ws://{host}{path}", origin=Origin(f"http://{host}"), open_timeout=60, **options) as link:
            await link.send("start")
            async with asyncio.TaskGroup() as tasks:
                listening = tasks.create_task(self._listen(link))
                try:
                    await self._film(link, frames)
                finally:
                    listening.cancel()

    async def _film(self, link: ClientConnection, frames: int) -> None:
        start_s = time.perf_counter()
        for number in range(frames):
            await asyncio.sleep(start_s + number / FPS - time.perf_counter())
            if len(self._sent_s) >= MOST_IN_FLIGHT:
                continue
            wanted = {**self._wanted, "face": None} if self._with_face in self._sent_s else self._wanted
            self._with_face = number if wanted.get("face") else self._with_face
            message = self._server.message(number, wanted)
            self._sent_s[number] = time.perf_counter()
            self.tally.bytes_moved += len(message)
            await link.send(message)

    async def _listen(self, link: ClientConnection) -> None:
        async for text in link:
            message = json.loads(text)
            assert message["type"] != "error", message
            self.tally.bytes_moved += len(text)
            if message["type"] == "result":
                self.tally.round_trips_s.append(time.perf_counter() - self._sent_s[message["number"]])
                self.tally.measured += message["status"] == "ok"
                self._sent_s = {number: sent_s for number, sent_s in self._sent_s.items() if number > message["number"]}
                self._wanted = message["crop"]
