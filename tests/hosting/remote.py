"""A learner and an admin who reach a real server process over the network."""

import asyncio
import json
import re
from urllib.parse import urlencode

from websockets.asyncio.client import connect

from tests.practice.test_socket import PATIENCE_S, Page

FRAME_GAP_S = 1 / 40  # within the server's limit on messages
CSRF = "a" * 32

# Code for `Site.python`. It prints the path of the patient's practice socket, then that of the therapist's.
ADD_PATIENT = """
from lipweb.assignments import work
user = User.objects.get(username="learner")
patient, _ = Patient.objects.get_or_create(user=user)
patient.team.get_or_create(therapist=User.objects.get(username="therapist"))
user.consents.exists() or user.consents.create()
assignment = patient.assignments.create(items=[["ɑ"]], repeats=50, level="live", days_per_week=7)
print(f"/ws/practice/{work.start(assignment).pk}/ /ws/patients/{patient.pk}/live/")
"""


def open_socket(site, path, cookie, tls=None):
    url = site.url.replace("http", "ws") + path
    options = {"origin": site.url, "additional_headers": {"Cookie": cookie}, "proxy": None, "ssl": tls}
    return connect(url, open_timeout=PATIENCE_S, **options)


async def next_message(link, wanted):
    async with asyncio.timeout(PATIENCE_S):
        while not wanted(message := json.loads(await link.recv())):
            pass
    return message


class RemotePage(Page):
    """It stands in for its own `socket`, and allows whoever asks to watch."""

    def __init__(self, link):
        super().__init__("/", [])
        self.link, self.socket = link, self

    async def connect(self, _timeout_s):
        return (True,)

    async def send_to(self, text_data=None, bytes_data=None):
        await asyncio.sleep(FRAME_GAP_S)
        await self.link.send(text_data or bytes_data)

    async def receive_json_from(self, _timeout_s):
        while (message := await next_message(self.link, bool))["type"] == "watchers":
            for watcher in message["watchers"]:
                if not watcher["allowed"]:
                    await self.link.send(f"allow {watcher['number']}")
        return message


def send(site, method, path, body=b"", cookie="", **headers):
    """A request that passes the CSRF check. A dict is sent as a form."""
    if isinstance(body, dict):
        body, headers["Content_Type"] = urlencode(body), "application/x-www-form-urlencoded"
    origin = re.sub("^http:", "https:", site.url) if "X_Forwarded_Proto" in headers else site.url
    cookies = f"lipweb_csrf={CSRF}; {cookie}"
    return site.send(method, path, body, Cookie=cookies, X_CSRFToken=CSRF, Origin=origin, **headers)
