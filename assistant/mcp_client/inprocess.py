"""Reaches this portal's own `/mcp` view with no socket."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

import httpx2
from django.conf import settings
from django.utils.module_loading import import_string

from assistant.turns import event_loop

AsgiMessage = dict[str, Any]


class _Exchange(httpx2.AsyncByteStream):
    def __init__(self, body: bytes) -> None:
        self._incoming: asyncio.Queue[AsgiMessage] = asyncio.Queue()
        self._incoming.put_nowait({"type": "http.request", "body": body})
        self.outgoing: asyncio.Queue[AsgiMessage | None] = asyncio.Queue()

    async def serve(self, scope: AsgiMessage) -> None:
        try:
            await import_string(settings.ASGI_APPLICATION)(scope, self._incoming.get, self.outgoing.put)
        finally:
            self.outgoing.put_nowait(None)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while message := await self.outgoing.get():
            yield message.get("body", b"")


class InProcessTransport(httpx2.AsyncBaseTransport):
    """Unlike `httpx2.ASGITransport` it streams, so progress arrives, and the view never sees its client give up."""

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        exchange = _Exchange(await request.aread())
        scope = {
            "type": "http",
            "asgi": {"version": "3.0"},
            "http_version": "1.1",
            "method": request.method,
            "scheme": request.url.scheme,
            "path": request.url.path,
            "query_string": request.url.query,
            "headers": [(name.lower(), value) for name, value in request.headers.raw],
        }
        event_loop.spawn(exchange.serve(scope))
        if (start := await exchange.outgoing.get()) is None:
            raise httpx2.RemoteProtocolError("The view sent no response.")
        return httpx2.Response(start["status"], headers=start["headers"], stream=exchange)
