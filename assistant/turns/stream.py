"""A running turn's events: buffered in its own process, and published to the others through a list in Redis.

Redis is best effort. While it is away a follower sees no more text, and still gets the stored turn at its end.
"""

import asyncio
import logging
from contextlib import suppress
from functools import cache
from typing import Annotated, Any
from uuid import UUID

from django.conf import settings
from pydantic import Field, TypeAdapter

from assistant.agent.events import Done, Event


class EventBuffer:
    """Keeps every event, so that a follower can start from the first."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self._grown = asyncio.Event()

    def append(self, event: Event) -> None:
        self.events.append(event)
        self._grown.set()

    async def after(self, position: int) -> list[Event]:
        """Waits until there is at least one."""
        while len(self.events) <= position:
            self._grown.clear()
            await self._grown.wait()
        return self.events[position:]


logger = logging.getLogger(__name__)
PAUSE = 0.15
_KEPT_SECONDS = 900
_EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])


class _Unreachable(Exception):
    pass


@cache
def _redis(url: str) -> Any:
    # Redis is an extra.
    from redis.asyncio import BlockingConnectionPool, Redis

    pool = BlockingConnectionPool.from_url(url, max_connections=16, socket_connect_timeout=2, socket_timeout=2)
    return Redis(connection_pool=pool)


async def _send(*commands: tuple[Any, ...]) -> list[Any]:
    from redis import RedisError

    pipeline = _redis(settings.REDIS_URL).pipeline()
    for command in commands:
        pipeline.execute_command(*command)
    try:
        return list(await pipeline.execute())
    except RedisError as error:
        raise _Unreachable(error) from error


def redis_key(conversation_id: UUID, turn_id: int) -> str:
    return f"assistant:{conversation_id}:{turn_id}"


async def publish(key: str, buffer: EventBuffer) -> None:
    sent, warned = 0, False
    while True:
        # A quick turn is over before anything is sent.
        await asyncio.sleep(PAUSE)
        events = await buffer.after(sent)
        if isinstance(events[-1], Done):
            break
        try:
            fresh = [] if sent else [("DEL", key)]
            # RPUSHX adds nothing to a list that a restart has lost, and then all is sent again.
            push = ("RPUSHX" if sent else "RPUSH", key, *map(_EVENT.dump_json, events))
            *_, length, _expiry = await _send(*fresh, push, ("EXPIRE", key, _KEPT_SECONDS))
            sent = length if length == sent + len(events) else 0
        except _Unreachable as error:
            if not warned:
                logger.warning("Redis does not answer, so other processes cannot stream this turn: %s", error)
            sent, warned = 0, True
    if sent or warned:
        with suppress(_Unreachable):
            await _send(("DEL", key))


async def published_after(key: str, position: int) -> list[Event]:
    if not settings.REDIS_URL:
        return []
    try:
        [items] = await _send(("LRANGE", key, position, -1))
    except _Unreachable:
        return []
    return [_EVENT.validate_json(item) for item in items]
