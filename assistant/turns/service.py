"""Starts, follows and stops turns, from any event loop of any process. A refusal is a PortalError."""

import asyncio
from collections.abc import AsyncGenerator, Collection
from contextlib import aclosing, suppress
from functools import partial
from typing import Any
from uuid import UUID

from django import db
from django.contrib.auth.models import User

from assistant import conversations
from assistant.agent import elicitation
from assistant.agent.events import Done, Event, Started, TurnRecord
from assistant.agent.run import Run
from assistant.caller import Caller
from assistant.models import Turn
from assistant.turns import event_loop, runner, store, stream
from officeportal.core.threads import run_read, run_write

_POLL_SECONDS = 0.2


async def start(
    caller: Caller,
    message: str,
    conversation_id: UUID | str | None = None,
    *,
    auto_confirm: bool = False,
    shown: Collection[UUID] | None = None,
) -> Started:
    opening = partial(store.open_with_message, caller, message, conversation_id, shown)
    return await event_loop.call(runner.launch(caller.language, opening, auto_confirm=auto_confirm))


async def settle(caller: Caller, action_id: UUID | str, approve: bool) -> Started:
    opening = partial(store.open_with_decision, caller, action_id, approve)
    return await event_loop.call(runner.launch(caller.language, opening))


async def renew(caller: Caller, action_id: UUID | str) -> Started:
    return await event_loop.call(runner.launch(caller.language, partial(store.open_for_renewal, caller, action_id)))


async def retry(caller: Caller, conversation_id: UUID | str) -> Started:
    return await event_loop.call(runner.launch(caller.language, partial(store.open_for_retry, caller, conversation_id)))


def _request_stop(user: User, conversation_id: UUID | str) -> list[int]:
    running = conversations.get(user, conversation_id).turns.filter(status=Turn.Status.RUNNING)
    turn_ids = list(running.values_list("pk", flat=True))
    running.filter(pk__in=turn_ids).update(stop_requested=True)
    return turn_ids


async def stop(user: User, conversation_id: UUID | str) -> None:
    """A write that is under way is finished first, and its result is kept."""
    await event_loop.call(runner.check_signals(await run_write(_request_stop, user, conversation_id)))


async def answer_form(user: User, conversation_id: UUID | str, form_id: str, values: dict[str, Any] | None) -> None:
    """None declines it."""
    await event_loop.call(
        runner.check_signals([await run_write(elicitation.answer, user, conversation_id, form_id, values)])
    )


def _stored(user: User, turn_id: int) -> Turn:
    turn = Turn.objects.select_related("conversation", "action").filter(pk=turn_id, conversation__user=user).first()
    if turn is None:
        raise conversations.not_found()
    store.close_if_abandoned(turn)
    return turn


def _stored_record(user: User, turn_id: int) -> TurnRecord:
    return store.turn_record(_stored(user, turn_id))


async def _follow_here(run: Run) -> AsyncGenerator[Event, None]:
    position = 0
    while True:
        for event in await event_loop.call(run.buffer.after(position)):
            position += 1
            yield event
            if isinstance(event, Done):
                return


async def _follow_elsewhere(user: User, turn_id: int) -> AsyncGenerator[Event, None]:
    turn = await run_read(_stored, user, turn_id)
    yield store.started_event(turn)
    record, position = await run_read(store.turn_record, turn), 1
    while record.status == "running":
        for event in await event_loop.call(
            stream.published_after(stream.redis_key(turn.conversation_id, turn_id), position)
        ):
            position += 1
            yield event
        await asyncio.sleep(_POLL_SECONDS)
        with suppress(db.Error):
            record = await run_read(_stored_record, user, turn_id)
    yield Done(turn=record)


def follow(user: User, turn_id: int) -> AsyncGenerator[Event, None]:
    """Every event from the first. Of a turn that is over, just Started and Done."""
    run = runner.runs.get(turn_id)
    return _follow_here(run) if run and run.caller.user == user else _follow_elsewhere(user, turn_id)


async def outcome(user: User, turn_id: int) -> TurnRecord:
    async with aclosing(follow(user, turn_id)) as events:
        return await anext(event.turn async for event in events if isinstance(event, Done))
