"""`CLOCK_IN` behind nginx as the docs set it up, with clients on different loopback addresses."""

import json
import socket
import ssl
import sys
from subprocess import DEVNULL, Popen

import httpx
import pytest
from websockets.sync.client import connect

from attendance.models import Punch
from tests.support.clients.mcp import bearer, message
from tests.support.clients.oauth import hidden_fields
from tests.support.needs import ROOT
from tests.support.people import PASSWORD
from tests.support.processes import SharedPortal, free_port, portal_environment, wait_until
from tests.support.servers import NginxServer

pytestmark = pytest.mark.any_database

NETWORK, OFFICE, HOME = "127.0.1.0/24", "127.0.1.7", "127.0.2.7"


class Device(httpx.Client):
    def __init__(self, url, address, forwarded_for, tls=False):
        self.address, self.tls = address, tls
        self.claim = {"X-Forwarded-For": forwarded_for} if forwarded_for else {}
        transport = httpx.HTTPTransport(local_address=address, verify=tls)
        headers = {"Origin": url, "Accept-Language": "en"} | self.claim
        super().__init__(base_url=url, transport=transport, headers=headers, timeout=60)

    def sign_in(self, user):
        typed = hidden_fields(self.get("/accounts/login/")) | {"username": user.username, "password": PASSWORD}
        assert self.post("/accounts/login/", data=typed).is_redirect


def by_page(device, user):
    device.sign_in(user)
    token = {"csrfmiddlewaretoken": device.cookies["csrftoken"]}
    return device.post("/attendance/clock/", data=token, follow_redirects=True).text


def by_chat(device, user):
    device.sign_in(user)
    url, frames = device.base_url, []
    headers = {"Cookie": f"sessionid={device.cookies['sessionid']}", "Accept-Language": "en"} | device.claim
    with connect(
        f"wss://{url.host}:{url.port}/ws/assistant/",
        sock=socket.create_connection((url.host, url.port), source_address=(device.address, 0)),
        ssl=device.tls,
        origin=device.headers["Origin"],
        additional_headers=headers,
    ) as chat:
        chat.send(json.dumps({"type": "say", "message": "clock in"}))
        while not frames or json.loads(frames[-1])["type"] not in ("done", "error"):
            frames.append(chat.recv(60))
    return frames[-1]


def by_tool(device, user):
    headers, body = message("tools/call", {"name": "clockIn", "arguments": {}})
    return device.post("/mcp", json=body, headers=headers | bearer(user)).text


@pytest.fixture(scope="module")
def proxy(django_db_setup):
    with NginxServer(port := free_port()) as nginx, SharedPortal(port=port, PUBLIC_URL=nginx.url, CLOCK_IN=NETWORK):
        yield nginx


@pytest.mark.parametrize("way", [by_page, by_chat, by_tool])
def test_it_goes_by_the_address_that_the_proxy_saw(transactional_db, people, proxy, way):
    def clock(user, address, forwarded_for=None):
        with Device(proxy.url, address, forwarded_for, ssl.create_default_context(cafile=proxy.certificate)) as device:
            return "only from the office network" in way(device, user)

    assert [clock(people.wang, HOME, claim) for claim in (None, OFFICE, f"{OFFICE}, 127.0.0.1")] == [True] * 3
    assert [clock(people.zhang, OFFICE), clock(people.li, OFFICE, HOME)] == [False] * 2
    assert sorted(Punch.objects.values_list("employee__code", flat=True)) == ["E10086", "E10087"]


def test_it_believes_only_a_listed_proxy_under_plain_daphne(transactional_db, people):
    port = free_port()
    environment = portal_environment(CLOCK_IN=NETWORK, TRUSTED_PROXIES="127.0.0.1")
    command = [sys.executable, "-m", "daphne", "-b", "127.0.0.1", "-p", str(port), "officeportal.asgi:application"]

    def is_listening():
        assert daphne.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with Popen(command, env=environment, cwd=ROOT, stdout=DEVNULL, stderr=DEVNULL) as daphne:
        try:
            wait_until(is_listening)
            for user, address in ((people.wang, HOME), (people.zhang, "127.0.0.1")):
                with Device(f"http://127.0.0.1:{port}", address, OFFICE) as device:
                    by_page(device, user)
        finally:
            daphne.kill()
    assert list(Punch.objects.values_list("employee__code", flat=True)) == ["E10086"]
