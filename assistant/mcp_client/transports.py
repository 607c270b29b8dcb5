"""How each kind of server is reached."""

import ssl
from collections.abc import AsyncIterator, Callable, Generator
from contextlib import asynccontextmanager
from functools import cache
from typing import Any, Self

import httpx2
from mcp import StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from assistant.caller import Caller
from assistant.mcp_client.config import Server
from assistant.mcp_client.inprocess import InProcessTransport
from officeportal.accounts.credentials import sign_credential
from officeportal.core.addresses import absolute_url

LARGEST_MESSAGE = 16 * 1024 * 1024


class Authorization(httpx2.Auth):
    """Signs the portal's requests as the person. Notes each HTTP status too, which the SDK's errors leave out."""

    def __init__(self, server: Server, caller: Caller) -> None:
        self._caller = caller if server.acts_as_person else None
        self.last_status = 200

    def auth_flow(self, request: httpx2.Request) -> Generator[httpx2.Request, httpx2.Response, None]:
        if caller := self._caller:
            credential = sign_credential(caller.user, read_only=caller.read_only, address=caller.address)
            request.headers["Authorization"] = f"Bearer {credential}"
            request.headers["Accept-Language"] = caller.language
        response = yield request
        if request.method == "POST":
            self.last_status = response.status_code


@cache
def _tls() -> ssl.SSLContext:
    """Loading certificates takes longer than a whole turn."""
    return httpx2.create_ssl_context()


def _http_client(server: Server, auth: Authorization) -> httpx2.AsyncClient:
    if server.transport == "in-process":
        return httpx2.AsyncClient(transport=InProcessTransport(), auth=auth, trust_env=False)
    # Each request has its own deadline, and a stream of notifications may be quiet for long.
    timeout = httpx2.Timeout(server.timeout, read=None)
    return httpx2.AsyncClient(headers=server.headers, auth=auth, timeout=timeout, verify=_tls())


class _Watched:
    """A stream that says when it has ended, which the SDK's client keeps to itself until a request fails."""

    def __init__(self, stream: Any, on_end: Callable[[], None]) -> None:
        self._stream = stream
        self._on_end = on_end

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def __aiter__(self) -> Any:
        return aiter(self._stream)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._on_end()
        await self._stream.aclose()


@asynccontextmanager
async def streams(server: Server, auth: Authorization, on_end: Callable[[], None]) -> AsyncIterator[Any]:
    async with _streams(server, auth) as (incoming, outgoing):
        yield _Watched(incoming, on_end), outgoing


@asynccontextmanager
async def _streams(server: Server, auth: Authorization) -> AsyncIterator[Any]:
    if server.transport == "stdio":
        # The program gets `env` and a few basics such as PATH, and none of the portal's secrets.
        program = StdioServerParameters(command=server.command, args=server.args, env=server.env, cwd=server.cwd)
        async with stdio_client(program) as pair:
            yield pair
    elif server.transport == "sse":
        async with sse_client(
            server.url,
            httpx_client_factory=lambda *args, **kwargs: _http_client(server, auth),
            max_sse_event_size=LARGEST_MESSAGE,
        ) as pair:
            yield pair
    else:
        async with (
            _http_client(server, auth) as http,
            streamable_http_client(
                server.url or absolute_url("/mcp"),
                http_client=http,
                max_sse_event_size=LARGEST_MESSAGE,
                keep_open_on_network_error=True,
            ) as pair,
        ):
            yield pair
