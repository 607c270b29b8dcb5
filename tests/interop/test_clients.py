"""Real clients against daphne. Each must see what the tools give without any transport."""

import asyncio
import json

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from mcp_endpoint.registry import all_tools
from tests.interop.clients import OAuthApp, run_client
from tests.support.clients.mcp import bearer
from tests.support.people import call
from tests.support.rooms import make_rooms

pytestmark = pytest.mark.any_database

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


@pytest.fixture(params=["portal", "session_portal"])
def served(transactional_db, request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def expected(transactional_db, people):
    make_rooms()
    results = [*(call(people.manager, name, **arguments) for name, arguments in ALLOWED), None]
    for_hr = ("saveEmployee", "adjustLeaveBalance", "excuseAttendance", "sendReminders")
    tools = [name for name in all_tools() if name not in for_hr]
    seen = {"server": "office-tools", "tools": tools, "results": results, "rooms": 3, "heardProgress": True}
    return without_links(seen)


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
def test_it_serves_the_python_sdk_2(served, people, expected, mode):
    assert asyncio.run(seen_by_sdk2(served, mode, headers=bearer(people.manager))) == expected


@pytest.mark.parametrize("script", ["sdk1_client.py", "typescript_client.cjs"])
def test_it_serves_the_python_sdk_1_and_the_typescript_sdk(served, people, expected, script):
    assert without_links(run_client(script, f"{served.url}/mcp", people.manager, CALLS)) == expected


@pytest.mark.parametrize("method", ["none", "client_secret_basic"])
def test_it_takes_the_python_sdk_from_the_address_alone_through_consent_and_refresh(portal, people, expected, method):
    app = OAuthApp(portal, people.manager, method=method)

    async def use_twice():
        first, old = await seen_by_sdk2(portal, auth=app.auth), app.tokens.refresh_token
        app.auth.context.token_expiry_time = 1
        return first, await seen_by_sdk2(portal, auth=app.auth), app.tokens.refresh_token != old

    assert (*asyncio.run(use_twice()), len(app.callbacks)) == (expected, expected, True, 1)
