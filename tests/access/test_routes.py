"""Walks every page and socket as each kind of person, against the rules in rules/APP.py.

A rules file has `RULES`, from a route's name (a socket's pattern) to those who get in. Its `arguments(cast)`, if any,
makes real objects and returns the routes' arguments. Under a route's name it may hold arguments for that route alone,
among them "?" for a query string.
"""

import re
from importlib import import_module
from pathlib import Path

import pytest
from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from lipweb.asgi import application
from lipweb.caseload.models import Patient
from lipweb.core.discovery import app_modules
from lipweb.privacy import consent
from tests.access.cast import ANYONE, Cast

FILES = {
    path.stem: import_module(f"tests.access.rules.{path.stem}") for path in Path(__file__).parent.glob("rules/*.py")
}
PATIENT_NAME = "Zebulon Quillfeather"


def page_routes(patterns, namespace="", prefix=""):
    for entry in patterns:
        if isinstance(entry, URLResolver):
            inner = f"{namespace}{entry.namespace}:" if entry.namespace else namespace
            yield from page_routes(entry.url_patterns, inner, prefix + str(entry.pattern))
        else:
            yield f"{namespace}{entry.name}", prefix + str(entry.pattern)


PAGES = list(page_routes(get_resolver().url_patterns))
SOCKETS = [(str(route.pattern),) * 2 for module in app_modules("routing") for route in module.websocket_urlpatterns]


def declared(app, routes):
    return [(name, pattern) for name, pattern in routes if name in FILES[app].RULES]


@pytest.fixture
def people(learner, stranger, therapist, admin, make_user):
    colleague = make_user("colleague", "therapist")
    learner.name = PATIENT_NAME
    learner.save()
    for user, carer in ((learner, therapist), (stranger, colleague)):
        Patient.objects.create(user=user).team.create(therapist=carer)
    users = {"patient": learner, "another patient": stranger, "therapist": therapist, "another therapist": colleague}
    users["admin"] = admin
    for user in users.values():
        consent.give(user)
    return users


@pytest.fixture
def address(app, people, request):
    cast = Cast(people["patient"].patient, people["therapist"], people["admin"], request)
    known = {"patient_id": cast.patient.pk, **getattr(FILES[app], "arguments", lambda cast: {})(cast)}

    def fill(name, pattern):
        values = {**known, **known.get(name, {})}
        path = re.sub(r"<(?:\w+:)?(\w+)>", lambda found: str(values[found[1]]), pattern)
        return f"/{path}?{values.get('?', '')}"

    return fill


def test_every_route_has_one_rule_and_every_rule_a_route():
    rules = sorted(name for file in FILES.values() for name in file.RULES)
    assert sorted(dict(PAGES + SOCKETS)) == rules, "Declare who may use each route in tests/access/rules/APP.py"


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
@pytest.mark.parametrize("app", [app for app in sorted(FILES) if declared(app, PAGES)])
def test_pages_let_in_only_those_declared(app, people, address, client_for):
    clients = {"visitor": Client(), **{who: client_for(user) for who, user in people.items()}}

    def gets_in(who, url):
        """By any method. Each try is undone, so that none changes what the next one finds."""
        for method in ("get", "post", "put"):
            client = Client()
            client.cookies.load({name: cookie.value for name, cookie in clients[who].cookies.items()})
            with transaction.atomic():
                response = getattr(client, method)(url)
                transaction.set_rollback(True)
            if who.startswith("another") and not response.streaming:
                assert PATIENT_NAME.encode() not in response.content, f"{who} reads the patient's name at {url}"
            if response.status_code not in (403, 404, 405) and not response.get("Location", "").startswith("/login/?"):
                return True
        return False

    wrong = {}
    for name, pattern in declared(app, PAGES):
        let_in = {who for who in sorted(ANYONE) if gets_in(who, address(name, pattern))}
        if let_in != FILES[app].RULES[name]:
            wrong[name] = sorted(let_in)
    assert not wrong


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("app", [app for app in sorted(FILES) if declared(app, SOCKETS)])
def test_sockets_let_in_only_those_declared(app, people, address, socket_headers):
    headers = {who: socket_headers(user) for who, user in people.items()}
    headers["visitor"] = [header for header in headers["patient"] if header[0] != b"cookie"]

    @async_to_sync
    async def gets_in(who, url):
        socket = WebsocketCommunicator(application, url, headers[who])
        accepted, _ = await socket.connect(30)
        await socket.disconnect(timeout=30)
        return accepted

    for name, pattern in declared(app, SOCKETS):
        assert {who for who in ANYONE if gets_in(who, address(name, pattern))} == FILES[app].RULES[name], name
