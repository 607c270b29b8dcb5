"""A person's own notifications. Nobody else reads them, HR and superusers included."""

from collections.abc import Collection
from datetime import datetime

from django.contrib.auth.models import User
from django.db.models import Count, QuerySet

from officeportal.notifications.models import Notification


def notifications_of(actor: User, *, unread: bool = False) -> QuerySet[Notification]:
    """The newest first."""
    own = Notification.objects.filter(recipient=actor.pk)
    return own.filter(is_read=False) if unread else own


def unread_count(actor: User) -> int:
    return notifications_of(actor, unread=True).count()


def unread_counts(user_ids: Collection[int]) -> dict[int, int]:
    """For the bells of many people in one query. Those with none are left out."""
    unread = Notification.objects.filter(recipient__in=user_ids, is_read=False)
    return dict(unread.order_by().values_list("recipient").annotate(Count("pk")))


def mark_read(actor: User, number: int) -> None:
    # Read first, so that opening a link again takes no write lock.
    if (unread := notifications_of(actor, unread=True).filter(pk=number)).exists():
        unread.update(is_read=True)


def mark_read_up_to(actor: User, number: int) -> None:
    """One that came after the list was shown has not been seen."""
    notifications_of(actor, unread=True).filter(pk__lte=number).update(is_read=True)


def prune(before: datetime) -> None:
    Notification.objects.filter(created_at__lt=before).delete()
