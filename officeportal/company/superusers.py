"""Keeps the company from losing its last superuser, whom only a command on the server could replace."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from officeportal.company import access
from officeportal.core.errors import PortalError


def lock() -> None:
    """Of two changes that would each leave the other's superuser as the last, the second waits here."""
    list(User.objects.filter(is_superuser=True).order_by("pk").select_for_update(no_key=True).values_list("pk"))


def _reliability(user: User) -> tuple[bool, bool]:
    employee = access.employee_of(user)
    return user.has_usable_password(), not employee or employee.stays


def _most_reliable() -> tuple[bool, ...]:
    superusers = User.objects.filter(is_superuser=True).select_related("employee")
    return max(map(_reliability, filter(access.can_sign_in, superusers)), default=())


@contextmanager
def keeping_one() -> Iterator[None]:
    """Undoes and refuses what takes away the last superuser who can sign in, has a password and is not leaving."""
    with transaction.atomic():
        lock()
        before = _most_reliable()
        yield
        if _most_reliable() < before:
            raise PortalError(
                _(
                    "This would leave no superuser who can sign in. First make another, who has a password and no "
                    "last day."
                ),
                "conflict",
            )
