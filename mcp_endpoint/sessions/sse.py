"""The older HTTP+SSE transport. The stream from `/sse` is the session, and carries the answers to `/mcp/message`."""

import re
from contextlib import suppress

from anyio import BrokenResourceError, ClosedResourceError
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpResponseBase
from django.utils.translation import gettext as _
from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from mcp.server.sse import SseServerTransport
from starlette.types import Receive, Scope, Send

from mcp_endpoint.sessions import caps, watch
from mcp_endpoint.sessions.connection import ClientConnection
from mcp_endpoint.transport.refusal import Refusal, no_such_session
from mcp_endpoint.transport.relay import run_exchange
from officeportal.accounts.credentials import Credential

MESSAGE_PATH = "/mcp/message"
_transport = SseServerTransport(MESSAGE_PATH)


def _as_user(scope: Scope, credential: Credential) -> Scope:
    """The SDK then keeps the session to whoever opened it."""
    owner = AccessToken(token="", client_id=str(credential.user.pk), scopes=[])
    return {**scope, "user": AuthenticatedUser(owner)}


async def open_stream(request: ASGIRequest, credential: Credential) -> HttpResponseBase:
    await (client := ClientConnection()).start(credential)

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        with caps.slot_for_stream(credential.user), watch.watching(credential, client.subscriber):
            async with _transport.connect_sse(_as_user(scope, credential), receive, send) as (incoming, outgoing):
                await client.serve(incoming, outgoing)

    return await run_exchange(serve, request, b"", streams=True, ends_with_client=True)


async def take_message(request: ASGIRequest, credential: Credential, body: bytes) -> HttpResponseBase:
    async def take(scope: Scope, receive: Receive, send: Send) -> None:
        # The stream may close just after the message was accepted.
        with suppress(BrokenResourceError, ClosedResourceError):
            await _transport.handle_post_message(_as_user(scope, credential), receive, send)

    if not re.fullmatch("[0-9a-f]{32}", request.GET.get("session_id", "")):
        raise no_such_session()
    response = await run_exchange(take, request, body, streams=False)
    if response.status_code == 404:
        raise no_such_session()
    if response.status_code == 400:
        raise Refusal(400, _("Send one JSON-RPC message, with the content type application/json."))
    return response
