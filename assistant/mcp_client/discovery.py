"""Asks each server for its tools. One that is down or slow costs only its own."""

import asyncio
import logging
from contextvars import copy_context
from typing import Any

from assistant.backends.base import ToolSpec
from assistant.caller import Caller
from assistant.mcp_client import pool
from assistant.mcp_client.config import Server
from assistant.mcp_client.faults import Fault
from assistant.turns import event_loop

logger = logging.getLogger(__name__)
PATIENCE = 15
# For a server that kept the last turn waiting in vain.
SHORT_PATIENCE = 0.5
_slow: set[int] = set()


async def list_tools(server: Server, caller: Caller, meta: Any) -> list[ToolSpec] | Fault:
    for is_last_try in (False, True):
        session = pool.session_for(server, caller)
        try:
            tools = await session.list_tools(meta)
        except Exception as error:
            fault = Fault(error, session)
            if is_last_try or fault.timed_out:
                break
        else:
            _slow.discard(id(server))
            return tools
    logger.warning("The MCP server %s is unavailable: %s", server.name, fault)
    return fault


async def discover(server: Server, caller: Caller, meta: Any) -> list[ToolSpec] | Fault:
    session = pool.session_for(server, caller)
    if (cached := session.cached_tools) is not None:
        return cached
    # The listing goes on when the turn stops waiting, so that the next one finds it.
    listing = event_loop.spawn(list_tools(server, caller, meta), copy_context())
    patience = None if server.is_portal else SHORT_PATIENCE if id(server) in _slow else PATIENCE
    await asyncio.wait([listing], timeout=patience)
    found = listing.result() if listing.done() else Fault(TimeoutError(), session)
    if isinstance(found, Fault) and found.timed_out:
        _slow.add(id(server))
    return found
