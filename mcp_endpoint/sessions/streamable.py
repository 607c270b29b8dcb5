"""Sessions on `/mcp`, each on a Streamable HTTP transport of the SDK's.

The SDK's own manager is not used: it needs a lifespan, which daphne lacks, and has no cap for each user.
"""

import asyncio
import logging
import secrets
from contextvars import Context

from django.conf import settings
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpResponseBase
from mcp.server.streamable_http import MCP_SESSION_ID_HEADER, StreamableHTTPServerTransport
from starlette.types import Receive, Scope, Send

from mcp_endpoint.sessions import caps, watch
from mcp_endpoint.sessions.connection import ClientConnection
from mcp_endpoint.transport.refusal import no_such_session
from mcp_endpoint.transport.relay import run_exchange
from officeportal.accounts.credentials import Credential

logger = logging.getLogger(__name__)

_sessions: dict[str, "StreamableSession"] = {}


class StreamableSession:
    def __init__(self, credential: Credential, client: ClientConnection) -> None:
        self._id, self._client = secrets.token_hex(16), client
        self._slot = caps.take_slot(credential.user, self.end)
        self._transport = StreamableHTTPServerTransport(
            self._id, is_json_response_enabled=True, idle_timeout=settings.MCP_SESSION_IDLE_SECONDS
        )
        self._connected = asyncio.Event()
        # Each message is handled in the context of the request that brought it, with that request's token.
        self._task = asyncio.create_task(self._serve(), context=Context())
        _sessions[self._id] = self

    async def _serve(self) -> None:
        try:
            async with self._transport.connect() as (incoming, outgoing):
                self._connected.set()
                assert self._transport.idle_scope
                with self._transport.idle_scope:
                    await self._client.serve(incoming, outgoing)
        except Exception:
            logger.exception("An MCP session failed")
        finally:
            self._forget()
            await self._transport.terminate()

    def _forget(self) -> None:
        _sessions.pop(self._id, None)
        self._slot.release()

    def end(self) -> None:
        self._forget()
        self._task.cancel()

    def belongs_to(self, credential: Credential) -> bool:
        return credential.user.pk == self._slot.user_id

    async def initialize(self, request: ASGIRequest, body: bytes) -> HttpResponseBase:
        """Answered in plain JSON, as it is without a session."""
        try:
            await self._connected.wait()
            response = await run_exchange(self._transport.handle_request, request, body, streams=False)
        except BaseException:
            self.end()
            raise
        self._slot.finish_request()
        # A question to the client travels in the stream that answers its call, so it must have asked for streams.
        self._transport.is_json_response_enabled = "text/event-stream" not in request.headers.get("Accept", "")
        if not self._client.is_initialized:
            self.end()
            del response[MCP_SESSION_ID_HEADER]
        return response

    async def answer(self, request: ASGIRequest, credential: Credential, body: bytes) -> HttpResponseBase:
        # What changes while no stream is open is told when one is.
        subscriber = self._client.subscriber if request.method == "GET" else None

        async def handle(scope: Scope, receive: Receive, send: Send) -> None:
            self._slot.begin_request()
            try:
                with watch.watching(credential, subscriber):
                    await self._transport.handle_request(scope, receive, send)
            finally:
                self._slot.finish_request()
                if self._transport.is_terminated:
                    self._forget()

        return await run_exchange(handle, request, body, streams=True, ends_with_client=True)


async def open_session(request: ASGIRequest, credential: Credential, body: bytes) -> HttpResponseBase:
    await (client := ClientConnection()).start(credential)
    return await StreamableSession(credential, client).initialize(request, body)


def find_session(session_id: str, credential: Credential) -> StreamableSession:
    """Someone else's is as unknown as one that never was."""
    session = _sessions.get(session_id)
    if session is None or not session.belongs_to(credential):
        raise no_such_session()
    return session
