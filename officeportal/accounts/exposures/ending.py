"""Ends what lets someone else into an account, once that account gains a role."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from officeportal.accounts import revocation
from officeportal.accounts.models import Exposure
from officeportal.company import access

logger = logging.getLogger(__name__)


@dataclass
class _Grantor:
    user: User
    # By the user and the moment that are stored, so that what is rolled back can be told from the rest.
    reports: dict[tuple[int, datetime], str] = field(default_factory=dict)
    reviewed: set[User] = field(default_factory=set)


_grantor: ContextVar[_Grantor | None] = ContextVar("grantor", default=None)


@contextmanager
def granted_by(actor: User) -> Iterator[list[str]]:
    """Names who gives any role in the block, and after it gives what to tell them."""
    grantor = _Grantor(actor)
    reports: list[str] = []
    token = _grantor.set(grantor)
    try:
        yield reports
    finally:
        _grantor.reset(token)
    for stored in User.objects.filter(pk__in=[each.pk for each in grantor.reviewed]):
        review(stored)
    for (user, moment), report in grantor.reports.items():
        if Exposure.objects.filter(user=user, ended=moment).exists():
            reports.append(report)


def review(user: User) -> None:
    """Compares the account's roles with those that it had when it was exposed. What ends is cleared on `user` too."""
    standing = Exposure.objects.filter(user=user, ended=None)
    # Nearly always nothing has changed, and then no lock is taken.
    if noted := list(standing.values_list("roles", flat=True)):
        roles = _roles_of(user)
        if any(each != roles for each in noted):
            review_under_lock(user)


def shuts_out(user: User) -> bool:
    """Whether the credential in use has just ended. `QuerySet.update` and SQL make administrators unannounced."""
    password = user.password
    if user.is_superuser or user.is_staff:
        review(user)
    return user.password != password


@transaction.atomic
def review_under_lock(user: User) -> None:
    """For the moment of a change of roles: it waits for whoever is exposing the account just then."""
    stored = revocation.lock_account(user)
    standing = Exposure.objects.filter(user=user, ended=None)
    if stored is None or not standing:
        return
    roles = _roles_of(user)
    due = [each for each in standing if _is_due(each, roles) and each.applies_to(stored)]
    standing.filter(pk__in=[each.pk for each in due]).update(ended=(moment := timezone.now()))
    if grantor := _grantor.get():
        # A form takes one role away before it gives the next, and going from superuser to HR is no gain.
        grantor.reviewed.add(stored)
        for each in standing.all():
            standing.filter(pk=each.pk).update(roles=sorted({*each.roles, *roles}))
    else:
        standing.update(roles=roles)
    if ways := {each.way for each in due}:
        report = _end(stored, ways)
        User.objects.filter(pk=user.pk).update(email=stored.email, password=stored.password)
        user.email, user.password = stored.email, stored.password
        transaction.on_commit(partial(logger.warning, "%s", report))
        if grantor:
            grantor.reports[user.pk, moment] = report


def _roles_of(user: User) -> list[str]:
    return sorted(access.roles_by_user(user).get(user.pk, ()))


def _is_due(exposure: Exposure, roles: list[str]) -> bool:
    grantor = _grantor.get()
    # A superuser who gives the role could give themselves a new way in just as well.
    if grantor and grantor.user.is_superuser and grantor.user.pk == exposure.holder_id:
        return False
    return access.SUPERUSER not in exposure.roles and not set(roles) <= set(exposure.roles)


def _end(user: User, ways: set[str]) -> str:
    """Clears what was exposed, and says what that was and how the owner gets back in."""
    told = [
        _("%(username)s has a new role, and someone else may have had a way into the account.")
        % {"username": user.username},
        _("Earlier links to set its password no longer work."),
    ]
    if Exposure.Way.ADDRESS in ways:
        told.append(
            _("The address %(address)s was removed. If it is theirs, enter it again under Users.")
            % {"address": user.email}
        )
        user.email = ""
    if Exposure.Way.PASSWORD in ways:
        # Every session holds a hash of the password, and so ends with it.
        user.set_unusable_password()
        revocation.revoke_credentials(user)
        told.append(_("Its password, sessions, tokens, connected apps and calendar feeds have ended."))
    if not user.has_usable_password():
        told.append(
            _("To let them in, a superuser exports a link for them under Employees, or sets a password under Users.")
        )
    return " ".join(told)
