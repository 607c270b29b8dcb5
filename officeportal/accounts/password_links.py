"""One-use, expiring links with which people set their own password."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO

import xlsxwriter
from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.cache import cache
from django.db.models import Q
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.addresses import absolute_url
from officeportal.core.errors import PortalError
from officeportal.core.jobs.registry import job
from officeportal.core.mail import send_mail

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_RESETS = 300


@dataclass(frozen=True)
class Link:
    user: User
    url: str


def _link(user: User) -> Link:
    arguments = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    return Link(user, absolute_url(reverse("set_password", args=arguments)))


def valid_days() -> int:
    return settings.PASSWORD_RESET_TIMEOUT // (24 * 3600)


def issue(actor: User, employees: Iterable[Employee]) -> tuple[list[Link], list[Employee]]:
    """The links, and the people who get none: leavers, and administrators whom the actor may not control."""
    access.require_hr(actor)
    links, left_out = [], []
    for employee in employees:
        if access.can_sign_in(employee.user) and not access.outranks(employee.user, actor):
            links.append(_link(employee.user))
        else:
            left_out.append(employee)
    return links, left_out


def send(links: Iterable[Link]) -> list[Link]:
    """Queues a mail to each link's owner, and gives the links of those who have no address."""
    if not settings.MAIL_ENABLED:
        raise PortalError(_("Mail is not set up (EMAIL_URL). Export the links instead."))
    unsent = []
    for link in links:
        if link.user.email:
            mail_link.enqueue(link.user.pk)
        else:
            unsent.append(link)
    return unsent


@job("mail-password-link", gettext_lazy("Mail a link to set a password"), queue="mail")
def mail_link(user_id: int) -> None:
    """The link is made only now, since whoever could read it in a job's row or a backup could take the account."""
    user = User.objects.filter(pk=user_id).exclude(email="").first()
    if user and access.can_sign_in(user):
        # A person's language is not known before they sign in, so the mail holds every one.
        context = {"link": _link(user), "days": valid_days(), "languages": dict(settings.LANGUAGES)}
        send_mail(user.email, render_to_string("registration/password_link.txt", context))


def send_reset(username_or_email: str) -> None:
    """For someone who forgot theirs. It says nothing either way, so it tells nobody who has an account."""
    users = User.objects.filter(Q(username__iexact=username_or_email) | Q(email__iexact=username_or_email))
    links = [
        _link(user)
        for user in users.exclude(email="")
        if access.can_sign_in(user) and cache.add(f"password-reset:{user.pk}", True, _SECONDS_BETWEEN_RESETS)
    ]
    try:
        send(links)
    except PortalError as error:
        logger.warning("%s", error.message)


def as_workbook(links: Iterable[Link]) -> bytes:
    content = BytesIO()
    with xlsxwriter.Workbook(content, {"strings_to_formulas": False, "strings_to_urls": False}) as workbook:
        sheet = workbook.add_worksheet()
        headers = [
            _("Username"),
            _("Person"),
            _("Email"),
            _("Link (works once, for %(days)d days)") % {"days": valid_days()},
        ]
        sheet.write_row(0, 0, headers, workbook.add_format({"bold": True}))
        for row, link in enumerate(links, start=1):
            sheet.write_row(row, 0, [link.user.username, link.user.first_name, link.user.email, link.url])
        sheet.freeze_panes(1, 0)
        sheet.autofit()
    return content.getvalue()
