"""One-use, expiring links with which people set their own password."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from io import BytesIO

import xlsxwriter
from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.db.models import Q
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from officeportal.accounts.exposures import ending, recording
from officeportal.accounts.models import Exposure
from officeportal.accounts.revocation import lock_account
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.addresses import absolute_url
from officeportal.core.errors import PortalError
from officeportal.core.jobs.models import Job
from officeportal.core.jobs.registry import job
from officeportal.core.mail import send_mail

logger = logging.getLogger(__name__)

_BETWEEN_RESETS = timedelta(minutes=5)


@dataclass(frozen=True)
class Link:
    user: User
    url: str


def token_generator(user: User, salts: dict[int, str] | None = None) -> PasswordResetTokenGenerator:
    generator = PasswordResetTokenGenerator()
    generator.key_salt += (recording.link_salts() if salts is None else salts).get(user.pk, "")
    return generator


def _links(users: Iterable[User]) -> list[Link]:
    links, salts = [], recording.link_salts()
    for user in users:
        arguments = [urlsafe_base64_encode(str(user.pk).encode()), token_generator(user, salts).make_token(user)]
        links.append(Link(user, absolute_url(reverse("set_password", args=arguments))))
    return links


def valid_days() -> int:
    return settings.PASSWORD_RESET_TIMEOUT // (24 * 3600)


def eligible(actor: User, employees: Iterable[Employee]) -> tuple[list[User], list[Employee]]:
    """Who may be given a link, and who not: leavers and, unless a superuser asks, others who have a role."""
    access.require_hr(actor)
    guarded = access.guarded_from(actor)
    users, left_out = [], []
    for employee in employees:
        if access.can_sign_in(employee.user) and employee.user_id not in guarded:
            users.append(employee.user)
        else:
            left_out.append(employee)
    return users, left_out


@transaction.atomic
def issue(actor: User, employees: Iterable[Employee]) -> tuple[list[Link], list[Employee]]:
    """Links for the actor to hand out, and the people who get none."""
    employees = list(employees)
    # Locked, so that nobody gains a role between the check and the record of their link.
    User.objects.select_for_update(no_key=True).order_by("pk").in_bulk([each.user_id for each in employees])
    users, left_out = eligible(actor, employees)
    recording.record(Exposure.Way.LINK, actor, users)
    return _links(users), left_out


def _require_mail() -> None:
    if not settings.MAIL_ENABLED:
        raise PortalError(_("Mail is not set up (EMAIL_URL). Export the links instead."))


def send_to(users: Iterable[User]) -> list[User]:
    """Queues a mail with a link to each, and gives those who have no address."""
    _require_mail()
    unsent = []
    for user in users:
        if user.email:
            mail_link.enqueue(user.pk)
        else:
            unsent.append(user)
    return unsent


@job("mail-password-link", gettext_lazy("Mail a link to set a password"), queue="mail")
def mail_link(user_id: int, is_reset: bool = False) -> None:
    """The link is made only now, since whoever could read it in a job's row or a backup could take the account.

    `is_reset` marks the row of one that was asked for on the sign-in page.
    """
    if user := User.objects.filter(pk=user_id).first():
        ending.review(user)
    if user and user.email and access.can_sign_in(user):
        # A person's language is not known before they sign in, so the mail holds every one.
        context = {"link": _links([user])[0], "days": valid_days(), "languages": dict(settings.LANGUAGES)}
        send_mail(user.email, render_to_string("registration/password_link.txt", context))


def send_reset(username_or_email: str) -> None:
    """For someone who forgot theirs. It says nothing either way, so it tells nobody who has an account."""
    try:
        _require_mail()
    except PortalError as error:
        logger.warning("%s", error.message)
        return
    users = User.objects.filter(Q(username__iexact=username_or_email) | Q(email__iexact=username_or_email))
    # The jobs say who asked lately. Unlike the cache, they are there while Redis is down.
    recent = Job.objects.filter(
        name=mail_link.name, arguments__is_reset=True, created_at__gt=timezone.now() - _BETWEEN_RESETS
    )
    for user in filter(access.can_sign_in, users.exclude(email="")):
        with transaction.atomic():
            lock_account(user)
            if not recent.filter(arguments__user_id=user.pk).exists():
                mail_link.enqueue(user.pk, is_reset=True)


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
