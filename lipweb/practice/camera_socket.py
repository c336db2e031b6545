"""The base of every socket that takes camera frames: limits, the queue of frames, and refusals."""

import asyncio
import json
import logging
from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.utils.translation import gettext as _

from analysis.errors import InputError
from lipweb.practice import frames
from lipweb.practice.inbox import Inbox
from lipweb.practice.tracking import Tracker

logger = logging.getLogger(__name__)

REFUSED = 4400
SUPERSEDED = 4409
SERVER_FAULT = 4500
MAX_COMMAND_CHARS = 200
MOST_SOCKETS_PER_USER = 4  # a dropped link lingers until its ping fails, so one is too few

_open: dict[int, list["CameraConsumer"]] = {}  # by user, oldest first


def unknown_command() -> InputError:
    return InputError(_("The page sent a command that this server does not know. Reload the page."))


class CameraConsumer(AsyncWebsocketConsumer):
    """Subclasses fill in the first four methods. An `InputError` from `obey` or `answer` is sent, and closes it."""

    channel_layer_alias: str | None = None  # a layer costs time on every message
    worker: asyncio.Task[None] | None = None
    closed = False
    skip_still = False  # see `Pipeline`

    async def prepare(self) -> bool:
        """Whether this user may connect."""
        raise NotImplementedError

    async def greet(self) -> None:
        """Sends what the page needs before its first frame."""

    async def obey(self, command: str) -> None:
        raise NotImplementedError

    async def answer(self, frame: frames.Frame) -> None:
        """Called for one frame at a time, in order. `self.tracker` measures it."""
        raise NotImplementedError

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self.stop()

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Channels would visit its database thread first, where each frame would queue behind others' saves."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        self.inbox, self.tracker = Inbox(), Tracker(skip_still=self.skip_still)
        if not await self.prepare():
            self.closed = True
            await self.close()
            return
        await self.accept()
        await self.greet()
        self.worker = asyncio.create_task(self.work())
        own = _open.setdefault(self.scope["user"].pk, [])
        own.append(self)
        for oldest in own[:-MOST_SOCKETS_PER_USER]:
            await oldest.refuse(SUPERSEDED, _("The camera is in use in too many windows."))

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.closed:
            return
        try:
            self.inbox.count_message()
            if text_data is None:
                self.inbox.put(frames.parse(bytes_data or b""))
            elif len(text_data) <= MAX_COMMAND_CHARS:
                await self.obey(text_data)
            else:
                raise unknown_command()
        except InputError as error:
            await self.refuse(REFUSED, str(error))

    async def work(self) -> None:
        try:
            while not self.closed:
                await self.answer(await self.inbox.get())
        except InputError as error:
            await self.refuse(REFUSED, str(error))
        except Exception:
            logger.exception("A camera socket failed")
            await self.refuse(SERVER_FAULT, _("Something went wrong on the server. Please try again."))

    async def send_json(self, message: dict[str, Any]) -> None:
        await self.send(json.dumps(message, separators=(",", ":")))

    async def refuse(self, code: int, reason: str) -> None:
        if not self.closed:
            self.stop()
            await self.send_json({"type": "error", "message": reason})
            await self.close(code)

    def stop(self) -> None:
        self.closed = True
        worker, self.worker = self.worker, None
        if worker:
            _open[self.scope["user"].pk].remove(self)
            if worker is not asyncio.current_task():
                worker.cancel()
