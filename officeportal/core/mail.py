"""Sends one mail. It may take as long as `EMAIL_TIMEOUT`, so only a job in the mail queue calls it."""

from email.utils import parseaddr

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils.translation import gettext as _

from officeportal.core.errors import PortalError
from officeportal.core.text import one_line


def send_mail(address: str, text: str, *, key: str = "") -> None:
    """The text's first line is the subject. Mail programs show a mail that comes twice with one `key` only once."""
    if not settings.MAIL_ENABLED:
        raise PortalError(_("Mail is not set up (EMAIL_URL)."))
    subject, _newline, body = text.strip().partition("\n")
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    headers = {"Auto-Submitted": "auto-generated"} | ({"Message-ID": f"<{key}@{domain}>"} if key else {})
    try:
        EmailMessage(one_line(subject), body.strip(), to=[address], headers=headers).send()
    except (OSError, ValueError) as error:
        raise PortalError(f"{address}: {type(error).__name__}: {error}") from error
