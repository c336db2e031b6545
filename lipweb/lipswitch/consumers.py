"""The lip switch's socket: crops in, as for practice, and the switch's state out."""

from typing import Any

from channels.db import database_sync_to_async

from analysis.coaching.calibration import USUAL_RESTING_WIDTH
from analysis.coaching.samples import Sampler
from analysis.switching.calibration import OPENINGS
from analysis.switching.switch import Switch
from lipweb.lipswitch.models import Board
from lipweb.practice import messages
from lipweb.practice.camera_socket import CameraConsumer, unknown_command
from lipweb.practice.frames import Frame


class SwitchConsumer(CameraConsumer):
    switch: Switch | None = None  # until it is started

    async def prepare(self) -> bool:
        self.board = await database_sync_to_async(Board.of)(self.scope["user"])
        self.sampler = Sampler()
        return True

    async def greet(self) -> None:
        """The page draws the board from this, so that it shows the very codes that are decoded."""
        rules = self.board.rules
        await self.send_json(
            {
                "type": "state",
                "places": [place._asdict() for place in self.board.places if place.phrase],
                "calibrated": self.board.lip_range is not None,
                "openings": OPENINGS,
                **{name: getattr(rules, name) for name in ("mode", "slots", "slot_s")},
            }
        )

    async def obey(self, command: str) -> None:
        match command:
            case "start":
                self.switch = Switch(self.board.rules, self.board.lip_range)
            case "calibrate":
                self.switch = Switch(self.board.rules)
            case "pause":
                self.switch = None
            case _:
                raise unknown_command()

    async def answer(self, frame: Frame) -> None:
        measured, request = await self.tracker.measure(frame, any_face=self.switch is None)
        message = {"type": "result", "number": frame.number, "crop": request._asdict(), "status": measured.status}
        if sample := self.sampler.sample(measured, USUAL_RESTING_WIDTH):
            message["seen"] = messages.seen(measured, sample)
        if switch := self.switch:
            ending = switch.step(measured)
            if switch.range and switch.range != self.board.lip_range:
                self.board.range_json = switch.range.to_json()
                await database_sync_to_async(self.board.save_range)()
            message["switch"] = {"ending": ending, **_described(switch)}
        await self.send_json(message)


def _described(switch: Switch) -> dict[str, Any]:
    """The type `Switch` of frontend/lipswitch/types.js."""
    return {
        "phase": switch.phase,
        "reading": switch.reading and switch.reading._asdict(),
        "ready": switch.hold.is_ready,
        "hold": round(switch.hold.progress, 2),
        "count": switch.count if switch.range else switch.calibrator.openings,
        "slots_start_s": switch.slots_start_s,
        "place": switch.place,
    }
