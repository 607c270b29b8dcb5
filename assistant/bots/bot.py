"""A chat app's channel, with what its users here share: its name, its state, and sending that is tried again."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from django import db
from django.conf import settings
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from assistant.bots import status
from assistant.bots.answers import BotAnswer
from assistant.bots.channels.base import Channel, ChannelFault, Incoming, Outgoing
from assistant.turns import event_loop
from officeportal.accounts.identities.links import OutsideAccount
from officeportal.core.text import one_line
from officeportal.core.threads import run_background

logger = logging.getLogger(__name__)

# Imported when they are used, so that a portal without bots loads none of their libraries.
_CHANNELS = {"dingtalk": "dingtalk.DingTalkChannel", "feishu": "feishu.FeishuChannel", "wecom": "wecom.WeComChannel"}
_PAUSES = (1, 3, 9)


def outgoing(key: str, answer: BotAnswer) -> Outgoing:
    return Outgoing(key[:40], one_line(answer.title or _("Office Portal")), answer.markdown, answer.buttons)


class Bot:
    def __init__(self, name: str) -> None:
        self.name = name
        self.channel: Channel = import_string(f"assistant.bots.channels.{_CHANNELS[name]}")(**settings.BOTS[name])
        self.is_connected = False

    def account(self, sender: str) -> OutsideAccount:
        return OutsideAccount(self.name, settings.BOTS[self.name]["app_id"], sender)

    def note_connection(self, is_open: bool) -> None:
        if is_open != self.is_connected:
            self.is_connected = is_open
            logger.info("The %s bot is %s", self.name, "connected" if is_open else "disconnected")
            self._store(lambda: status.note_connection(self.name, is_open))

    def note_fault(self, fault: ChannelFault) -> None:
        logger.warning("The %s bot failed: %s", self.name, one_line(str(fault)))
        self._store(lambda: status.note_fault(self.name, fault))

    def _store(self, write: Callable[[], None]) -> None:
        """In order, and without holding up the connection."""

        async def store() -> None:
            with suppress(db.Error):
                await run_background(write)

        event_loop.spawn(store())

    async def reply(self, to: Incoming, message: Outgoing) -> bool:
        return await self._persist(lambda: self.channel.reply(to, message))

    async def send(self, recipient: str, message: Outgoing) -> bool:
        return await self._persist(lambda: self.channel.send(recipient, message))

    async def _persist(self, attempt: Callable[[], Awaitable[None]]) -> bool:
        for pause in (0, *_PAUSES):
            await asyncio.sleep(pause)
            try:
                await attempt()
            except ChannelFault as fault:
                self.note_fault(fault)
                if not fault.may_pass:
                    break
            else:
                return True
        return False
