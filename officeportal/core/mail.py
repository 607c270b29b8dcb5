"""Sends one mail. It may take as long as `EMAIL_TIMEOUT`, so only a job in the mail queue calls it."""

from email.utils import parseaddr
from typing import NamedTuple

from django.conf import settings
from django.core.mail import EmailMultiAlternatives
from django.utils.translation import gettext as _

from officeportal.core.errors import PortalError
from officeportal.core.text import one_line


class CalendarPart(NamedTuple):
    # Outlook shows an unsupported attachment unless the part's header repeats the calendar's METHOD.
    method: str
    text: str


def sender_address() -> str:
    return parseaddr(settings.DEFAULT_FROM_EMAIL)[1]


def send_mail(address: str, text: str, *, key: str = "", calendar: CalendarPart | None = None) -> None:
    """The text's first line is the subject. Mail programs show a mail that comes twice with one `key` only once."""
    if not settings.MAIL_ENABLED:
        raise PortalError(_("Mail is not set up (EMAIL_URL)."))
    subject, _newline, body = text.strip().partition("\n")
    domain = sender_address().rpartition("@")[2]
    headers = {"Auto-Submitted": "auto-generated"} | ({"Message-ID": f"<{key}@{domain}>"} if key else {})
    message = EmailMultiAlternatives(one_line(subject), body.strip(), to=[address], headers=headers)
    if calendar:
        message.attach_alternative(calendar.text, f"text/calendar; method={calendar.method}")
    try:
        message.send()
    except (OSError, ValueError) as error:
        raise PortalError(f"{address}: {type(error).__name__}: {error}") from error
