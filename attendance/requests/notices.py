"""Tells the approver of a request, and then the requester of the decision, where mail is set up."""

import logging
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import EmailMessage
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from attendance import wording
from attendance.models import Request
from attendance.requests.permissions import approvers_of
from officeportal.company import access
from officeportal.core.addresses import absolute_url

logger = logging.getLogger(__name__)
# A slow mail server must not hold up the person who is waiting for an answer.
outbox = ThreadPoolExecutor(1, "mail")


def _deliver(message: EmailMessage) -> None:
    try:
        message.send()
    except Exception as error:
        logger.warning("A mail about a request was not sent: %s", type(error).__name__)


def _send(recipients: list[User], subject: str, request: Request, remark: str) -> None:
    if addresses := [user.email for user in recipients if user.email and access.can_sign_in(user)]:
        lines = [str(request.employee), wording.describe(request), remark, absolute_url("/requests/")]
        message = EmailMessage(" ".join(subject.split()), "\n\n".join(filter(None, lines)), to=addresses)
        transaction.on_commit(lambda: outbox.submit(_deliver, message))


def tell_approver(actor: User, request: Request) -> None:
    if settings.MAIL_ENABLED:
        # The reader's language is not known, and the sender's is no guide to it.
        with translation.override(settings.LANGUAGE_CODE):
            subject = _("To decide: %(type)s for %(name)s") % {"type": request.type_name, "name": request.employee.name}
            _send([user for user in approvers_of(request) if user != actor], subject, request, request.reason)


def tell_requester(actor: User, request: Request) -> None:
    if settings.MAIL_ENABLED and not access.is_self(actor, request.employee):
        with translation.override(settings.LANGUAGE_CODE):
            subject = _("Your request for %(type)s: %(status)s") % {
                "type": request.type_name,
                "status": request.get_status_display(),
            }
            _send([request.employee.user], subject, request, request.comment)
