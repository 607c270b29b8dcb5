"""The connections that this process keeps open between turns.

Each person has their own to an HTTP server, so no list of tools or session is shared. A program is started once.
"""

import asyncio
import time
from collections.abc import Hashable

from assistant.caller import Caller
from assistant.mcp_client.config import Server
from assistant.mcp_client.session import Session

IDLE_SECONDS = 600
MOST_SESSIONS = 256
# The least recently used comes first.
_sessions: dict[Hashable, Session] = {}


def _key(server: Server, caller: Caller) -> Hashable:
    if server.acts_as_person:
        return id(server), caller
    person = None if server.transport == "stdio" else caller.user.pk
    return id(server), person, server.is_portal and (caller.language, caller.answers_forms)


def session_for(server: Server, caller: Caller) -> Session:
    _sweep()
    key = _key(server, caller)
    session = _sessions.pop(key, None)
    if session is None or not session.is_open:
        session = Session(server, caller)
    session.used_at = time.monotonic()
    _sessions[key] = session
    return session


def _sweep() -> None:
    personal = [key for key, session in _sessions.items() if session.server.transport != "stdio"]
    for position, key in enumerate(personal):
        if len(personal) - position < MOST_SESSIONS and _sessions[key].used_at + IDLE_SECONDS > time.monotonic():
            return
        _sessions.pop(key).retire()


async def close_all() -> None:
    closing = [session.close() for session in _sessions.values()]
    _sessions.clear()
    await asyncio.gather(*closing)
