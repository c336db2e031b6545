"""Headers, deployment checks, health, logs and capacity."""

import logging
import subprocess
import sys
from types import SimpleNamespace

import pytest
from asgiref.sync import sync_to_async
from django.core.checks import run_checks
from django.test import Client

from analysis.synthetic import REST
from lipweb.core.sockets import socket_application
from lipweb.hosting import capacity
from lipweb.hosting.logs import PrivateFormatter
from lipweb.privacy import consent, sockets
from tests.practice import test_socket
from tests.practice.test_socket import Page, session, talker  # noqa: F401
from tests.server import wait_until

DEMO = "/ws/practice/demo/"


@pytest.mark.parametrize("path", ["/login/", "/nowhere/", "/static/frontend/practice/encoder.js"])
def test_pages_errors_and_workers_have_the_strict_policy(site, path):
    policy = site.get(path).headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_deploy_check_says_what_to_set(settings):
    settings.DATA_DIR.chmod(0o755)
    found = {message.id for message in run_checks(include_deployment_checks=True)}
    assert {"lipweb.W001", "lipweb.W002", "lipweb.W003"} <= found


def test_plain_http_is_never_put_on_a_network(site):
    # The port is the site's own, so nothing could listen even if the guard failed.
    assert "unencrypted" in site.run("serve", "--bind", "0.0.0.0", "--port", site.port, check=False).stderr


def test_health_covers_every_part(site):
    wait_until(lambda: site.get("/healthz/all").status == 200)
    assert site.get("/healthz/all").body == b"database: ok\nbroker: ok\nworkers: ok\ndisk: ok\n"


def test_no_workers_is_ill_health_but_pages_are_served(client, db):
    assert client.get("/healthz").status_code == 200
    whole = client.get("/healthz/all")
    assert (whole.status_code, "workers: failing" in whole.text) == (503, True)


def test_logs_say_where_it_failed_and_nothing_about_whom(db, caplog, monkeypatch):
    name = "Maria"

    def fail(token):
        try:
            raise FileNotFoundError(2, "No such file", f"{name}.mp4")
        except OSError as error:
            raise ValueError(f"{name} has {token}") from error

    monkeypatch.setattr("lipweb.accounts.first_admin.accepts", fail)
    caplog.handler.setFormatter(PrivateFormatter())
    assert Client(raise_request_exception=False).get(f"/setup/{name}/?name={name}").status_code == 500
    assert Client(enforce_csrf_checks=True).post(f"/setup/{name}/").status_code == 403
    logging.getLogger("daphne.server").error("Inside %r, %d: %s\n%s", {"path": name}, 7, KeyError(name), name)
    logging.getLogger("celery").error("Task raised %(exc)s", {"exc": name})
    assert name not in caplog.text
    for useful in ("500 at accounts:setup", "in fail", "FileNotFoundError: No such file", "ValueError", "7: KeyError"):
        assert useful in caplog.text


def test_the_watch_on_other_hosts_works(site, tmp_path):
    """Only the audit event is raised. No socket is opened."""
    code = "import sys; sys.audit('socket.connect', None, ('host.invalid', 80))"
    assert subprocess.run([sys.executable, "-c", code], env=site.environment, cwd=tmp_path, capture_output=True).stderr
    assert "host.invalid" in (tmp_path / "other-hosts").read_text()


@pytest.mark.django_db(transaction=True)
async def test_a_full_server_tells_the_newcomer_and_keeps_the_others(
    settings, learner, stranger, socket_headers, monkeypatch
):
    async def arrive(user):
        return await Page(DEMO, await sync_to_async(socket_headers)(user)).open()

    async def is_seated(page):
        return (await page.show(talker(REST)))["type"] == "result"

    settings.MAX_LEARNERS = 1
    monkeypatch.setattr(test_socket, "application", socket_application())  # with no seats taken by earlier tests
    first = await arrive(learner)
    assert await is_seated(first)
    newcomer = await arrive(stranger)
    assert "The server is full" in (await newcomer.show(talker(REST)))["message"]
    assert (await newcomer.socket.receive_output())["code"] == capacity.FULL
    await first.socket.disconnect(timeout=30)
    reconnected = await arrive(learner)
    assert await is_seated(reconnected)
    monkeypatch.setattr(capacity, "SEAT_KEPT_S", 0)
    later = await arrive(stranger)
    assert await is_seated(later)
    for page in (reconnected, later):
        await page.socket.disconnect(timeout=30)


@pytest.mark.parametrize("watch_load", [True, False])
def test_a_busy_server_is_full_before_its_number(settings, monkeypatch, watch_load):
    clock = SimpleNamespace(now_s=0.0, worked_s=0.0)
    monkeypatch.setattr(
        capacity, "time", SimpleNamespace(monotonic=lambda: clock.now_s, thread_time=lambda: clock.worked_s)
    )
    settings.WATCH_LOAD, seats = watch_load, capacity.Seats()
    assert all(seats.take(user) for user in range(10))
    clock.now_s, clock.worked_s = 3.0, 2.9
    assert (seats.take(10), seats.take(0)) == (not watch_load, True)
    clock.now_s, clock.worked_s = 6.0, 4.0
    assert seats.take(10)


@pytest.mark.django_db(transaction=True)
async def test_logging_out_ends_a_socket_at_once(learner, session, socket_headers, monkeypatch):  # noqa: F811
    monkeypatch.setattr(sockets, "RECHECK_S", 600)
    consent.give(learner)
    headers, browser = socket_headers(learner), Client()
    page = await Page(f"/ws/practice/{session.pk}/", headers).open()
    await page.show(talker(REST))
    browser.cookies.load(dict(headers)[b"cookie"].decode())
    await sync_to_async(browser.post)("/logout/")
    assert (await page.refusal())[1] == sockets.ACCESS_ENDED
