"""What a sign-in alone says about its user. `company.access` adds what follows from their employee record."""

from django.contrib.auth.models import AnonymousUser, User
from django.db import connection
from django.utils.translation import gettext as _

from officeportal.core.errors import PortalError

HR_GROUP = "HR"
_IN_GROUP = """
SELECT 1 FROM auth_user_groups membership JOIN auth_group ON auth_group.id = membership.group_id
WHERE membership.user_id = %s AND auth_group.name = %s
"""


def stored(actor: User) -> User | None:
    """The actor as a foreign key's value."""
    return actor if actor.pk else None


def name_of(user: User) -> str:
    return user.first_name or user.username


def is_hr(user: User | AnonymousUser) -> bool:
    if user.is_superuser:
        return True
    # Asked on most calls, where the ORM would take several times longer to write this than it takes to run.
    with connection.cursor() as cursor:
        cursor.execute(_IN_GROUP, [user.pk, HR_GROUP])
        return cursor.fetchone() is not None


def require_hr(actor: User) -> None:
    if not is_hr(actor):
        raise PortalError(_("Only HR may do this. Ask HR to do it for you."), "forbidden")
