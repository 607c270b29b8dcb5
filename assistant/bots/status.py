"""Elects the one process that holds each bot's connection, and keeps what the admin shows of it."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant.bots.channels.base import ChannelFault
from assistant.bots.models import BotStatus
from officeportal.core.processes import has_exited, this_worker
from officeportal.core.text import dotted, one_line

LEASE = timedelta(seconds=30)
_CAUSES = {
    "unreachable": _("The vendor could not be reached, or the connection broke."),
    "credentials": _("The vendor refused the bot’s ID or secret."),
    "permission": _("The app lacks a permission at the vendor."),
    "throttled": _("The vendor asked for fewer calls."),
    "quota": _("The company’s monthly quota at the vendor is spent."),
    "refused": _("The vendor refused a message."),
    "replaced": _("Another program has connected as this bot."),
}


def configured() -> QuerySet[BotStatus]:
    return BotStatus.objects.filter(name__in=settings.BOTS)


def is_held(status: BotStatus) -> bool:
    return bool(status.worker) and status.lease_until > timezone.now() and not has_exited(status.worker)


def claim(name: str) -> bool:
    """Only reads while another process holds it."""
    status, _created = BotStatus.objects.get_or_create(name=name)
    if is_held(status) and status.worker != this_worker():
        return False
    as_read = BotStatus.objects.filter(name=name, worker=status.worker, lease_until=status.lease_until)
    # The lease starts inside the transaction, which on SQLite may have waited long for an import.
    with transaction.atomic():
        return bool(as_read.update(worker=this_worker(), lease_until=timezone.now() + LEASE, connected_at=None))


def _own(name: str) -> QuerySet[BotStatus]:
    return BotStatus.objects.filter(name=name, worker=this_worker())


@transaction.atomic
def renew(name: str) -> bool:
    """False if another process has taken over."""
    return bool(_own(name).update(lease_until=timezone.now() + LEASE))


def release(name: str) -> None:
    _own(name).update(worker="", connected_at=None)


def note_connection(name: str, is_open: bool) -> None:
    _own(name).update(connected_at=timezone.now() if is_open else None)


def note_fault(name: str, fault: ChannelFault) -> None:
    now = timezone.now()
    quota = {"quota_spent_at": now} if fault.kind == "quota" else {}
    detail = one_line(fault.detail)[:500]
    BotStatus.objects.filter(name=name).update(fault_kind=fault.kind, fault_detail=detail, fault_at=now, **quota)


def last_fault(status: BotStatus) -> str:
    return dotted(_CAUSES.get(status.fault_kind), status.fault_detail)


def has_spent_quota(status: BotStatus) -> bool:
    """A quota is for a calendar month."""
    spent = status.quota_spent_at
    return spent is not None and timezone.localdate(spent) >= timezone.localdate().replace(day=1)


def warnings() -> list[str]:
    """For the admin's first page."""
    found = []
    for name in settings.BOTS:
        status = configured().filter(name=name).first() or BotStatus(name=name)
        if not (is_held(status) and status.connected_at):
            found.append(_("The %(app)s bot is not connected.") % {"app": status})
        if has_spent_quota(status):
            found.append(_("%(app)s has said that this month’s quota is spent.") % {"app": status})
    return found
