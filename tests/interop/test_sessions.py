"""With sessions on, each official client is asked which 张伟 is meant, and hears of a new booking."""

import asyncio
import json
from contextlib import AsyncExitStack

import httpx2
import pytest
from mcp import Client, types
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from tests.interop.clients import OAuthApp, run_client
from tests.support.clients.chatting import a_booking
from tests.support.clients.mcp import bearer
from tests.support.people import hire_namesakes
from tests.support.rooms import make_rooms

pytestmark = [pytest.mark.any_database, pytest.mark.filterwarnings("ignore::mcp.MCPDeprecationWarning")]

URI = "office://rooms/A301/schedule"
SCRIPT = {"question": {"employeeId": "张伟", "month": "2025-03"}, "uri": URI, "booking": a_booking(subject="周会")}
EXPECTED = {"asked": [["E1 张伟 研发部", "E2 张伟 销售部"]], "about": "E2", "heard": URI, "read": ["周会"]}


@pytest.fixture(autouse=True)
def _company(transactional_db, people):
    make_rooms()
    hire_namesakes()


@pytest.mark.parametrize("path", ["/mcp", "/sse"])
@pytest.mark.parametrize("script", ["sdk1_session_client.py", "typescript_session_client.cjs"])
def test_it_serves_the_python_sdk_1_and_the_typescript_sdk(session_portal, people, script, path):
    assert run_client(script, session_portal.url + path, people.hr, SCRIPT) == EXPECTED


async def seen_by_sdk2(url, mode, **sign_in):
    asked, heard = [], asyncio.Queue()

    async def pick_the_last(context, question):
        ((key, field),) = question.requested_schema["properties"].items()
        asked.append(field["enumNames"])
        return types.ElicitResult(action="accept", content={key: field["enum"][-1]})

    async def hear(message):
        if isinstance(message, types.ResourceUpdatedNotification):
            heard.put_nowait(message.params.uri)

    async with asyncio.timeout(90), httpx2.AsyncClient(timeout=60, **sign_in) as http, AsyncExitStack() as stack:
        transport = (
            sse_client(url, timeout=60, **sign_in) if "/sse" in url else streamable_http_client(url, http_client=http)
        )
        client = Client(transport, mode=mode, elicitation_callback=pick_the_last, message_handler=hear)
        await stack.enter_async_context(client)
        found = await client.call_tool("checkAttendance", SCRIPT["question"])
        if is_modern := client.protocol_version >= "2026":
            changes = await stack.enter_async_context(client.listen(resource_subscriptions=[URI]))
        else:
            await client.subscribe_resource(URI)
        await client.call_tool("bookMeetingRoom", SCRIPT["booking"])
        uri = (await anext(changes)).uri if is_modern else await heard.get()
        schedule = json.loads((await client.read_resource(uri)).contents[0].text)
    subjects = [booking["subject"] for booking in schedule["bookings"]]
    return {"asked": asked, "about": found.structured_content["employeeId"], "heard": uri, "read": subjects}


@pytest.mark.parametrize("path", ["/mcp", "/sse"])
@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_it_serves_the_python_sdk_2(session_portal, people, path, mode):
    assert asyncio.run(seen_by_sdk2(session_portal.url + path, mode, headers=bearer(people.hr))) == EXPECTED


@pytest.mark.parametrize("path", ["/mcp", "/sse"])
def test_it_signs_the_python_sdk_in_from_the_address_alone(session_portal, people, path):
    app = OAuthApp(session_portal, people.hr, path)
    assert asyncio.run(seen_by_sdk2(session_portal.url + path, "legacy", auth=app.auth)) == EXPECTED
