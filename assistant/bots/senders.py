"""Finds out who has written to a bot."""

from datetime import timedelta

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.backends.builtin.markdown import paragraphs
from assistant.bots.answers import BotAnswer
from assistant.bots.bot import Bot
from assistant.bots.channels.base import ChannelFault, Incoming
from assistant.bots.formatting import from_text, link
from officeportal.accounts.identities import links
from officeportal.accounts.models import OutsideIdentity
from officeportal.core.errors import PortalError
from officeportal.core.threads import run_read, run_write

# Asking for every message would soon spend a vendor's free quota.
_NUMBER_LIFE = timedelta(days=7)


def _linked(account: links.OutsideAccount) -> tuple[OutsideIdentity | None, bool]:
    """Its link, and whether that can be used without asking the directory."""
    if (identity := links.find(account)) is None:
        return None, False
    is_fresh = identity.proof == OutsideIdentity.Proof.OWNER or identity.checked_at > timezone.now() - _NUMBER_LIFE
    return identity, is_fresh and not links.why_unusable(identity)


def _by_number(account: links.OutsideAccount, identity: OutsideIdentity | None, number: str | None) -> OutsideIdentity:
    """`number` is None if the directory did not answer."""
    if identity and number is not None and identity.proof == OutsideIdentity.Proof.NUMBER:
        identity = links.recheck_number(identity, number)
    if identity:
        links.require_usable(identity)
        return identity
    if not number:
        raise PortalError(_("I do not know yet who you are."), "forbidden")
    return links.link_by_number(account, number)


def require_own_company(message: Incoming) -> None:
    if message.is_outsider:
        raise PortalError(_("You wrote from another organisation’s account. Use your own company’s."), "forbidden")


async def identify(bot: Bot, message: Incoming) -> OutsideIdentity:
    require_own_company(message)
    account = bot.account(message.sender)
    identity, is_trusted = await run_read(_linked, account)
    if identity and is_trusted:
        return identity
    try:
        number = await bot.channel.employee_number(message.sender)
    except ChannelFault as fault:
        bot.note_fault(fault)
        number = None
    return await run_write(_by_number, account, identity, number)


def how_to_link(cause: str = "") -> BotAnswer:
    how = _("To link your account, get a code from your profile in the portal, and send it to me in private.")
    return BotAnswer(paragraphs(from_text(cause), from_text(how), link(_("My profile"), reverse("profile"))))
