"""`/mcp` and `/sse`: checks who is calling and how much they send, then hands the message to the SDK."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

import pydantic_core
from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponseBase
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from mcp.server.streamable_http import MCP_SESSION_ID_HEADER
from mcp.shared.inbound import MCP_PROTOCOL_VERSION_HEADER
from mcp.types import PARSE_ERROR
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, LATEST_HANDSHAKE_VERSION

from mcp_endpoint.calls.context import CallOrigin, current_origin
from mcp_endpoint.server import notifying_server, server
from mcp_endpoint.sessions import sse, streamable
from mcp_endpoint.transport.refusal import Refusal, unavailable
from mcp_endpoint.transport.relay import method_of, relay
from officeportal.accounts import ratelimit
from officeportal.accounts.credentials import Credential, bearer_of, mcp_credential
from officeportal.accounts.oauth.addresses import base_url, is_own_origin, mcp_url
from officeportal.core.context import caller_address
from officeportal.core.outages import storage
from officeportal.core.threads import run_check

logger = logging.getLogger(__name__)

LARGEST_BODY = 1024 * 1024
DEEPEST_NESTING = 32
_ADMISSION_SECONDS = 20


Answer = Callable[[ASGIRequest, Credential], Awaitable[HttpResponseBase]]


def _guarded(answer: Answer, resource: str) -> Callable[[ASGIRequest], Coroutine[Any, Any, HttpResponseBase]]:
    """`resource` is the path that a client was given, for which it asks an OAuth token."""

    @csrf_exempt
    async def view(request: ASGIRequest) -> HttpResponseBase:
        with translation.override(translation.get_language_from_request(request)):
            try:
                _check_address(request)
                credential = await _admit(request, resource)
                address = credential.address if credential.kind == "assistant" else caller_address.get()
                current_origin.set(CallOrigin(credential, address, request.META.get("HTTP_USER_AGENT", "")))
                return await answer(request, credential)
            except Refusal as refusal:
                return refusal.response

    return view


async def _answer_mcp(request: ASGIRequest, credential: Credential) -> HttpResponseBase:
    # The assistant's requests run on another event loop than the sessions, and it needs none to be asked.
    if not settings.MCP_SESSIONS or credential.kind == "assistant":
        return await relay(server, request, *_read(request))
    if request.headers.get(MCP_PROTOCOL_VERSION_HEADER, LATEST_HANDSHAKE_VERSION) not in HANDSHAKE_PROTOCOL_VERSIONS:
        return await relay(notifying_server, request, *_read(request))
    if session_id := request.headers.get(MCP_SESSION_ID_HEADER):
        session = streamable.find_session(session_id, credential)
        return await session.answer(request, credential, _read(request)[0] if request.method == "POST" else b"")
    body, message = _read(request)
    if method_of(message) == "initialize":
        return await streamable.open_session(request, credential, body)
    return await relay(server, request, body, message)


async def _answer_sse(request: ASGIRequest, credential: Credential) -> HttpResponseBase:
    if request.method != "GET":
        raise Refusal(405, _("Open this address with GET, or send MCP messages to /mcp."), headers={"Allow": "GET"})
    return await sse.open_stream(request, credential)


async def _answer_sse_message(request: ASGIRequest, credential: Credential) -> HttpResponseBase:
    return await sse.take_message(request, credential, _read(request)[0])


endpoint = _guarded(_answer_mcp, "/mcp")
sse_stream = _guarded(_answer_sse, "/sse")
sse_message = _guarded(_answer_sse_message, "/sse")


def _check_address(request: HttpRequest) -> None:
    try:
        request.get_host()
    except DisallowedHost:
        raise Refusal(400, _("The portal does not answer to this host name. Check PUBLIC_URL.")) from None
    origin = request.META.get("HTTP_ORIGIN")
    if origin and not is_own_origin(origin):
        raise Refusal(403, _("Pages of another origin may not call this address."))


async def _admit(request: HttpRequest, resource: str) -> Credential:
    if not (secret := bearer_of(request)):
        raise _unauthorized(request, resource, _("Send a bearer token, or sign in with OAuth."))
    try:
        async with asyncio.timeout(_ADMISSION_SECONDS):
            credential, seconds = await run_check(_identify_and_count, secret, mcp_url(request))
    except (DatabaseError, TimeoutError) as error:
        raise unavailable(storage.report_full_disk(error) or storage.report_no_answer(error)) from error
    if credential is None:
        cause = _("The token is wrong, has expired or was revoked.")
        raise _unauthorized(request, resource, cause, 'error="invalid_token", ')
    if seconds:
        raise Refusal(429, ratelimit.too_many_requests(seconds), headers={"Retry-After": str(seconds)})
    return credential


def _identify_and_count(secret: str, resource: str) -> tuple[Credential | None, int]:
    credential = mcp_credential(secret, resource)
    # The chat message that the assistant is answering has been counted already.
    if credential is None or credential.kind == "assistant":
        return credential, 0
    return credential, ratelimit.seconds_to_wait(credential.user)


def _unauthorized(request: HttpRequest, resource: str, cause: str, error: str = "") -> Refusal:
    metadata = f"{base_url(request)}/.well-known/oauth-protected-resource{resource}"
    challenge = f'Bearer {error}resource_metadata="{metadata}", scope="read write"'
    return Refusal(401, cause, headers={"WWW-Authenticate": challenge})


def _read(request: HttpRequest) -> tuple[bytes, Any]:
    if request.method != "POST":
        raise Refusal(405, _("Send MCP messages with POST."), headers={"Allow": "POST"})
    body = request.read(LARGEST_BODY + 1)
    if len(body) > LARGEST_BODY:
        raise Refusal(413, _("The message is too large: the limit is 1 MiB."))
    try:
        message = pydantic_core.from_json(body, allow_inf_nan=False)
    except ValueError as error:
        raise Refusal(400, _("The message is not valid JSON: %(cause)s") % {"cause": error}, PARSE_ERROR) from None
    if _nests_deeper(message, DEEPEST_NESTING):
        raise Refusal(400, _("The message is nested more than %(levels)d deep.") % {"levels": DEEPEST_NESTING})
    return body, message


def _nests_deeper(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inside = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_nests_deeper(each, levels - 1) for each in inside)
