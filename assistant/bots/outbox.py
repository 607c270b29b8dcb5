"""Notifications that wait for a bot.

They are no jobs: any process may run a job, and only the one that holds a bot's connection can send.
"""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from assistant.bots.channels.base import ChannelFault
from assistant.bots.models import BotDelivery
from officeportal.accounts.identities import links
from officeportal.accounts.models import OutsideIdentity
from officeportal.notifications import preferences
from officeportal.notifications.models import Notification
from officeportal.notifications.sending import notified

_FIRST_PAUSE = timedelta(seconds=2)
_LONGEST_PAUSE = timedelta(hours=1)
# Any later, a notification is more of a puzzle than news. It is still in the portal.
_SHELF_LIFE = timedelta(days=1)
_BATCH = 50


def _of_bot(name: str) -> QuerySet[OutsideIdentity]:
    return links.standing().filter(provider=name, realm=settings.BOTS[name]["app_id"])


@receiver(notified)
def enqueue(kind: str, notifications: list[Notification], **kwargs: Any) -> None:
    if not (settings.BOTS and (unread := {each.recipient_id: each for each in notifications if not each.is_read})):
        return
    identities = [identity for name in settings.BOTS for identity in _of_bot(name).filter(user__in=unread)]
    wanting = preferences.wanting([identity.user for identity in identities], kind, "bot")
    deliveries = (
        BotDelivery(notification=unread[each.user_id], identity=each) for each in identities if each.user_id in wanting
    )
    BotDelivery.objects.bulk_create(deliveries, 2000)


def waiting(name: str) -> QuerySet[BotDelivery]:
    return BotDelivery.objects.filter(identity__provider=name, due_at__isnull=False)


def due(name: str, busy: Collection[int]) -> list[tuple[UUID, int]]:
    """The oldest first, each with its identity, but for those identities."""
    ready = waiting(name).filter(due_at__lte=timezone.now()).exclude(identity__in=busy)
    return list(ready.order_by("notification_id").values_list("pk", "identity")[:_BATCH])


def take(key: UUID) -> BotDelivery | None:
    """None if it is no longer to be sent, since hours may have passed."""
    unsent = BotDelivery.objects.filter(pk=key, due_at__isnull=False)
    delivery = unsent.select_related("notification", "identity__user__employee").first()
    if delivery is None:
        return None
    identity, notification = delivery.identity, delivery.notification
    is_linked = _of_bot(identity.provider).filter(pk=identity.pk).exists() and not links.why_unusable(identity)
    if not is_linked or notification.is_read or notification.created_at < timezone.now() - _SHELF_LIFE:
        finish(delivery)
        return None
    # Noted first, since its reader may answer before the vendor does.
    BotDelivery.objects.filter(pk=key).update(tried_at=timezone.now(), attempts=delivery.attempts + 1)
    return delivery


def finish(delivery: BotDelivery) -> None:
    BotDelivery.objects.filter(pk=delivery.pk).update(due_at=None)


def postpone(delivery: BotDelivery, fault: ChannelFault) -> None:
    pause = _LONGEST_PAUSE if fault.kind == "quota" else _FIRST_PAUSE * 3 ** min(delivery.attempts, 10)
    due_at = None if fault.kind == "refused" else timezone.now() + min(pause, _LONGEST_PAUSE)
    BotDelivery.objects.filter(pk=delivery.pk).update(due_at=due_at)


def _latest_to_decide(among: Q) -> Notification | None:
    asking = BotDelivery.objects.filter(among, notification__decision__isnull=False).select_related("notification")
    delivery = asking.order_by("-notification_id").first()
    return delivery.notification if delivery else None


def notification_of(key: UUID) -> Notification | None:
    """The one whose button names this key."""
    return _latest_to_decide(Q(pk=key))


def last_to_decide(
    identity: OutsideIdentity, *, number: int | None = None, since: datetime | None = None
) -> Notification | None:
    """The latest notification sent to them that asks for a decision."""
    sent = Q(identity=identity, tried_at__isnull=False)
    sent &= Q(notification__decision__number=number) if number is not None else Q()
    sent &= Q(tried_at__gte=since) if since else Q()
    return _latest_to_decide(sent)
