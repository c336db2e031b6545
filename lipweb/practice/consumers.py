"""The practice socket: crops in, coaching out."""

import asyncio
import json
import logging
from typing import Any

from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.utils.translation import gettext as _

from analysis.coaching.coach import Coach, Feedback, Phase
from analysis.errors import InputError
from lipweb.practice import demo, frames, messages, sessions
from lipweb.practice.inbox import Inbox
from lipweb.practice.tracking import Tracker

logger = logging.getLogger(__name__)

REFUSED = 4400
SUPERSEDED = 4409
SERVER_FAULT = 4500
MAX_COMMAND_CHARS = 200
MOST_SOCKETS_PER_USER = 4  # a dropped link lingers until its ping fails, so one is too few

_open: dict[int, list["PracticeConsumer"]] = {}  # by user, oldest first


class PracticeConsumer(AsyncWebsocketConsumer):
    channel_layer_alias = None  # it talks to one browser only, and a layer costs time on every message
    coach: Coach
    trials: list[dict[str, Any]]
    recorder: sessions.Recorder | None = None  # the demonstration has none, and so saves nothing
    worker: asyncio.Task[None] | None = None
    closed = False

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Channels would visit its database thread first, where each frame would queue behind others' saves."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        user, route = self.scope["user"], self.scope["url_route"]["kwargs"]
        if "session_id" not in route:
            self.coach, self.trials = Coach(demo.plan()), []
        elif resumed := await database_sync_to_async(sessions.resume)(user, route["session_id"]):
            self.recorder, self.coach, self.trials = resumed
        else:
            await self.close()
            return
        self.inbox, self.tracker = Inbox(), Tracker()
        if self.coach.calibration:
            self.tracker.fix_scale(self.coach.calibration.eye_width_mm)
        await self.accept()
        self.announced: object = None
        await self.announce()
        self.worker = asyncio.create_task(self.work())
        _open.setdefault(user.pk, []).append(self)
        for oldest in _open[user.pk][:-MOST_SOCKETS_PER_USER]:
            await oldest.refuse(SUPERSEDED, _("Practice is open in too many windows."))

    async def disconnect(self, code: int) -> None:
        self.stop()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.closed:
            return
        try:
            self.inbox.count_message()
            if text_data is None:
                self.inbox.put(frames.parse(bytes_data or b""))
            else:
                self.obey(text_data)
        except InputError as error:
            await self.refuse(REFUSED, str(error))

    def obey(self, command: str) -> None:
        match command[:MAX_COMMAND_CHARS].partition(" "):
            case "start", "", "":
                self.coach.start()
            case "pause", "", "":
                self.coach.pause()
            case "aim", "" | " ", group if not group or group in self.coach.targets:
                self.coach.aim = group
            case _:
                raise InputError(_("The page sent a command that this server does not know. Reload the page."))

    async def work(self) -> None:
        try:
            while True:
                await self.answer(await self.inbox.get())
        except InputError as error:
            await self.refuse(REFUSED, str(error))
        except sessions.SupersededError:
            await self.refuse(SUPERSEDED, _("This practice went on in another window."))
        except Exception:
            logger.exception("Practice failed")
            await self.refuse(SERVER_FAULT, _("Something went wrong on the server. Your finished tries are saved."))

    async def answer(self, frame: frames.Frame) -> None:
        measured, request = await self.tracker.measure(frame, any_face=self.coach.phase == Phase.WAITING)
        feedback = self.coach.step(measured)
        await self.record(feedback)
        await self.announce()
        await self.send_json(messages.result(frame.number, measured, feedback, request))

    async def record(self, feedback: Feedback) -> None:
        """Saving comes before telling, so whatever the learner has seen is stored."""
        if (calibration := self.coach.calibration) and self.tracker.eye_width_mm is None:
            self.tracker.fix_scale(calibration.eye_width_mm)
            if self.recorder:
                await database_sync_to_async(self.recorder.save_calibration)(calibration)
        if finished := feedback.finished:
            if self.recorder:
                await database_sync_to_async(self.recorder.save_trial)(finished, last=self.coach.phase == Phase.DONE)
            self.trials.append(sessions.verdict(finished))

    async def announce(self) -> None:
        if (now := (self.coach.phase, len(self.trials))) != self.announced:
            self.announced = now
            await self.send_json(messages.state(self.coach, self.trials))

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
