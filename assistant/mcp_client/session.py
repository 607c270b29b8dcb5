"""One open connection to a server, and the tools that it lists."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from typing import Any, TypeVar

from mcp import Client, MCPError, types
from mcp.client.session import ClientRequestContext, IncomingMessage
from mcp.shared.exceptions import ConnectionClosedError
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from assistant.backends.base import ToolSpec
from assistant.caller import Caller
from assistant.mcp_client.active_call import ActiveCall
from assistant.mcp_client.config import Server
from assistant.mcp_client.previews import ToolMeta
from assistant.mcp_client.schemas import plain_schema
from assistant.mcp_client.transports import Authorization, streams
from assistant.turns import event_loop
from officeportal.core.text import one_line, storable

Value = TypeVar("Value")
logger = logging.getLogger(__name__)
LISTING_SECONDS = 60
MOST_PAGES = 100
_IDENTITY = types.Implementation(name="officeportal-assistant", version="1")
_current_call: ContextVar[ActiveCall | None] = ContextVar("active_call", default=None)


@dataclass(frozen=True)
class ListedTool(ToolSpec):
    meta: ToolMeta = field(default_factory=ToolMeta)


@dataclass(frozen=True)
class Listing:
    tools: list[ToolSpec]
    expires: float


def _spec(tool: types.Tool) -> ToolSpec:
    hints = tool.annotations or types.ToolAnnotations()
    return ListedTool(
        name=storable(tool.name),
        title=one_line(tool.title or hints.title or tool.name),
        description=storable(tool.description or ""),
        input_schema=plain_schema(tool.input_schema),
        read_only=bool(hints.read_only_hint),
        meta=ToolMeta.read(tool.meta),
    )


async def _pages(client: Client, meta: Any) -> list[types.ListToolsResult]:
    """An empty cursor is a cursor. A server that means "the end" by it refuses it, or starts again."""
    found = [await client.list_tools(meta=meta)]
    while (cursor := found[-1].next_cursor) is not None and len(found) < MOST_PAGES:
        try:
            page = await client.list_tools(cursor=cursor, meta=meta)
        except MCPError as error:
            if cursor or isinstance(error, ConnectionClosedError):
                raise
            break
        if any((page.next_cursor, page.tools) == (earlier.next_cursor, earlier.tools) for earlier in found):
            break
        found.append(page)
    return found


class Session:
    """The SDK's client must be entered and left in one task, so a task holds it while turns use it."""

    def __init__(self, server: Server, caller: Caller) -> None:
        self.server = server
        self.auth = Authorization(server, caller)
        # The portal asks about a booking conflict only if it may, and else names the alternatives in its refusal.
        self._takes_forms = caller.answers_forms or not server.is_portal
        self.is_open = True
        self.used_at = time.monotonic()
        self._requests = 0
        self._active_calls: list[ActiveCall] = []
        self._listing: Listing | None = None
        self._changes = 0
        self._closing = asyncio.Event()
        self._client: asyncio.Future[Client | Exception] = asyncio.get_running_loop().create_future()
        # The handshake belongs to the trace of the turn that needs it.
        self._holder = event_loop.spawn(self._hold(), copy_context())

    async def _hold(self) -> None:
        client = Client(
            streams(self.server, self.auth, on_end=self.retire),
            client_info=_IDENTITY,
            cache=None,
            validate_tool_results=False,
            message_handler=self._on_message,
            elicitation_callback=self._on_elicit if self._takes_forms else None,
            elicitation_capabilities=types.ElicitationCapability(form=types.FormElicitationCapability()),
            sampling_callback=self._on_sample if self.server.sampling else None,
            # SSE is older than the probe for a newer protocol.
            mode="legacy" if self.server.transport == "sse" else "auto",
        )
        try:
            async with asyncio.timeout(self.server.timeout) as handshake, client:
                logger.debug("%s: handshake done, protocol %s", self.server.name, client.protocol_version)
                watcher = event_loop.spawn(self._watch(client, subscribed := asyncio.Event()))
                try:
                    await subscribed.wait()
                    handshake.reschedule(None)
                    self._client.set_result(client)
                    await self._closing.wait()
                finally:
                    watcher.cancel()
        except Exception as error:
            logger.debug("%s: the connection ended: %r", self.server.name, error)
            if not self._client.done():
                self._client.set_result(error)
        finally:
            self.is_open = False

    async def _watch(self, client: Client, subscribed: asyncio.Event) -> None:
        """Since 2026-07-28, a server tells of changes only on a stream that the client opens."""
        tools = client.server_capabilities.tools
        # Without the stream, the list still expires.
        with suppress(Exception):
            if client.protocol_version in MODERN_PROTOCOL_VERSIONS and tools and tools.list_changed:
                async with asyncio.timeout(2) as acknowledgement, client.listen(tools_list_changed=True) as changes:
                    acknowledgement.reschedule(None)
                    subscribed.set()
                    try:
                        async for _change in changes:
                            self._forget_tools()
                    finally:
                        self.retire()
        subscribed.set()

    def _forget_tools(self) -> None:
        self._listing = None
        self._changes += 1

    async def _on_message(self, message: IncomingMessage) -> None:
        if isinstance(message, types.ToolListChangedNotification):
            self._forget_tools()

    def _asking_call(self) -> ActiveCall | None:
        """An older stdio server does not say which call a request is for. It must never reach the wrong person."""
        if (active_call := _current_call.get()) in self._active_calls:
            return active_call
        return (
            self._active_calls[-1] if len({id(active_call.host) for active_call in self._active_calls}) == 1 else None
        )

    async def _on_elicit(self, context: ClientRequestContext, params: types.ElicitRequestParams) -> types.ElicitResult:
        active_call = self._asking_call()
        if active_call and isinstance(params, types.ElicitRequestFormParams):
            return await active_call.elicit(params)
        return types.ElicitResult(action="decline")

    async def _on_sample(
        self, context: ClientRequestContext, params: types.CreateMessageRequestParams
    ) -> types.CreateMessageResult | types.ErrorData:
        if active_call := self._asking_call():
            return await active_call.sample(params)
        return types.ErrorData(code=types.INVALID_REQUEST, message="Sampling is offered only during one person's call.")

    def retire(self) -> None:
        """It takes no new work, and closes when its requests are over."""
        self.is_open = False
        if not self._requests:
            self._closing.set()

    async def close(self) -> None:
        self._closing.set()
        if not self._client.done():
            self._holder.cancel()
        await asyncio.wait([self._holder])

    async def connected(self) -> Client:
        client = await asyncio.shield(self._client)
        if isinstance(client, Exception):
            raise client
        return client

    async def _request(self, send: Callable[[Client], Awaitable[Value]]) -> Value:
        self._requests += 1
        try:
            return await send(await self.connected())
        except MCPError as error:
            if isinstance(error, ConnectionClosedError) or self.auth.last_status >= 400:
                self.is_open = False
            raise
        finally:
            self._requests -= 1
            if not self.is_open:
                self.retire()

    @property
    def cached_tools(self) -> list[ToolSpec] | None:
        return self._listing.tools if self._listing and self._listing.expires > time.monotonic() else None

    async def list_tools(self, meta: Any) -> list[ToolSpec]:
        changes = self._changes
        async with asyncio.timeout(self.server.timeout):
            found = await self._request(lambda client: _pages(client, meta))
        by_name = {tool.name: tool for page in found for tool in page.tools}
        tools = [_spec(tool) for name, tool in by_name.items() if self.server.offers(name)]
        logger.debug("%s: tools/list gave %d tools in %d pages", self.server.name, len(by_name), len(found))
        if changes == self._changes:
            seconds = min((found[0].ttl_ms or 0) / 1000 or LISTING_SECONDS, LISTING_SECONDS)
            self._listing = Listing(tools, time.monotonic() + seconds)
        return tools

    async def call_tool(
        self, active_call: ActiveCall, name: str, arguments: dict[str, Any], meta: Any
    ) -> types.CallToolResult:
        logger.debug("%s: tools/call %s", self.server.name, name)
        self._active_calls.append(active_call)
        outer = _current_call.set(active_call)
        try:
            async with active_call.timed():
                return await self._request(
                    lambda client: client.call_tool(name, arguments, progress_callback=active_call.progress, meta=meta)
                )
        finally:
            _current_call.reset(outer)
            self._active_calls.remove(active_call)
