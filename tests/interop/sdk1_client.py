"""Run by the Python that has the 1.x SDK: prints what that client sees."""

import asyncio
import json
import os
import sys

import httpx
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client


async def main(url, calls):
    progress = []

    async def hear(done, total, message):
        progress.append(done)

    async with (
        httpx.AsyncClient(headers={"Authorization": os.environ["AUTHORIZATION"]}, timeout=60) as http,
        streamable_http_client(url, http_client=http) as (incoming, outgoing, _session_id),
        ClientSession(incoming, outgoing) as session,
    ):
        hello = await session.initialize()
        tools = (await session.list_tools()).tools
        results = [await session.call_tool(name, arguments, progress_callback=hear) for name, arguments in calls]
        rooms = await session.read_resource("office://rooms")
    seen = {
        "server": hello.serverInfo.name,
        "tools": [tool.name for tool in tools],
        "results": [None if result.isError else result.structuredContent for result in results],
        "rooms": json.loads(rooms.contents[0].text)["total"],
        "heardProgress": bool(progress),
    }
    print(json.dumps(seen))


asyncio.run(main(sys.argv[1], json.loads(sys.argv[2])))
