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
    return {"nav_links": links("nav_links", request)}


def links(attribute: str, request: HttpRequest, *url_args: object) -> list[dict[str, Any]]:
    """The current link is that whose address is the longest start of the page's own."""
    found = [(link.label, reverse(link.url_name, args=url_args)) for link in _declared(attribute, request)]
    current = max((url for _, url in found if request.path.startswith(url)), key=len, default=None)
    return [{"label": label, "url": url, "current": url == current} for label, url in found]


def _declared(attribute: str, request: HttpRequest) -> list[Any]:
    role = getattr(getattr(request, "user", None), "role", None)
    items = [item for app in apps.get_app_configs() for item in getattr(app, attribute, ()) if role in item.roles]
    return sorted(items, key=lambda item: item.order)
