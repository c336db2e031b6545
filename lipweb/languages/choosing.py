"""Which language a page, its scripts and its socket speak."""

import re
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils import translation

from lipweb.accounts.middleware import Handler
from lipweb.accounts.models import Role

# The learner's pages that therapists and admins use too.
EXERCISE_PATHS = re.compile(r"/(practice|progress|switch|lipreading(?!/experiments))/")


def is_translated(request: HttpRequest) -> bool:
    return getattr(request.user, "role", Role.LEARNER) == Role.LEARNER or bool(EXERCISE_PATHS.match(request.path))


def english_for_staff(get_response: Handler) -> Handler:
    """Their pages have no translation, but share words, dates and form errors with pages that have."""

    def respond(request: HttpRequest) -> HttpResponse:
        request.is_translated = translated = is_translated(request)  # type: ignore[attr-defined]
        if not translated:
            translation.activate(settings.LANGUAGE_CODE)
        return get_response(request)

    return respond


def page_language(query: QueryDict) -> translation.override:
    """A page names its language in `?lang=`, since another tab may have changed the cookie."""
    code = query.get("lang")
    return translation.override(code if code in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE)


def in_page_language(application: Any) -> Callable[..., Any]:
    """Wraps a socket application. The tasks that it starts inherit the language."""

    async def speak(scope: dict[str, Any], receive: Any, send: Any) -> None:
        with page_language(QueryDict(scope.get("query_string", b""))):
            await application(scope, receive, send)

    return speak
