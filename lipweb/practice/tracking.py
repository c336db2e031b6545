"""One learner's pipeline, run so that it never holds up the other learners on the event loop."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from analysis.pipeline import Pipeline, warm_up
from analysis.pipeline.records import Measurement, Request, Status
from lipweb.practice.frames import Frame

# Each thread holds its own copy of the models, so their number is fixed and memory stays flat.
_key_frames = ThreadPoolExecutor(max_workers=2, thread_name_prefix="key-frames", initializer=warm_up)


# The pipeline never switches to a bystander. Before practice starts, that may be the child whose parent set it up.
FORGET_FACE_S = 2.0


class Tracker:
    def __init__(self, *, skip_still: bool = False) -> None:
        self._skip_still = skip_still
        self._pipeline = Pipeline(skip_still=self._skip_still)
        self._face_seen_s = 0.0

    @property
    def eye_width_mm(self) -> float | None:
        """From the calibration."""
        return self._pipeline.scale.fixed_mm

    def fix_scale(self, eye_width_mm: float) -> None:
        self._pipeline.fix_scale(eye_width_mm)

    async def measure(self, frame: Frame, *, any_face: bool) -> tuple[Measurement, Request]:
        """The frame's measurement, and what to crop next. With `any_face`, another may replace a face that has left."""
        if any_face and frame.time_s - self._face_seen_s >= FORGET_FACE_S:
            fresh = Pipeline(skip_still=self._skip_still)
            fresh.fix_scale(self.eye_width_mm)
            self._pipeline, self._face_seen_s = fresh, frame.time_s
        if frame.face:
            return await asyncio.get_running_loop().run_in_executor(_key_frames, self._measure, frame)
        return self._measure(frame)

    def _measure(self, frame: Frame) -> tuple[Measurement, Request]:
        measured = self._pipeline.measure(frame.decode())
        if measured.status != Status.NO_FACE:
            self._face_seen_s = frame.time_s
        return measured, self._pipeline.request(frame.width, frame.height)
