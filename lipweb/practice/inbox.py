"""Frames that wait to be measured. Daphne has no back-pressure, so the limits on a sender are kept here."""

import asyncio
import time
from collections import deque

from django.utils.translation import gettext as _

from analysis.errors import InputError
from lipweb.practice.frames import Frame

MESSAGES_PER_S = 60  # twice what the page sends
FACES_PER_S = 10  # likewise; a face crop costs as much as several mouth crops
BURST_S = 2
MOST_WAITING = 4  # older frames are stale: the learner has moved on


class Allowance:
    """A token bucket."""

    def __init__(self, per_s: float) -> None:
        self._per_s = per_s
        self._tokens = per_s * BURST_S
        self._filled_s = time.monotonic()

    def take(self) -> bool:
        now_s = time.monotonic()
        self._tokens = min(self._per_s * BURST_S, self._tokens + (now_s - self._filled_s) * self._per_s)
        self._filled_s = now_s
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True


class Inbox:
    def __init__(self) -> None:
        self._frames: deque[Frame] = deque()
        self._arrived = asyncio.Event()
        self._messages = Allowance(MESSAGES_PER_S)
        self._faces = Allowance(FACES_PER_S)
        self._newest_s = -1.0

    def count_message(self) -> None:
        if not self._messages.take():
            raise InputError(_("The page sent more than %d messages a second.") % MESSAGES_PER_S)

    def put(self, frame: Frame) -> None:
        if frame.time_s <= self._newest_s:
            raise InputError(_("Camera frames arrived out of order."))
        self._newest_s = frame.time_s
        if frame.face and not self._faces.take():
            frame.face = None
        if len(self._frames) == MOST_WAITING:
            # The pipeline is waiting for the frame with the face, so that one goes last.
            self._frames.remove(next((old for old in self._frames if not old.face), self._frames[0]))
        self._frames.append(frame)
        self._arrived.set()

    async def get(self) -> Frame:
        while not self._frames:
            self._arrived.clear()
            await self._arrived.wait()
        return self._frames.popleft()
