"""Tools for notifications."""

from typing import Self

from django.contrib.auth.models import User
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from mcp_endpoint.fields import Limit, MomentText, Offset, Page, Result
from mcp_endpoint.registry import tool
from officeportal.core.addresses import absolute_url
from officeportal.notifications import inbox, preferences
from officeportal.notifications.models import Notification


class NotificationShown(Result):
    """The first line of `text` is a title. Opening `url` in a browser marks it as read."""

    notification_id: str
    kind: str
    text: str
    url: str
    created_at: MomentText
    read: bool

    @classmethod
    def of(cls, notification: Notification, language: str | None) -> Self:
        return cls(
            notification_id=str(notification.pk),
            kind=notification.kind,
            text=notification.text_in(language),
            url=absolute_url(notification.link),
            created_at=notification.created_at,
            read=notification.is_read,
        )


def page_of_notifications(
    actor: User, language: str | None, *, unread: bool, limit: int, offset: int
) -> Page[NotificationShown]:
    found = inbox.notifications_of(actor, unread=unread)
    return Page[NotificationShown].of(found, lambda each: NotificationShown.of(each, language), limit, offset)


@tool(_("List notifications"))
def list_notifications(
    actor: User, unread: bool = False, limit: Limit = 50, offset: Offset = 0
) -> Page[NotificationShown]:
    """The caller's own notifications (通知), newest first, each with a link. unread leaves out those already read."""
    language = preferences.language_of(actor) or get_language()
    return page_of_notifications(actor, language, unread=unread, limit=limit, offset=offset)
