"""Runs one HTTP exchange through the SDK's ASGI transport, and turns what that sends into a Django response."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from django.core.handlers.asgi import ASGIRequest
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Message

# The SDK refuses a missing or partial Accept, which real clients send.
_ACCEPT = (b"accept", b"application/json, text/event-stream")


async def relay(server: Server[Any], request: ASGIRequest, body: bytes, message: Any) -> HttpResponseBase:
    others = [header for header in request.scope["headers"] if header[0] != b"accept"]
    scope = {**request.scope, "headers": [*others, _ACCEPT]}
    streams = _may_be_notified(server, message) and request.accepts("text/event-stream")
    sent: asyncio.Queue[Message | None] = asyncio.Queue()
    exchange = _exchange(server, scope, body, sent, streams=streams)
    if streams:
        chunks = _chunks(sent, asyncio.create_task(exchange))
    else:
        await exchange
        chunks = _chunks(sent)
    start = await sent.get()
    assert start is not None
    headers = {name.decode(): value.decode() for name, value in start["headers"] if name != b"connection"}
    if headers.get("content-type", "").startswith("text/event-stream"):
        return StreamingHttpResponse(chunks, status=start["status"], headers=headers | {"x-accel-buffering": "no"})
    return HttpResponse(b"".join([chunk async for chunk in chunks]), status=start["status"], headers=headers)


def _may_be_notified(server: Server[Any], message: Any) -> bool:
    """Whether anything but the result can be sent. If not, plain JSON is cheaper and more clients read it."""
    match message:
        case {"params": {"_meta": {"progressToken": _}}}:
            return True
    return server.get_request_handler("logging/setLevel") is not None


async def _exchange(
    server: Server[Any], scope: dict[str, Any], body: bytes, sent: asyncio.Queue[Message | None], *, streams: bool
) -> None:
    received: asyncio.Queue[Message] = asyncio.Queue()
    received.put_nowait({"type": "http.request", "body": body})
    # Daphne has no lifespan in which to keep a manager running, and a stateless one is cheap to make.
    manager = StreamableHTTPSessionManager(server, stateless=True, json_response=not streams)
    try:
        async with manager.run():
            await manager.handle_request(scope, received.get, sent.put)
    finally:
        sent.put_nowait(None)


async def _chunks(sent: asyncio.Queue[Message | None], task: asyncio.Task[None] | None = None) -> AsyncIterator[bytes]:
    try:
        while message := await sent.get():
            yield message.get("body", b"")
    finally:
        if task:
            task.cancel()
