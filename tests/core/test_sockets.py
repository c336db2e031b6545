from types import SimpleNamespace

import pytest
from asgiref.sync import async_to_sync
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.testing import WebsocketCommunicator
from django.urls import path

from lipweb.core import sockets

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def connects(monkeypatch):
    """Tries a socket that itself accepts anyone."""
    routing = SimpleNamespace(websocket_urlpatterns=[path("open/", AsyncWebsocketConsumer.as_asgi())])
    monkeypatch.setattr(sockets, "app_modules", lambda name: [routing])

    async def connect(headers, url="/open/"):
        socket = WebsocketCommunicator(sockets.socket_application(), url, [pair for pair in headers.items() if pair[1]])
        accepted, _ = await socket.connect(timeout=10)
        await socket.disconnect()
        return accepted

    return async_to_sync(connect)


def test_own_page_connects_to_known_routes(connects, socket_headers, learner):
    assert connects(dict(socket_headers(learner)))
    assert not connects(dict(socket_headers(learner)), "/unknown/")


@pytest.mark.parametrize(
    "change",
    [
        {b"cookie": None},
        {b"origin": None},
        {b"origin": b"null"},
        {b"origin": b"http://example.org"},
        {b"origin": b"http://localhost:9999"},
        {b"origin": b"http://example.org", b"host": b"example.org"},
    ],
)
def test_others_are_refused(connects, socket_headers, learner, change):
    assert not connects(dict(socket_headers(learner)) | change)
