from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandError
from django.http import HttpRequest
from django.utils.translation import gettext as _

from officeportal.company import access


def user_named(username: str) -> User:
    """The user whom a command acts as, by username in any letter case or by employee ID."""
    users = User.objects.select_related("employee")
    lookups = ("username", "username__iexact", "employee__code__iexact")
    user = next(filter(None, (users.filter(**{lookup: username}).first() for lookup in lookups)), None)
    if user is None:
        raise CommandError(_("There is no user named “%(username)s”.") % {"username": username})
    if not access.can_sign_in(user):
        raise CommandError(_("%(username)s has left or is switched off.") % {"username": user.username})
    return user


def lockout_key(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """One key for every spelling that signs in as one user. The database matches them in upper case."""
    return str((credentials or request.POST).get("username", "")).strip().upper().casefold()
