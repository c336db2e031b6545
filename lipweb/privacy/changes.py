"""Tells open sockets, in every server process, that someone's access may have ended."""

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction


def access_group(user_id: int) -> str:
    return f"access.{user_id}"


def access_changed(user_id: int) -> None:
    """Sockets of this user, and sockets about them, check their access again once the change is committed."""

    def tell() -> None:
        async_to_sync(get_channel_layer().group_send)(access_group(user_id), {"type": "access.changed"})

    # With the channel layer down, the change must still stand. Sockets also check by the clock.
    transaction.on_commit(tell, robust=True)
