"""The one way to tell someone something. Callers know no channel: mail and bots deliver what is stored here."""

from collections.abc import Callable, Collection, Iterable

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.dispatch import Signal
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from officeportal.company import access
from officeportal.core.addresses import absolute_url
from officeportal.core.jobs.registry import job
from officeportal.core.mail import send_mail
from officeportal.notifications import preferences
from officeportal.notifications.kinds import CALENDARS
from officeportal.notifications.models import Notification

# kind, notifications: those just stored, in the transaction of their cause.
notified = Signal()


@transaction.atomic(savepoint=False)
def notify(
    actor: User,
    recipients: Iterable[User],
    kind: str,
    word: Callable[[], str],
    path: str,
    *,
    event: str = "",
    decision: dict[str, int] | None = None,
) -> None:
    """Call it in the transaction of the cause. `word` gives the text in the active language, with a title first.

    Nobody is told of their own act, and leavers are told nothing. But a calendar must follow its owner's acts too, so
    with an `event` they get the mail.
    """
    people = [user for user in dict.fromkeys(recipients) if access.can_sign_in(user)]
    with_mail = [user for user in people if user.email and settings.MAIL_ENABLED]
    wanting = preferences.wanting(with_mail, kind, "mail")
    people = [user for user in people if user != actor or (event and user.pk in wanting)]
    texts = {code: translation.override(code)(word)() for code, _name in settings.LANGUAGES} if people else {}
    notifications = [
        Notification(
            recipient=user, kind=kind, texts=texts, path=path, event=event, decision=decision, is_read=user == actor
        )
        for user in people
    ]
    Notification.objects.bulk_create(notifications, 2000)
    mail_notification.enqueue_each(each.pk for each in notifications if each.recipient_id in wanting)
    notified.send(Notification, kind=kind, notifications=notifications)


def mark_outdated(kind: str, paths: Collection[str]) -> None:
    """What no longer needs anyone's attention stops counting as unread."""
    Notification.objects.filter(kind=kind, path__in=paths, is_read=False).update(is_read=True)


def retract(kind: str, paths: Collection[str]) -> None:
    """For what those who were told may no longer see. Mail that still waits is not sent."""
    Notification.objects.filter(kind=kind, path__in=paths).delete()


def unheard(kind: str, paths: Collection[str]) -> set[str]:
    """Those of these paths that were told only to people who can no longer sign in."""
    told = list(Notification.objects.filter(kind=kind, path__in=paths).select_related("recipient__employee"))
    return {each.path for each in told} - {each.path for each in told if access.can_sign_in(each.recipient)}


@job("mail-notification", _("Mail a notification"), queue="mail")
def mail_notification(notification_id: int) -> None:
    notification = Notification.objects.filter(pk=notification_id).select_related("recipient__employee").first()
    # Hours may have passed since it was queued.
    if notification and (user := notification.recipient).email and access.can_sign_in(user):
        language = preferences.language_of(user) or settings.LANGUAGE_CODE
        text = notification.text_in(language)
        with translation.override(language):
            calendar = CALENDARS[notification.kind](user, notification.event) if notification.event else None
        key = f"notification.{notification.pk}.{notification.created_at:%Y%m%d%H%M%S%f}"
        send_mail(user.email, f"{text}\n\n{absolute_url(notification.link)}", key=key, calendar=calendar)
