"""Looks after this process's open streams: tells their clients of changes, and ends those whose token is dead.

It reads the database and waits for no signal, so it notices what any process or command did, with or without Redis.
"""

import asyncio
import logging
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import Context
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

from django import db

from mcp_endpoint.resources import SCHEDULE_TOOL
from mcp_endpoint.sessions.subscriber import Subscriber, VersionReader, schedule_version
from mcp_endpoint.switches import switched_off
from meetingrooms.availability.agenda import versions
from officeportal.accounts.credentials import Credential, recheck
from officeportal.core.threads import run_check

logger = logging.getLogger(__name__)

_POLL_SECONDS = 1
# Tokens and roles cost a few queries for each stream, so the streams take turns.
_CHECKED_IN_A_ROUND = 50


@dataclass(eq=False)
class OpenStream:
    credential: Credential
    close: Callable[[], object]
    # None on a stream that carries only the answer to its own request.
    subscriber: Subscriber | None
    switched_off: set[str] | None = field(default=None, init=False)

    def is_behind(self, off: set[str], rooms: dict[int, Hashable]) -> bool:
        return self.subscriber is not None and (off != self.switched_off or bool(self.subscriber.behind(rooms)))


# The one that was checked longest ago comes first.
_streams: dict[OpenStream, None] = {}
_watchers: set[asyncio.Task[None]] = set()


@contextmanager
def watching(
    credential: Credential, subscriber: Subscriber | None, close: Callable[[], object] | None = None
) -> Iterator[None]:
    """Unless `close` is given, the stream is ended by cancelling this task."""
    task = asyncio.current_task()
    assert task
    _streams[stream := OpenStream(credential, close or task.cancel, subscriber)] = None
    if all(each.done() for each in _watchers):
        _watchers.clear()
        _watchers.add(asyncio.create_task(_watch(), context=Context()))
    try:
        yield
    finally:
        del _streams[stream]


async def _watch() -> None:
    while _streams:
        await asyncio.sleep(_POLL_SECONDS)
        with _carrying_on():
            await _check_streams()


@contextmanager
def _carrying_on() -> Iterator[None]:
    """One fault must not end the watch for everyone. What was missed is told in a later round."""
    try:
        yield
    except db.Error as error:
        logger.debug("Streams are not checked while the database is away: %r", error)
    except Exception:
        logger.exception("An MCP stream could not be checked")


async def _check_streams() -> None:
    subscribers = [stream.subscriber for stream in _streams if stream.subscriber]
    wanted = {each.room_id for subscriber in subscribers for each in subscriber.subscriptions.values()}
    off = await run_check(switched_off)
    rooms: dict[int, Hashable] = {}
    if wanted and SCHEDULE_TOOL not in off:
        # A room that has been deleted has the version None.
        rooms = dict.fromkeys(wanted) | await run_check(versions, wanted)
    due = [*islice(_streams, _CHECKED_IN_A_ROUND), *(each for each in _streams if each.is_behind(off, rooms))]
    # Many clients watch the same day, which is read once for them all.
    read_version = cache(schedule_version)
    for stream in dict.fromkeys(due):
        if stream in _streams:
            _streams[stream] = _streams.pop(stream)
            with _carrying_on():
                await _check(stream, rooms, read_version)
                stream.switched_off = off


async def _check(stream: OpenStream, rooms: dict[int, Hashable], read_version: VersionReader) -> None:
    credential = await run_check(recheck, stream.credential)
    if credential is None:
        stream.close()
    elif stream.subscriber and stream in _streams:
        await stream.subscriber.tell_changes(credential, rooms, read_version)
