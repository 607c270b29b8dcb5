"""Answers one message to a bot, or one press of a button."""

import hashlib
import json
import logging
from datetime import datetime

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from assistant import language
from assistant.agent import consent
from assistant.agent.events import TurnRecord
from assistant.backends import selection
from assistant.bots import answers, chats, commands, outbox, senders
from assistant.bots.answers import BotAnswer, plain_answer
from assistant.bots.bot import Bot, outgoing
from assistant.bots.channels.base import Incoming
from assistant.bots.models import BotChat
from assistant.caller import Caller
from assistant.turns import service as turns
from officeportal.accounts import ratelimit
from officeportal.accounts.identities import codes, links
from officeportal.accounts.models import OutsideIdentity
from officeportal.core.errors import PortalError
from officeportal.core.roles import name_of
from officeportal.core.threads import run_read, run_write
from officeportal.notifications import decisions
from officeportal.notifications.models import Notification

logger = logging.getLogger(__name__)

MESSAGES_A_MINUTE = 30
# A clock-in or a yes that comes this late no longer means what it did. Past the last redelivery, a clock is wrong.
_LATE_SECONDS = range(120, 7 * 3600 + 1800)


class Dialogue:
    """A person's messages are answered one at a time, in the order in which they came."""

    def __init__(self, bot: Bot, message: Incoming, arrived_at: datetime) -> None:
        self._bot = bot
        self._message = message
        self._arrived_at = arrived_at
        self._key = hashlib.sha256(json.dumps([*bot.account(message.sender), message.id]).encode()).hexdigest()

    async def run(self) -> None:
        translation.activate(language.of_reply(self._message.text, None, settings.LANGUAGE_CODE))
        try:
            receipt = await run_write(chats.receipt_for, self._key)
            if receipt.is_answered or not await self._answer(receipt.turn_id):
                return
            await run_write(chats.note_answered, self._key)
        except Exception:
            logger.exception("The %s bot could not answer a message", self._bot.name)
            await self._reply(plain_answer(_("The portal could not finish this. Check there before you try again.")))

    async def _answer(self, turn_id: int | None) -> bool:
        """Whether the answer was sent. `turn_id` is the turn that an earlier delivery of the message began."""
        sender = f"bot:{self._bot.name}:{self._message.is_outsider}:{self._message.sender}"
        if seconds := await run_read(ratelimit.seconds_over_limit, sender, MESSAGES_A_MINUTE):
            # Said once a minute, since each reply counts against the vendor's quota.
            was_told = await run_read(ratelimit.seconds_over_limit, f"{sender}:told", 1)
            return bool(was_told) or await self._reply(plain_answer(ratelimit.too_many_requests(seconds)))
        try:
            if code := codes.found_in(self._message.text):
                return await self._reply(await self._link(code))
            identity = await senders.identify(self._bot, self._message)
        except PortalError as refusal:
            # Why someone is not let in is their own business.
            return await self._reply(senders.how_to_link("" if self._message.group else refusal.message))
        chat = await run_read(chats.current, identity, self._message.group)
        usual = chat.language or await run_read(chats.language_of, identity)
        translation.activate(language.of_reply(self._message.text, usual, usual))
        try:
            outcome = await turns.outcome(identity.user, turn_id) if turn_id else await self._act(identity, chat)
        except PortalError as refusal:
            outcome = plain_answer(refusal.message)
        if isinstance(outcome, TurnRecord):
            return await self._tell_turn(identity, outcome)
        return await self._tell_privately(outcome)

    async def _link(self, code: str) -> BotAnswer:
        """Also in a group, where the code must be spent before anyone else sends it."""
        senders.require_own_company(self._message)
        identity = await run_write(codes.redeem, code, self._bot.account(self._message.sender))
        translation.activate(await run_read(chats.language_of, identity))
        if self._message.group:
            return plain_answer(_("Your account is linked."))
        return plain_answer(
            _("You are now linked as %(name)s. Ask me about attendance, leave or rooms.")
            % {"name": name_of(identity.user)}
        )

    async def _act(self, identity: OutsideIdentity, chat: BotChat) -> BotAnswer | TurnRecord:
        text, caller = self._message.text, self._caller(identity)
        if press := commands.pressed(self._message.button):
            if press.about == "action":
                return await self._finish(caller, (await turns.settle(caller, press.key, press.approve)).turn_id)
            return await self._decide(identity, await run_read(outbox.notification_of, press.key), press.approve)
        if not text.strip():
            return plain_answer(_("I can read only text. To attach a file to a request, use the portal."))
        if self._is_late():
            return plain_answer(_("This reached the portal late, so I did nothing. Send it again if need be."))
        if commands.asks_to_unlink(text):
            await run_write(links.unlink, identity.user, identity)
            return senders.how_to_link(_("Your account is unlinked."))
        if commands.asks_for_new_conversation(text):
            await run_write(chats.start_afresh, identity, chat.group)
            return plain_answer(_("All right, this is a new conversation."))
        if chat.group and consent.is_yes(text):
            return plain_answer(_("Nothing was changed. Confirm here, in our private chat."))
        if answer := await self._decide_as_typed(identity, chat):
            return answer
        # A yes that was sent before the proposal was shown is not about it.
        shown = [chat.shown_action] if chat.shown_action and chat.answered_at <= self._arrived_at else []
        return await self._finish(caller, (await turns.start(caller, text, chat.conversation_id, shown=shown)).turn_id)

    def _is_late(self) -> bool:
        sent_at = self._message.sent_at
        return sent_at is not None and int(self._arrived_at.timestamp() - sent_at) in _LATE_SECONDS

    def _caller(self, identity: OutsideIdentity) -> Caller:
        # With no address, since nothing says where the person is.
        spoken, cards = language.supported(translation.get_language()), selection.uses_language_model()
        return Caller(identity.user, spoken, shows_cards=cards, arrived_at=self._arrived_at)

    async def _finish(self, caller: Caller, turn_id: int) -> TurnRecord:
        await run_write(chats.note_turn, self._key, turn_id)
        return await turns.outcome(caller.user, turn_id)

    async def _decide_as_typed(self, identity: OutsideIdentity, chat: BotChat) -> BotAnswer | None:
        """None unless the message is a reply to a notification."""
        if chat.group or (typed := commands.typed_decision(self._message.text)) is None:
            return None
        if typed.number is not None:
            notice = await run_read(outbox.last_to_decide, identity, number=typed.number)
            return await self._decide(identity, notice, typed.approve, typed.comment) if notice else None
        # A bare “同意” could be about any of several notifications, or about a proposal above them.
        notice = await run_read(outbox.last_to_decide, identity, since=chat.answered_at if chat.pk else None)
        if not (notice and notice.decision):
            return None
        return plain_answer(_("Nothing was changed."), answers.how_to_decide(notice.decision["number"]))

    async def _decide(
        self, identity: OutsideIdentity, notice: Notification | None, approve: bool, comment: str = ""
    ) -> BotAnswer:
        if notice is None:
            return plain_answer(_("That notification no longer holds, so nothing was changed."))
        return plain_answer(await run_write(decisions.decide, identity.user, notice, approve=approve, comment=comment))

    async def _tell_turn(self, identity: OutsideIdentity, turn: TurnRecord) -> bool:
        translation.activate(turn.language)
        group, channel = self._message.group, self._bot.channel
        if group and answers.suits_group(turn):
            await run_write(chats.go_on_with, identity, group, turn)
            return await self._reply(answers.for_group(turn, channel))
        answer = answers.of_turn(turn, channel)
        # Stored first, since the person may reply before the vendor does.
        await run_write(chats.go_on_with, identity, "", turn, answer.action.id if answer.action else None)
        if not (was_sent := await self._tell_privately(answer)):
            await run_write(chats.go_on_with, identity, "", turn)
        return was_sent

    async def _tell_privately(self, answer: BotAnswer) -> bool:
        if not self._message.group:
            return await self._reply(answer)
        was_sent = await self._bot.send(self._message.sender, outgoing(f"p{self._key}", answer))
        note = _("I have answered you in private.") if was_sent else _("Please ask me that in a private chat.")
        await self._reply(plain_answer(note))
        return was_sent

    async def _reply(self, answer: BotAnswer) -> bool:
        return await self._bot.reply(self._message, outgoing(self._key, answer))
