"""Keeps a socket open only for as long as its user is allowed it."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from channels.db import database_sync_to_async
from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest
from django.utils.translation import gettext as _

from lipweb.accounts.models import User
from lipweb.core.channel_groups import listen
from lipweb.privacy import consent
from lipweb.privacy.changes import access_group

ACCESS_ENDED = 4403
RECHECK_S = 10  # catches what is not announced, such as a logout, and announcements that were lost

Rule = Callable[..., bool]  # takes the user, and the route's arguments by name


def has_consent(user: User, **route: Any) -> bool:
    return consent.current(user) is not None


def guarded(application: Any, allowed: Rule) -> Any:
    """Wrap a consumer's `as_asgi()`. The checks run in a task of their own, so they cost its messages nothing."""

    async def guard(scope: dict[str, Any], receive: Any, send: Any) -> None:
        if not await _is_allowed(scope, allowed):
            await WebsocketDenier()(scope, receive, send)
            return
        serving = asyncio.create_task(application(scope, receive, send))
        watching = asyncio.create_task(_until_access_ends(scope, allowed))
        try:
            done, _pending = await asyncio.wait((serving, watching), return_when=asyncio.FIRST_COMPLETED)
        finally:
            serving.cancel()
            watching.cancel()
            await asyncio.wait((serving, watching))
        done.pop().result()
        if serving.cancelled():
            error = {"type": "error", "message": _("Access or consent was withdrawn, so this has stopped.")}
            await send({"type": "websocket.send", "text": json.dumps(error)})
            await send({"type": "websocket.close", "code": ACCESS_ENDED})

    return guard


@database_sync_to_async
def _is_allowed(scope: dict[str, Any], allowed: Rule) -> bool:
    """Reads the login afresh, so that a logout, a lock or a new password ends it."""
    request = HttpRequest()
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(scope["session"].session_key)
    user = get_user(request)
    return user.is_authenticated and allowed(user, **scope["url_route"]["kwargs"])


async def _until_access_ends(scope: dict[str, Any], allowed: Rule) -> None:
    user_id, changed = scope["user"].pk, asyncio.Event()
    people = {user_id, scope["url_route"]["kwargs"].get("patient_id", user_id)}

    async def note(message: dict[str, Any]) -> None:
        changed.set()

    listening = asyncio.create_task(listen([access_group(person) for person in people], note))
    try:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), RECHECK_S)
            changed.clear()
            if not await _is_allowed(scope, allowed):
                return
    finally:
        listening.cancel()
        await asyncio.wait([listening])
