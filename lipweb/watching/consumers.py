import asyncio
import time
from contextlib import suppress
from typing import Any

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer

from lipweb.practice.camera_socket import REFUSED
from lipweb.practice.inbox import Allowance
from lipweb.practice.sharing import ASK_EVERY_S, GONE_AFTER_S, learner_group
from lipweb.privacy import audit
from lipweb.privacy.models import Action

MAX_COMMAND_CHARS = 20
PICKS_PER_S = 5


class WatchConsumer(AsyncWebsocketConsumer):
    """Asks the patient's practice socket, in whichever process it is, and passes on what it answers."""

    asking: asyncio.Task[None] | None = None
    watched_s = -GONE_AFTER_S

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            if self.asking:
                self.asking.cancel()
                with suppress(Exception):  # unheard, the learner's side soon finds the silence
                    await asyncio.wait_for(self.tell("watch.leave"), ASK_EVERY_S)

    async def connect(self) -> None:
        self.patient_id = self.scope["url_route"]["kwargs"]["patient_id"]
        self.picks = Allowance(PICKS_PER_S)
        await self.accept()
        self.asking = asyncio.create_task(self.keep_asking())

    async def keep_asking(self) -> None:
        therapist = self.scope["user"]
        while True:
            await self.send('{"type":"asked"}')
            with suppress(Exception):  # the layer may be back for the next ask
                await self.tell("watch.ask", user_id=therapist.pk, name=str(therapist))
            await asyncio.sleep(ASK_EVERY_S)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        verb, _space, ipa = (text_data or "")[:MAX_COMMAND_CHARS].partition(" ")
        if verb == "pick" and self.picks.take():
            await self.tell("watch.pick", ipa=ipa)
        elif verb != "pick":
            await self.close(REFUSED)

    async def watch_view(self, event: dict[str, Any]) -> None:
        if event["answer"] == "allowed":
            if time.monotonic() - self.watched_s > GONE_AFTER_S:
                await database_sync_to_async(audit.record)(self.scope["user"], self.patient_id, Action.WATCHED)
            self.watched_s = time.monotonic()
        await self.send(event["text"])

    async def tell(self, kind: str, **fields: Any) -> None:
        message = {"type": kind, "channel": self.channel_name, **fields}
        await self.channel_layer.group_send(learner_group(self.patient_id), message)
