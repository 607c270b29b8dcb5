"""Runs this process's chat turns as background tasks, all on one event loop."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context

from django import db
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from assistant import telemetry
from assistant.agent.events import Done, Started
from assistant.agent.loop import Loop
from assistant.agent.run import Run, Stopped
from assistant.backends import selection
from assistant.backends.base import ModelError
from assistant.turns import event_loop, lease, store, stream
from assistant.turns.store import Ending, Opening
from officeportal.core.outages import storage
from officeportal.core.threads import run_write

logger = logging.getLogger(__name__)
# A follower who comes just after a quick turn has ended still gets each of its events.
_LINGER_SECONDS = 5
_CLOSING_ATTEMPTS = 5
runs: dict[int, Run] = {}
_renewers: set[asyncio.Task[None]] = set()


async def launch(language: str, open_turn: Callable[[], Opening], *, auto_confirm: bool = False) -> Started:
    translation.activate(language)
    started: asyncio.Future[Started] = asyncio.get_running_loop().create_future()
    event_loop.spawn(_run_to_completion(open_turn, started, auto_confirm), copy_context())
    return await asyncio.shield(started)


async def _run_to_completion(
    open_turn: Callable[[], Opening], started: asyncio.Future[Started], auto_confirm: bool
) -> None:
    with telemetry.measured("turn", selection.configured_model().name) as measurement:
        try:
            opening = await run_write(open_turn)
        except Exception as error:
            measurement.outcome = "refused"
            started.set_exception(error)
            return
        turn, run = opening.turn, Run(opening)
        translation.activate(turn.language)
        _register(run)
        with lease.holding(turn):
            run.emit(event := store.started_event(turn, opening.settled, opening.renewed))
            started.set_result(event)
            await _close(run, await _ending(run, Loop(run, opening, auto_confirm=auto_confirm)))
        measurement.outcome = turn.status
    run.emit(Done(turn=store.turn_record(turn)))
    await asyncio.sleep(_LINGER_SECONDS)
    if runs.get(turn.pk) is run:
        del runs[turn.pk]


def _register(run: Run) -> None:
    runs[run.turn.pk] = run
    if not _renewers:
        _renewers.add(event_loop.spawn(_renew_leases()))
    if settings.REDIS_URL:
        event_loop.spawn(stream.publish(stream.redis_key(run.turn.conversation_id, run.turn.pk), run.buffer))


async def _ending(run: Run, loop: Loop) -> Ending:
    run.task = task = asyncio.create_task(loop.until_done())
    try:
        return await task
    except (asyncio.CancelledError, Stopped):
        return Ending("stopped", _("Stopped."))
    except ModelError as error:
        return Ending("timed_out" if error.timed_out else "failed", str(error))
    except Exception as error:
        if cause := storage.report_full_disk(error):
            return Ending("interrupted", cause)
        logger.exception("The turn broke off")
        return store.interrupted()
    finally:
        run.task = None
        run.keep_fragment()


async def _close(run: Run, ending: Ending) -> None:
    for attempt in range(_CLOSING_ATTEMPTS):
        await asyncio.sleep(attempt)
        try:
            if await run_write(store.close, run.turn, run.entries, ending):
                return
            break
        except db.Error as error:
            if cause := storage.report_full_disk(error):
                ending = Ending("interrupted", cause)
                break
            logger.warning("The end of the turn could not be stored: %s", type(error).__name__)
        except Exception:
            logger.exception("The end of the turn could not be stored")
            break
    store.apply_ending(run.turn, run.entries, ending if ending.cause else store.interrupted())


async def check_signals(turn_ids: list[int]) -> None:
    """Renews these turns' leases, and passes on what was left for them."""
    active = {key: run for key in turn_ids if (run := runs.get(key)) and run.task}
    stored = await run_write(lease.renew, list(active)) if active else {}
    for key, run in active.items():
        run.apply_signals(stored.get(key))


async def _renew_leases() -> None:
    while runs:
        await asyncio.sleep(lease.RENEWAL_SECONDS)
        with suppress(db.Error):
            await check_signals(list(runs))
    _renewers.clear()
