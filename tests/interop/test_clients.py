"""Real clients against daphne. Each must see what the tools give without any transport."""

import asyncio
import json
import os
import subprocess
from pathlib import Path

import httpx2
import pytest
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

from mcp_endpoint.registry import all_tools
from tests.interop.clients import installed
from tests.support.clients.mcp import bearer
from tests.support.clients.oauth import CALLBACK, answer, signed_in
from tests.support.people import call
from tests.support.rooms import make_rooms

pytestmark = pytest.mark.any_database

HERE = Path(__file__).parent
ALLOWED = [
    ("checkAttendance", {"employeeId": "张三", "month": "2025-03"}),
    ("attendanceReport", {"month": "2025-03"}),
    ("analyzeAttendance", {"figure": "attendanceRate", "endDate": "2025-03-31", "departments": ["研发部"]}),
    ("queryRoomSchedule", {"roomId": "a101", "date": "2025-03-03"}),
]
CALLS = [*ALLOWED, ("checkAttendance", {"employeeId": "E20001"})]


def without_links(seen):
    """Links begin with the address of whichever process made them."""
    for result in filter(None, seen["results"]):
        result.pop("downloadUrl", None)
    return seen


@pytest.fixture
def expected(portal, people):
    make_rooms()
    results = [*(call(people.manager, name, **arguments) for name, arguments in ALLOWED), None]
    for_hr = ("saveEmployee", "adjustLeaveBalance", "excuseAttendance", "sendReminders")
    tools = [name for name in all_tools() if name not in for_hr]
    seen = {"server": "office-tools", "tools": tools, "results": results, "rooms": 3, "heardProgress": True}
    return without_links(seen)


def seen_by_program(command, portal, user, **environment):
    done = subprocess.run(
        [*command, f"{portal.url}/mcp", json.dumps(CALLS)],
        env=os.environ | environment | {"AUTHORIZATION": bearer(user)["Authorization"]},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    return without_links(json.loads(done.stdout))


async def seen_by_sdk2(portal, mode="auto", **http_options):
    progress = []

    async def hear(done, total, message):
        progress.append(done)

    async with (
        httpx2.AsyncClient(timeout=60, **http_options) as http,
        Client(streamable_http_client(f"{portal.url}/mcp", http_client=http), mode=mode) as client,
    ):
        results = [await client.call_tool(name, arguments, progress_callback=hear) for name, arguments in CALLS]
        seen = {
            "server": client.server_info.name,
            "tools": [tool.name for tool in (await client.list_tools()).tools],
            "results": [None if result.is_error else result.structured_content for result in results],
            "rooms": json.loads((await client.read_resource("office://rooms")).contents[0].text)["total"],
            "heardProgress": bool(progress),
        }
    return without_links(seen)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_it_serves_the_python_sdk_2(portal, people, expected, mode):
    assert asyncio.run(seen_by_sdk2(portal, mode, headers=bearer(people.manager))) == expected


def test_it_serves_the_python_sdk_1(portal, people, expected):
    command = [installed("mcp1/bin/python"), HERE / "sdk1_client.py"]
    assert seen_by_program(command, portal, people.manager) == expected


def test_it_serves_the_typescript_sdk(portal, people, expected):
    command = [installed("node/bin/node"), HERE / "typescript_client.cjs"]
    assert seen_by_program(command, portal, people.manager, NODE_PATH=str(installed("npm/node_modules"))) == expected


class Storage:
    tokens = client_info = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client_info

    async def set_client_info(self, client_info):
        self.client_info = client_info


@pytest.mark.parametrize("method", ["none", "client_secret_basic"])
def test_it_takes_the_python_sdk_from_the_address_alone_through_consent_and_refresh(portal, people, expected, method):
    browser, storage, callbacks = signed_in(portal, people.manager), Storage(), []

    async def open_in_browser(url):
        callbacks.append(answer(browser, browser.get(url)))

    async def called_back():
        return AuthorizationCodeResult(**callbacks[-1])

    metadata = OAuthClientMetadata(client_name="SDK", redirect_uris=[CALLBACK], token_endpoint_auth_method=method)
    oauth = OAuthClientProvider(f"{portal.url}/mcp", metadata, storage, open_in_browser, called_back)

    async def use_twice():
        first, old = await seen_by_sdk2(portal, auth=oauth), storage.tokens.refresh_token
        oauth.context.token_expiry_time = 1
        return first, await seen_by_sdk2(portal, auth=oauth), storage.tokens.refresh_token != old

    assert (*asyncio.run(use_twice()), len(callbacks)) == (expected, expected, True, 1)
