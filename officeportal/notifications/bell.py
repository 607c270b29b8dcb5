"""Keeps the unread count on open pages up to date.

One query reads the counts of all of a process's sockets, so the cost does not grow with the number of open tabs, and a
notification that another process stored arrives without Redis.
"""

import asyncio
from contextlib import suppress
from contextvars import Context
from typing import Any

from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django import db

from officeportal.core.asgi.handshake import SIGNED_OUT, Handshake
from officeportal.core.threads import run_read
from officeportal.notifications import inbox

_POLL_SECONDS = 2
# Each open socket, with its user's key.
_bells: dict["BellConsumer", int] = {}
_watchers: set[asyncio.Task[None]] = set()


class BellConsumer(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    channel_layer_alias = None
    _shown: int | None = None

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        self._handshake = Handshake(scope)
        try:
            await super().__call__(scope, receive, send)
        finally:
            _bells.pop(self, None)

    async def connect(self) -> None:
        if not self._handshake.is_from_portal():
            await self.close()
            return
        # Accepted first, since a browser is not told why a socket was refused.
        await self.accept()
        if user := await run_read(self._handshake.user):
            await self._send_count(await run_read(inbox.unread_count, user))
            _bells[self] = user.pk
            if not _watchers:
                _watchers.add(asyncio.create_task(_watch(), context=Context()))
        else:
            await self.close(SIGNED_OUT)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """The page has nothing to say."""

    async def show(self, unread: int) -> None:
        if unread == self._shown:
            return
        if await run_read(self._handshake.user):
            await self._send_count(unread)
        else:
            _bells.pop(self, None)
            await self.close(SIGNED_OUT)

    async def _send_count(self, unread: int) -> None:
        self._shown = unread
        await self.send_json({"unread": unread})


async def _watch() -> None:
    try:
        while _bells:
            bells = dict(_bells)
            with suppress(db.Error):
                counts = await run_read(inbox.unread_counts, set(bells.values()))
                for bell, user_id in bells.items():
                    # A socket may close at any moment, which must not end the watch for the others.
                    with suppress(Exception):
                        await bell.show(counts.get(user_id, 0))
            await asyncio.sleep(_POLL_SECONDS)
    finally:
        _watchers.clear()
