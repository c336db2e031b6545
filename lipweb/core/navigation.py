"""Navigation links and home-page cards, which each app declares on its AppConfig as `nav_links` and `home_cards`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.apps import apps
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.module_loading import import_string

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise

EVERYONE = ("learner", "therapist", "admin")


@dataclass(frozen=True)
class NavLink:
    """A link in the header. `roles` only hides it: the view must check access itself."""

    label: "_StrOrPromise"
    url_name: str
    roles: tuple[str, ...] = EVERYONE
    order: int = 50


@dataclass(frozen=True)
class HomeCard:
    """A template on the home page. `context` is the dotted path of a function from the request to its variables."""

    template: str
    context: str = ""
    roles: tuple[str, ...] = EVERYONE
    order: int = 50


def home_cards(request: HttpRequest) -> list[str]:
    return [
        render_to_string(card.template, import_string(card.context)(request) if card.context else {}, request)
        for card in _declared("home_cards", request)
    ]


def context(request: HttpRequest) -> dict[str, Any]:
    """The header's links. The current one is that whose address is the longest start of the page's own."""
    links = [(link.label, reverse(link.url_name)) for link in _declared("nav_links", request)]
    current = max((url for _, url in links if request.path.startswith(url)), key=len, default=None)
    return {"nav_links": [{"label": label, "url": url, "current": url == current} for label, url in links]}


def _declared(attribute: str, request: HttpRequest) -> list[Any]:
    role = getattr(getattr(request, "user", None), "role", None)
    items = [item for app in apps.get_app_configs() for item in getattr(app, attribute, ()) if role in item.roles]
    return sorted(items, key=lambda item: item.order)
