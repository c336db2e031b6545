from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

Handler = Callable[[HttpRequest], HttpResponse]


def personal_pages(get_response: Handler) -> Handler:
    """Show times in the user's zone, and keep their pages out of a shared computer's cache."""

    def respond(request: HttpRequest) -> HttpResponse:
        with timezone.override(getattr(request.user, "time_zone", "") or None):
            response = get_response(request)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return respond
