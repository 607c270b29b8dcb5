"""Personal bearer tokens. Only a digest is stored, so a token can be shown once and never again."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from officeportal.accounts.models import Token
from officeportal.company import access
from officeportal.core.errors import PortalError, validate

PREFIX = "opt_"
MOST_DAYS = 36_500


def digest(secret: str) -> str:
    # A random secret of this length needs no slow hash.
    return hashlib.sha256(secret.encode()).hexdigest()


def issue_token(user: User, *, name: str = "create_token", read_only: bool = False, days: int | None = None) -> str:
    """Stores a new token for the user and returns its secret. Without `days` it lasts until revoked."""
    if not access.can_sign_in(user):
        raise PortalError(_("%(username)s has left or is switched off.") % {"username": user.username}, "forbidden")
    if days is not None and not 1 <= days <= MOST_DAYS:
        raise PortalError(_("A token lasts from 1 to %(most)d days.") % {"most": MOST_DAYS})
    secret = PREFIX + secrets.token_urlsafe(32)
    expires = timezone.now() + timedelta(days) if days else None
    token = Token(user=user, name=name, digest=digest(secret), read_only=read_only, expires=expires)
    validate(token)
    token.save()
    return secret


def revoke_token(actor: User, token: Token) -> None:
    if token.user != actor:
        access.require_account_control(actor, token.user)
    token.delete()
