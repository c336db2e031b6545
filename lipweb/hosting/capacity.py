"""Turns a new learner away from a full server process, so that those who are practising keep their frame rate."""

import json
import time
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

FULL = 4503  # the close code
SEAT_KEPT_S = 30.0  # after a learner's last frame: long enough to reconnect, or to choose the next exercise
MOST_BUSY, BUSY_WINDOW_S = 0.9, 2.0  # the event loop's share of a core, past which frames queue up
LEAST_SEATS = 8  # so few cannot fill a core: something else has, and it will pass

Message = dict[str, Any]


class Load:
    """The share of the last window for which this thread was working."""

    def __init__(self) -> None:
        self._share, self._since_s, self._worked_s = 0.0, time.monotonic(), time.thread_time()

    def share(self, now_s: float) -> float:
        if now_s - self._since_s >= BUSY_WINDOW_S:
            worked_s = time.thread_time()
            self._share = (worked_s - self._worked_s) / (now_s - self._since_s)
            self._since_s, self._worked_s = now_s, worked_s
        return self._share


class Seats:
    """Only sending frames takes a seat. A therapist who watches, or a forgotten hidden tab, costs next to nothing."""

    def __init__(self) -> None:
        self._used_s: dict[int, float] = {}  # by user
        self._load = Load()

    def take(self, user_id: int) -> bool:
        now_s = time.monotonic()
        is_busy = settings.WATCH_LOAD and self._load.share(now_s) > MOST_BUSY
        if user_id not in self._used_s:
            self._used_s = {user: used_s for user, used_s in self._used_s.items() if now_s - used_s < SEAT_KEPT_S}
            if len(self._used_s) >= (LEAST_SEATS if is_busy else settings.MAX_LEARNERS):
                return False
        self._used_s[user_id] = now_s
        return True


def with_seats(application: Any) -> Any:
    seats = Seats()

    async def serve(scope: dict[str, Any], receive: Any, send: Any) -> None:
        user_id, is_refused = scope["user"].pk, False

        async def receive_if_seated() -> Message:
            nonlocal is_refused
            message: Message = await receive()
            if not message.get("bytes") or seats.take(user_id):
                return message
            is_refused = True
            words = _("The server is full: too many people are practising. Please try again in a few minutes.")
            await send({"type": "websocket.send", "text": json.dumps({"type": "error", "message": words})})
            await send({"type": "websocket.close", "code": FULL})
            return {"type": "websocket.disconnect", "code": FULL}

        async def send_if_open(message: Message) -> None:
            if not is_refused:
                await send(message)

        await application(scope, receive_if_seated, send_if_open)

    return serve
