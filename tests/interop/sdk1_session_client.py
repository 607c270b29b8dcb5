"""Run by the Python that has the 1.x SDK: prints what that client is asked, and what it hears."""

import asyncio
import json
import os
import sys
from contextlib import asynccontextmanager

import httpx
from mcp import ClientSession, types
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

HEADERS = {"Authorization": os.environ["AUTHORIZATION"]}


@asynccontextmanager
async def streamable(url):
    async with (
        httpx.AsyncClient(headers=HEADERS, timeout=60) as http,
        streamable_http_client(url, http_client=http) as got,
    ):
        yield got[:2]


async def main(url, script):
    asked, heard = [], asyncio.Queue()

    async def pick_the_last(context, question):
        ((key, field),) = question.requestedSchema["properties"].items()
        asked.append(field["enumNames"])
        return types.ElicitResult(action="accept", content={key: field["enum"][-1]})

    async def hear(message):
        if isinstance(message, types.ServerNotification):
            heard.put_nowait(str(message.root.params.uri))

    async with (
        sse_client(url, HEADERS, timeout=60) if url.endswith("/sse") else streamable(url) as streams,
        ClientSession(*streams, elicitation_callback=pick_the_last, message_handler=hear) as session,
    ):
        await session.initialize()
        found = await session.call_tool("checkAttendance", script["question"])
        await session.subscribe_resource(script["uri"])
        await session.call_tool("bookMeetingRoom", script["booking"])
        schedule = json.loads((await session.read_resource(uri := await heard.get())).contents[0].text)
    subjects = [booking["subject"] for booking in schedule["bookings"]]
    print(json.dumps({"asked": asked, "about": found.structuredContent["employeeId"], "heard": uri, "read": subjects}))


asyncio.run(main(sys.argv[1], json.loads(sys.argv[2])))
