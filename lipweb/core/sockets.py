"""Every app's `routing.websocket_urlpatterns`, open only to logged-in users on this site's own pages."""

from collections.abc import Callable
from typing import Any

from channels.auth import AuthMiddlewareStack
from channels.routing import URLRouter
from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.http.request import split_domain_port, validate_host
from django.urls import re_path

from lipweb.core.discovery import app_modules
from lipweb.hosting.capacity import with_seats
from lipweb.languages.choosing import in_page_language

Scope = dict[str, Any]


def socket_application() -> Any:
    routes = [route for module in app_modules("routing") for route in module.websocket_urlpatterns]
    router = URLRouter([*routes, re_path("", WebsocketDenier.as_asgi())])
    return in_page_language(_only_if(_from_own_page, AuthMiddlewareStack(_only_if(_logged_in, with_seats(router)))))


def _only_if(allowed: Callable[[Scope], bool], application: Any) -> Any:
    async def guard(scope: Scope, receive: Any, send: Any) -> None:
        await (application if allowed(scope) else WebsocketDenier())(scope, receive, send)

    return guard


def _logged_in(scope: Scope) -> bool:
    return bool(scope["user"].is_authenticated)


def _from_own_page(scope: Scope) -> bool:
    """Channels' own validator ignores the port, and so would trust any other program on localhost."""
    headers = {name: value.decode("latin-1").lower() for name, value in scope["headers"]}
    host = headers.get(b"host", "")
    known_host = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    return known_host and headers.get(b"origin") in (f"http://{host}", f"https://{host}")
