"""The practice socket: crops in, coaching out."""

from typing import Any

from channels.db import database_sync_to_async
from django.utils.translation import gettext as _

from analysis.coaching.coach import Coach, Feedback, Phase
from lipweb.practice import demo, messages, sessions
from lipweb.practice.camera_socket import SUPERSEDED, CameraConsumer, unknown_command
from lipweb.practice.frames import Frame


class PracticeConsumer(CameraConsumer):
    coach: Coach
    trials: list[dict[str, Any]]
    recorder: sessions.Recorder | None = None  # the demonstration has none, and so saves nothing
    announced: tuple[Phase, int] | None = None

    async def prepare(self) -> bool:
        session_id = self.scope["url_route"]["kwargs"].get("session_id")
        if session_id is None:
            self.coach, self.trials = Coach(demo.plan()), []
        elif resumed := await database_sync_to_async(sessions.resume)(self.scope["user"], session_id):
            self.recorder, self.coach, self.trials = resumed
        else:
            return False
        if self.coach.calibration:
            self.tracker.fix_scale(self.coach.calibration.eye_width_mm)
        return True

    async def greet(self) -> None:
        await self.announce()

    async def obey(self, command: str) -> None:
        verb, _space, group = command.partition(" ")
        if command == "start":
            self.coach.start()
        elif command == "pause":
            self.coach.pause()
        elif verb == "aim" and (not group or group in self.coach.targets):
            self.coach.aim = group
        else:
            raise unknown_command()

    async def answer(self, frame: Frame) -> None:
        measured, request = await self.tracker.measure(frame, any_face=self.coach.phase == Phase.WAITING)
        feedback = self.coach.step(measured)
        try:
            await self.record(feedback)
        except sessions.SupersededError:
            await self.refuse(SUPERSEDED, _("This practice went on in another window."))
            return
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
