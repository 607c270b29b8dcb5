"""Runs the bots whose settings are present. Of several processes, one holds each connection and the others wait."""

import asyncio
import logging
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from weakref import WeakValueDictionary

from django import db
from django.conf import settings
from django.utils import timezone

from assistant.bots import courier, status
from assistant.bots.bot import Bot
from assistant.bots.channels.base import ChannelFault, Incoming
from assistant.bots.dialogue import Dialogue
from assistant.turns import event_loop
from officeportal.core.threads import run_background, run_urgent, run_write

logger = logging.getLogger(__name__)

_STANDBY_SECONDS = 2
_FIRST_PAUSE = 1
_LONGEST_PAUSE = 60
# A connection that ends sooner does not shorten the pause, or two programs would evict each other every second.
_STEADY_SECONDS = 30
_STOP_SECONDS = 2
_dialogues: set[asyncio.Task[None]] = set()


@contextmanager
def running_bots() -> Iterator[None]:
    keepers = event_loop.submit(_start()).result() if settings.BOTS else []
    try:
        yield
    finally:
        if keepers:
            event_loop.submit(_stop(keepers)).result()


async def _start() -> list[asyncio.Task[None]]:
    return [event_loop.spawn(_keep(name)) for name in settings.BOTS]


async def _stop(keepers: list[asyncio.Task[None]]) -> None:
    """Answers under way get a moment, and so does the database: a lease also ends by itself."""
    if _dialogues:
        await asyncio.wait(_dialogues, timeout=_STOP_SECONDS)
    for task in (*keepers, *_dialogues):
        task.cancel()
    await asyncio.wait(keepers, timeout=_STOP_SECONDS)


async def _keep(name: str) -> None:
    bot = Bot(name)
    listener = _Listener(bot)
    try:
        while True:
            try:
                if await run_write(status.claim, name):
                    await _hold(bot, listener)
            except Exception as error:
                is_outage = isinstance(error, db.Error)
                logger.warning("The %s bot cannot run just now: %s", name, type(error).__name__, exc_info=not is_outage)
            await asyncio.sleep(_STANDBY_SECONDS)
    finally:
        await bot.channel.close()
        with suppress(db.Error):
            await run_background(status.release, name)


async def _hold(bot: Bot, listener: "_Listener") -> None:
    """Until another process has taken over."""
    async with asyncio.TaskGroup() as tasks:
        work = [tasks.create_task(_stay_connected(bot, listener)), tasks.create_task(courier.deliver_forever(bot))]
        is_holder = True
        while is_holder:
            await asyncio.sleep(status.LEASE.total_seconds() / 3)
            with suppress(db.Error):
                is_holder = await run_urgent(status.renew, bot.name)
        for task in work:
            task.cancel()


async def _stay_connected(bot: Bot, listener: "_Listener") -> None:
    pause = _FIRST_PAUSE
    while True:
        began = time.monotonic()
        try:
            await bot.channel.listen(listener)
        except ChannelFault as fault:
            bot.note_fault(fault)
        finally:
            was_steady = bot.is_connected and time.monotonic() - began > _STEADY_SECONDS
            bot.note_connection(False)
        if was_steady:
            pause = _FIRST_PAUSE
        await asyncio.sleep(pause * random.uniform(0.5, 1))
        pause = min(pause * 2, _LONGEST_PAUSE)


class _Listener:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def connected(self) -> None:
        self._bot.note_connection(True)

    def failed(self, fault: ChannelFault) -> None:
        self._bot.note_fault(fault)

    def received(self, message: Incoming) -> None:
        task = event_loop.spawn(self._in_turn(message.sender, Dialogue(self._bot, message, timezone.now())))
        _dialogues.add(task)
        task.add_done_callback(_dialogues.discard)

    async def _in_turn(self, sender: str, dialogue: Dialogue) -> None:
        async with self._queues.setdefault(sender, asyncio.Lock()):
            await dialogue.run()
