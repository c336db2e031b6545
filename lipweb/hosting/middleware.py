from django.http import HttpRequest, HttpResponse

from lipweb.accounts.middleware import Handler
from lipweb.hosting.headers import SECURITY_HEADERS
from lipweb.privacy.changes import access_changed


def security_headers(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        for name, value in SECURITY_HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    return respond


def end_sockets_at_logout(get_response: Handler) -> Handler:
    """Django's logout signal comes before the login is erased, when a socket that checked would still find it."""

    def respond(request: HttpRequest) -> HttpResponse:
        user_id = request.user.pk
        response = get_response(request)
        if user_id is not None and request.user.pk != user_id:
            access_changed(user_id)
        return response

    return respond
