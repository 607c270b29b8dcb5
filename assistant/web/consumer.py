"""The chat page's socket. It only starts and follows turns, so losing it never harms one."""

import asyncio
import json
import logging
import time
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from typing import Any

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.contrib.auth.models import User
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from assistant.agent.events import Started
from assistant.caller import Caller
from assistant.turns import store
from assistant.turns.service import answer_form, follow, renew, retry, settle, start, stop
from assistant.web import drawing, frames
from assistant.web.batches import in_batches
from officeportal.accounts import ratelimit
from officeportal.core.asgi.handshake import SIGNED_OUT, Handshake
from officeportal.core.errors import PortalError
from officeportal.core.outages import storage
from officeportal.core.text import storable

logger = logging.getLogger(__name__)

# Seconds for which an answer goes on streaming without another look at the session.
_RECHECK_INTERVAL = 1


def _count_request(user: User) -> None:
    if seconds := ratelimit.seconds_to_wait(user):
        raise PortalError(ratelimit.too_many_requests(seconds))


class ChatConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    channel_layer_alias = None
    _following: asyncio.Task[None] | None = None

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        self._handshake = Handshake(scope)
        # Without a context of its own, every socket would queue for one database thread.
        async with ThreadSensitiveContext():
            with translation.override(self._handshake.language):
                try:
                    await super().__call__(scope, receive, send)
                finally:
                    await self._stop_following()

    async def connect(self) -> None:
        if self._handshake.is_from_portal() and await self._caller():
            await self.accept()
        else:
            await self.close()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        async with self._reporting_errors():
            if caller := await self._caller():
                await self._act(caller, frames.parse(text_data or bytes_data or ""))
            else:
                await self.close(SIGNED_OUT)

    async def _caller(self) -> Caller | None:
        self._checked_at = time.monotonic()
        now, handshake = timezone.now(), self._handshake
        user = await database_sync_to_async(handshake.user)()
        if user is None:
            return None
        return Caller(user, handshake.language, handshake.address, answers_forms=True, shows_cards=True, arrived_at=now)

    async def _act(self, caller: Caller, frame: frames.Frame) -> None:
        user = caller.user
        if isinstance(frame, frames.TurnFrame):
            await sync_to_async(_count_request)(user)
        match frame:
            case frames.Say():
                started = await start(caller, frame.message, frame.conversation_id, shown=frame.action_ids)
                await self._show(user, frame, started)
            case frames.Settle():
                await self._show(user, frame, await settle(caller, frame.action_id, frame.approve))
            case frames.Renew():
                await self._show(user, frame, await renew(caller, frame.action_id))
            case frames.Retry():
                await self._show(user, frame, await retry(caller, frame.conversation_id))
            case frames.Stop():
                await stop(user, frame.conversation_id)
            case frames.FormAnswer():
                await answer_form(user, frame.conversation_id, frame.form_id, frame.values)
            case frames.Resume():
                await self._resume(user, frame)
            case frames.Ping():
                await self._send({"type": "pong"})

    async def _show(self, user: User, frame: frames.TurnFrame, started: Started) -> None:
        """The new turn, after any that the page has missed."""
        if frame.turn_id:
            between = database_sync_to_async(store.turns_between)
            turns = await between(user, started.conversation_id, frame.turn_id, started.turn_id)
            if len(turns) > 1:
                for turn in turns:
                    await self._send(await database_sync_to_async(drawing.finished)(turn))
        await self._follow(user, started.turn_id)

    async def _resume(self, user: User, frame: frames.Resume) -> None:
        await self._stop_following()
        for turn in await database_sync_to_async(store.transcript)(user, frame.conversation_id):
            if turn.status == "running":
                return await self._follow(user, turn.id)
            if turn.id >= frame.turn_id:
                await self._send(await database_sync_to_async(drawing.finished)(turn))
        return await self._send({"type": "idle"})

    async def _follow(self, user: User, turn_id: int) -> None:
        await self._stop_following()
        # As a task, so that the socket still hears "stop".
        self._following = asyncio.create_task(self._relay(user, turn_id))

    async def _stop_following(self) -> None:
        if self._following:
            self._following.cancel()
            await asyncio.wait([self._following])

    async def _relay(self, user: User, turn_id: int) -> None:
        turn = drawing.LiveTurn()
        async with self._reporting_errors(), aclosing(in_batches(follow(user, turn_id))) as batches:
            async for batch in batches:
                if time.monotonic() - self._checked_at > _RECHECK_INTERVAL and not await self._caller():
                    await self.close(SIGNED_OUT)
                    return
                for change in await database_sync_to_async(turn.changes)(batch):
                    await self._send(change)

    @asynccontextmanager
    async def _reporting_errors(self) -> AsyncIterator[None]:
        try:
            yield
        except PortalError as error:
            await self._send({"type": "error", "kind": error.kind, "message": error.message, **error.details})
        except Exception as error:
            if not (message := storage.report_outage(error)):
                logger.exception("The chat socket failed")
                message = _("Something went wrong on the server. Reload the page to see how far it got.")
            await self._send({"type": "error", "kind": "failed", "message": message})

    async def _send(self, change: drawing.Change) -> None:
        await self.send(storable(json.dumps(change, ensure_ascii=False)))
