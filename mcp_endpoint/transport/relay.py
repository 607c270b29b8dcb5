"""Runs one HTTP exchange through the SDK's ASGI transport, and turns what that sends into a Django response."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from django.core.handlers.asgi import ASGIRequest
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.translation import gettext as _
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mcp_endpoint.transport.refusal import unavailable
from officeportal.core.asgi.bare_handler import OpenEndedResponse

# The SDK refuses a missing or partial Accept, which real clients send.
_ACCEPT = (b"accept", b"application/json, text/event-stream")
# No event is kept for replay, and the SDK would answer such a request with nothing at all.
_DROPPED_HEADERS = (b"accept", b"last-event-id")

Sent = asyncio.Queue[Message | None]


async def relay(server: Server[Any], request: ASGIRequest, body: bytes, message: Any) -> HttpResponseBase:
    """Answers a message that belongs to no session."""
    listens = method_of(message) == "subscriptions/listen" and bool(server.get_request_handler("subscriptions/listen"))
    streams = listens or (_may_be_notified(server, message) and request.accepts("text/event-stream"))

    async def handle(scope: Scope, receive: Receive, send: Send) -> None:
        # Daphne has no lifespan in which to keep a manager running, and a stateless one is cheap to make.
        manager = StreamableHTTPSessionManager(server, stateless=True, json_response=not streams)
        async with manager.run():
            await manager.handle_request(scope, receive, send)

    return await run_exchange(handle, request, body, streams=streams, ends_with_client=listens)


def method_of(message: Any) -> object:
    return message.get("method") if isinstance(message, dict) else None


def _may_be_notified(server: Server[Any], message: Any) -> bool:
    """Whether anything but the result can be sent. If not, plain JSON is cheaper and more clients read it."""
    match message:
        case {"params": {"_meta": {"progressToken": _}}}:
            return True
    return server.get_request_handler("logging/setLevel") is not None


async def run_exchange(
    transport: ASGIApp, request: ASGIRequest, body: bytes, *, streams: bool, ends_with_client: bool = False
) -> HttpResponseBase:
    """With `streams` the transport may answer with events, and so runs in a task of its own."""
    others = [header for header in request.scope["headers"] if header[0] not in _DROPPED_HEADERS]
    sent: Sent = asyncio.Queue()
    exchange = _exchange(transport, {**request.scope, "headers": [*others, _ACCEPT]}, body, sent)
    if not streams:
        await exchange
    task = asyncio.create_task(exchange) if streams else None
    start = await (_start_from(task, sent) if task else sent.get())
    assert start is not None
    headers = {name.decode(): value.decode() for name, value in start["headers"] if name != b"connection"}
    chunks = _chunks(sent, task)
    if not headers.get("content-type", "").startswith("text/event-stream"):
        return HttpResponse(b"".join([chunk async for chunk in chunks]), status=start["status"], headers=headers)
    headers["x-accel-buffering"] = "no"
    if task and ends_with_client:
        return OpenEndedResponse(chunks, task.cancel, status=start["status"], headers=headers)
    return StreamingHttpResponse(chunks, status=start["status"], headers=headers)


async def _exchange(transport: ASGIApp, scope: Scope, body: bytes, sent: Sent) -> None:
    received: asyncio.Queue[Message] = asyncio.Queue()
    received.put_nowait({"type": "http.request", "body": body})
    try:
        await transport(scope, received.get, sent.put)
    finally:
        sent.put_nowait(None)


async def _start_from(task: asyncio.Task[None], sent: Sent) -> Message:
    """The status and headers, or whatever the task raised in their place."""
    try:
        start = await sent.get()
    except asyncio.CancelledError:
        task.cancel()
        raise
    if start is None:
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()
        raise unavailable(_("The request was cut off. Try again."))
    return start


async def _chunks(sent: Sent, task: asyncio.Task[None] | None) -> AsyncIterator[bytes]:
    try:
        # Daphne holds the headers back until the first chunk, and a stream may be quiet for long.
        yield b""
        while message := await sent.get():
            yield message.get("body", b"")
    finally:
        if task:
            task.cancel()
