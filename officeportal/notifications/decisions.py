"""Deciding straight from a notification, for a way in that knows no domain."""

from collections.abc import Callable

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from officeportal.core.errors import PortalError
from officeportal.notifications import inbox
from officeportal.notifications.models import Notification

# From the actor, their notification, whether they approve and their comment, the words for what was done.
Decider = Callable[[User, Notification, bool, str], str]

DECIDERS: dict[str, Decider] = {}


def decide(actor: User, notification: Notification, *, approve: bool, comment: str = "") -> str:
    if notification.recipient_id != actor.pk:
        raise PortalError(_("That notification was sent to someone else, so nothing was changed."), "forbidden")
    outcome = DECIDERS[notification.kind](actor, notification, approve, comment)
    inbox.mark_read(actor, notification.pk)
    return outcome
