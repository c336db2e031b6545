"""The practice socket: crops in, coaching out."""

from typing import Any

from channels.db import database_sync_to_async
from django.utils.translation import gettext as _

from analysis.coaching.coach import Coach, Feedback, Phase
from analysis.coaching.feedback import Level
from lipweb.practice import demo, messages, sessions
from lipweb.practice.camera_socket import SUPERSEDED, CameraConsumer, unknown_command
from lipweb.practice.frames import Frame
from lipweb.practice.sharing import Sharing


class PracticeConsumer(CameraConsumer):
    skip_still = True
    coach: Coach
    trials: list[dict[str, Any]]
    recorder: sessions.Recorder | None = None  # the demonstration has none, and so saves nothing
    sharing: Sharing | None = None
    announced: object = None
    picked = ""  # by a therapist who is watching; it takes effect with the next frame

    async def prepare(self) -> bool:
        if not await self.take_up(self.scope["url_route"]["kwargs"]):
            return False
        if self.coach.calibration:
            self.tracker.fix_scale(self.coach.calibration.eye_width_mm)
        return True

    async def take_up(self, route: dict[str, Any]) -> bool:
        """Sets `coach` and `trials`. False if there is no such session."""
        if "session_id" not in route:
            self.coach, self.trials = Coach(demo.plan()), []
        elif resumed := await database_sync_to_async(sessions.resume)(self.scope["user"], route["session_id"]):
            self.recorder, self.coach, self.trials = resumed
        else:
            return False
        return True

    async def greet(self) -> None:
        await self.announce()
        if self.recorder:
            self.sharing = Sharing(self.scope["user"].pk, self.send_json, self.watchers_state, self.pick)

    async def obey(self, command: str) -> None:
        verb, _space, rest = command.partition(" ")
        if command == "start":
            self.coach.start()
        elif command == "pause":
            self.coach.pause()
        elif verb == "aim" and (not rest or rest in self.coach.targets):
            self.coach.aim = rest
        elif verb in ("allow", "deny") and self.sharing:
            await self.sharing.decide(rest, allowed=verb == "allow")
        else:
            raise unknown_command()

    async def answer(self, frame: Frame) -> None:
        measured, request = await self.tracker.measure(frame, any_face=self.coach.phase == Phase.WAITING)
        try:
            if self.picked:
                await self.follow_pick()
            feedback = self.coach.step(measured)
            await self.record(feedback)
        except sessions.SupersededError:
            await self.refuse(SUPERSEDED, _("This practice went on in another window."))
            return
        await self.announce()
        result = messages.result(frame.number, measured, feedback, request)
        await self.send_json(messages.learners_result(result, self.coach))
        if self.sharing and self.sharing.watchers:
            self.sharing.show(result)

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
            await self.send_json(messages.learners_state(messages.state(self.coach, self.trials)))
            if self.sharing:
                self.sharing.note_new_state()

    def watchers_state(self) -> dict[str, Any]:
        return {**messages.state(self.coach, self.trials), "groups": self.coach.plan.groups, "aim": self.coach.aim}

    def pick(self, ipa: str) -> None:
        """A probe keeps its order, or it would no longer be the test that was set."""
        if ipa in self.coach.plan.groups and self.coach.plan.level != Level.NONE:
            self.picked = ipa

    async def follow_pick(self) -> None:
        ipa, self.picked, self.announced = self.picked, "", None
        self.coach.pick_next(ipa)
        if not self.coach.plan.steps:
            await self.send_json({"type": "aim", "ipa": ipa})
        elif self.recorder:
            await database_sync_to_async(self.recorder.save_plan)(self.coach.plan)

    def stop(self) -> None:
        super().stop()
        if self.sharing:
            self.sharing.stop()
