"""Sends the notifications that wait for a bot."""

import asyncio
import logging
from contextlib import suppress
from uuid import UUID

from django import db
from django.utils import translation

from assistant.bots import answers, chats, outbox
from assistant.bots.bot import Bot, outgoing
from assistant.bots.channels.base import ChannelFault
from officeportal.core.threads import run_read, run_write

logger = logging.getLogger(__name__)

_POLL_SECONDS = 1
_AT_ONCE = 8


async def deliver_forever(bot: Bot) -> None:
    """One at a time to each person, so that they come in order and a person's rate limit holds up nobody else."""
    sending: dict[int, asyncio.Task[None]] = {}
    async with asyncio.TaskGroup() as tasks:
        while True:
            sending = {identity: task for identity, task in sending.items() if not task.done()}
            with suppress(db.Error):
                for key, identity in await run_read(outbox.due, bot.name, list(sending)) if bot.is_connected else ():
                    if identity not in sending and len(sending) < _AT_ONCE:
                        sending[identity] = tasks.create_task(_deliver(bot, key))
            pause = tasks.create_task(asyncio.sleep(_POLL_SECONDS))
            await asyncio.wait([pause, *sending.values()], return_when=asyncio.FIRST_COMPLETED)


async def _deliver(bot: Bot, key: UUID) -> None:
    try:
        if (delivery := await run_write(outbox.take, key)) is None:
            return
        translation.activate(language := await run_read(chats.language_of, delivery.identity))
        message = outgoing(key.hex, answers.of_notification(delivery, language, bot.channel))
        try:
            await bot.channel.send(delivery.identity.subject, message)
        except ChannelFault as fault:
            bot.note_fault(fault)
            await run_write(outbox.postpone, delivery, fault)
        else:
            await run_write(outbox.finish, delivery)
    except Exception:
        logger.exception("The %s bot could not deliver a notification", bot.name)
        await asyncio.sleep(30)
