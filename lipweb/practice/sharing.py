"""The learner's end of live watching. docs/live-protocol.md describes the messages.

It talks to the channel layer from tasks of its own, so no frame ever waits for the layer. Nothing about the lips leaves
this socket until the learner has allowed that watcher, and the permission ends with either side's socket.
"""

import asyncio
import json
import logging
import time
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

from channels.exceptions import ChannelFull
from channels.layers import get_channel_layer

from lipweb.core.channel_groups import listen

logger = logging.getLogger(__name__)

ASK_EVERY_S = 1.5  # a watcher keeps asking: that finds a learner who has just started, and shows that it is still there
GONE_AFTER_S = 4 * ASK_EVERY_S
FRAMES_PER_S = 15

Message = dict[str, Any]


def learner_group(user_id: int) -> str:
    return f"learner.{user_id}"


@dataclass(slots=True)
class Watcher:
    number: int  # by which the learner's page names it
    user_id: int
    name: str
    heard_s: float = 0.0
    allowed: bool = False


class Sharing:
    def __init__(
        self,
        learner_id: int,
        tell_learner: Callable[[Message], Awaitable[None]],
        state: Callable[[], Message],
        pick: Callable[[str], None],
    ) -> None:
        self.watchers: dict[str, Watcher] = {}  # by channel
        self._tell_learner, self._state, self._pick = tell_learner, state, pick
        self._source = uuid.uuid4().hex
        self._numbers = count(1)
        self._denied: set[int] = set()  # therapists, who cannot ask again on this socket
        self._frame: Message | None = None
        self._is_state_due = False
        self._listening = asyncio.create_task(listen([learner_group(learner_id)], self._hear))
        self._relaying: asyncio.Task[None] | None = None

    def show(self, result: Message) -> None:
        """Only the newest frame waits to be sent."""
        self._frame = result

    def note_new_state(self) -> None:
        self._is_state_due = True

    async def decide(self, number: str, *, allowed: bool) -> None:
        for channel, watcher in list(self.watchers.items()):
            if str(watcher.number) == number:
                watcher.allowed = allowed
                if not allowed:
                    self._denied.add(watcher.user_id)
                    del self.watchers[channel]
        self._is_state_due = True
        await self._list_watchers()

    def stop(self) -> None:
        self._listening.cancel()
        if self._relaying:
            self._relaying.cancel()

    async def _hear(self, message: Message) -> None:
        channel, watcher = message["channel"], self.watchers.get(message["channel"])
        if message["type"] == "watch.ask":
            await self._asked(channel, message["user_id"], message["name"])
        elif watcher and message["type"] == "watch.leave":
            watcher.heard_s, watcher.allowed = -GONE_AFTER_S, False
        elif watcher and watcher.allowed:
            self._pick(message["ipa"])

    async def _asked(self, channel: str, user_id: int, name: str) -> None:
        if channel not in self.watchers and user_id in self._denied:
            await self._send(channel, "denied")
            return
        is_new = channel not in self.watchers
        watcher = self.watchers.setdefault(channel, Watcher(next(self._numbers), user_id, name))
        watcher.heard_s, self._is_state_due = time.monotonic(), True
        if self._relaying is None or self._relaying.done():
            self._relaying = asyncio.create_task(self._relay())
        if is_new:
            await self._list_watchers()
        if not watcher.allowed:
            await self._send(channel, "asking")

    async def _relay(self) -> None:
        """Runs only while someone is asking or watching."""
        while self.watchers:
            parts = {"frame": self._frame, "state": self._state() if self._is_state_due else None}
            self._frame, self._is_state_due = None, False
            for channel, watcher in list(self.watchers.items()):
                if time.monotonic() - watcher.heard_s > GONE_AFTER_S:
                    self.watchers.pop(channel, None)
                    await self._list_watchers()
                elif watcher.allowed and any(parts.values()):
                    await self._send(channel, "allowed", **parts)
            await asyncio.sleep(1 / FRAMES_PER_S)

    async def _list_watchers(self) -> None:
        listed = [{"number": one.number, "name": one.name, "allowed": one.allowed} for one in self.watchers.values()]
        await self._tell_learner({"type": "watchers", "watchers": listed})

    async def _send(self, channel: str, answer: str, **parts: Message | None) -> None:
        text = json.dumps({"type": "view", "source": self._source, "answer": answer, **parts})
        try:
            await get_channel_layer().send(channel, {"type": "watch.view", "answer": answer, "text": text})
        except ChannelFull:
            pass  # the watcher is behind, and a newer frame will follow
        except Exception as error:
            logger.warning("Could not reach a watcher: %s", type(error).__name__)
