"""Another team's MCP server, on the official SDK. As a program it speaks stdio; `old` makes it refuse 2026-07-28."""

import asyncio
import json
import os
import socket
import sys
import threading
import time
from functools import partial
from typing import Annotated

import uvicorn
from mcp import types
from mcp.server.mcpserver import Context, Elicit, ElicitationResult, MCPServer, Resolve, Sample
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.runner import serve_loop
from mcp.server.stdio import stdio_server
from pydantic import BaseModel, Field

READS = types.ToolAnnotations(read_only_hint=True)
PAGE = 4
City = Annotated[str, Field(pattern=r"\w+", max_length=9999)]


class Seat(BaseModel):
    row: int = Field(title="Row", ge=1)


class Weather(BaseModel):
    city: str
    degrees: int


def _ask_seat(passenger: str) -> Elicit[Seat]:
    return Elicit(f"Which row for {passenger}?", Seat)


def _ask_model() -> Sample:
    return Sample([types.SamplingMessage(role="user", content=types.TextContent(text="A haiku"))], max_tokens=50)


async def _paged(owner, context, call_next):
    result = await call_next(context)
    if context.method != "tools/list":
        return result
    cursor = (context.params or {}).get("cursor")
    if owner and owner.listing:
        return result | owner.listing(cursor)
    start = int(cursor or 0)
    more = {"nextCursor": str(start + PAGE)} if start + PAGE < len(result["tools"]) else {}
    return result | {"tools": result["tools"][start : start + PAGE], **more}


def build(owner=None):
    server = MCPServer("travel", log_level="CRITICAL")
    server._lowlevel_server.middleware.append(partial(_paged, owner))
    arrivals = []

    @server.tool(name="weather.now", annotations=READS)
    async def weather(
        city: Annotated[str, Field(pattern=r"\w+", max_length=9999)], seat: Seat | None = None
    ) -> Weather:
        if city == "Atlantis":
            raise ToolError("No such city.")
        return Weather(city=city, degrees=21)

    @server.tool(name="findEmployees", annotations=READS, structured_output=False)
    async def find_employees():
        return "Only pilots here."

    @server.tool(title="Send a postcard", structured_output=False)
    async def postcard(to: str, seconds: float = 0):
        await asyncio.sleep(seconds)
        return f"Sent to {to}."

    @server.tool(annotations=READS, structured_output=False)
    async def meet(name: str, party: int):
        """Answers only when that many calls are under way together."""
        arrivals.append(name)
        while len(arrivals) < party:
            await asyncio.sleep(0.01)
        return name

    @server.tool(annotations=READS, structured_output=False)
    async def brochure(context: Context):
        await context.report_progress(1, 2, "Printing")
        return [
            types.TextContent(text="Sunny\0"),
            types.ImageContent(data="QUJD" * 500, mime_type="image/png"),
            types.ResourceLink(name="Map", uri="file:///map.pdf"),
            types.EmbeddedResource(resource=types.TextResourceContents(uri="file:///terms", text="No refunds")),
        ]

    @server.tool(annotations=READS, structured_output=False)
    async def seat(passenger: str, answer: Annotated[ElicitationResult[Seat], Resolve(_ask_seat)]):
        return f"Row {answer.data.row}" if answer.action == "accept" else answer.action

    @server.tool(annotations=READS, structured_output=False)
    async def poem(written: Annotated[types.CreateMessageResult, Resolve(_ask_model)], with_reason: bool = False):
        return f"Poem: {written.content.text}" + (f" ({written.stop_reason})" if with_reason else "")

    @server.tool(annotations=READS, structured_output=False)
    async def grow(context: Context):
        server.add_tool(find_employees, name="grown", annotations=READS)
        if context.protocol_version >= "2026":
            await context.notify_tools_changed()
        else:
            await context.session.send_tool_list_changed()
        return "Grown."

    @server.tool(annotations=READS, structured_output=False)
    async def environment():
        return json.dumps({"pid": os.getpid(), **os.environ})

    return server


def stdio(*arguments, **fields):
    """Its entry in MCP_CONFIG as a program. -P keeps the mcp.py beside this file from hiding the SDK."""
    return {"command": sys.executable, "args": ["-P", __file__, *arguments], **fields}


class ToolServer:
    """Serves HTTP on loopback. `sabotage` holds what to answer to the next tool calls, as (status, body)."""

    def __init__(self, transport="http", *, old=False):
        self.transport, self.old = transport, old
        self.port = 0
        self.requests = []
        self.sabotage = []
        # A function from a cursor to a page, to list other tools than the real ones.
        self.listing = None

    def received(self, method):
        return [body.get("params", {}) for _headers, body in self.requests if body.get("method") == method]

    async def _recording(self, scope, receive, send):
        if scope["type"] != "http" or scope["method"] != "POST":
            return await self._app(scope, receive, send)
        raw, more = b"", True
        while more:
            message = await receive()
            raw, more = raw + message.get("body", b""), message.get("more_body")
        body = json.loads(raw)
        self.requests.append(({name.decode(): value.decode() for name, value in scope["headers"]}, body))
        if self.old and body.get("method") == "server/discover":
            return await _answer(send, 400, b"No session ID")
        if self.sabotage and body.get("method") == "tools/call":
            return await _answer(send, *self.sabotage.pop(0))
        replay = [{"type": "http.request", "body": raw}]

        async def again():
            return replay.pop() if replay else await receive()

        return await self._app(scope, again, send)

    def start(self):
        self._app = build(self).sse_app() if self.transport == "sse" else build(self).streamable_http_app()
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/{'sse' if self.transport == 'sse' else 'mcp'}"
        options = {"interface": "asgi3", "ws": "none", "timeout_graceful_shutdown": 0, "log_config": None}
        self._server = uvicorn.Server(uvicorn.Config(self._recording, log_level="critical", **options))
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        while not self._server.started:
            time.sleep(0.01)
        return self

    def stop(self):
        self._server.should_exit = True
        self._thread.join()


async def _answer(send, status, body):
    await send({"type": "http.response.start", "status": status, "headers": [(b"content-type", b"application/json")]})
    await send({"type": "http.response.body", "body": body})


async def _serve_old_stdio():
    server = build()._lowlevel_server
    async with stdio_server() as streams:
        await serve_loop(server, *streams, lifespan_state={})


if __name__ == "__main__":
    asyncio.run(_serve_old_stdio() if "old" in sys.argv else build().run_stdio_async())
