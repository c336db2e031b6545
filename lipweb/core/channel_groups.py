"""Hearing the channel layer from a task of its own, beside a socket that must not wait for it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any

from channels.layers import get_channel_layer

logger = logging.getLogger(__name__)

REJOIN_S = 2
LEAVING_S = 1


async def listen(groups: Sequence[str], hear: Callable[[dict[str, Any]], Awaitable[None]]) -> None:
    """Pass on the groups' messages until cancelled. When Redis comes back it has lost its groups, so join again."""
    layer = get_channel_layer()
    channel = await layer.new_channel()
    try:
        while True:
            try:
                for group in groups:
                    await layer.group_add(group, channel)
                while True:
                    await hear(await layer.receive(channel))
            except Exception as error:
                logger.warning("The channel layer failed, trying again: %s", type(error).__name__)
                await asyncio.sleep(REJOIN_S)
    finally:
        with suppress(Exception):
            async with asyncio.timeout(LEAVING_S):
                for group in groups:
                    await layer.group_discard(group, channel)
