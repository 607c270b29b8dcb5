"""Finds out whom a bearer token stands for: a personal token, the assistant's signed one, or an OAuth app's."""

from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any, Literal
from uuid import UUID

from django.contrib.auth.models import User
from django.core import signing
from django.db.models import F, Q
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _
from oauth2_provider.models import AccessToken

from officeportal.accounts import tokens
from officeportal.accounts.exposures import ending
from officeportal.accounts.oauth.addresses import names_resource
from officeportal.company import access
from officeportal.core.errors import PortalError

_SIGNED_PREFIX = "ops_"
_SIGNED_LIFE = timedelta(minutes=30)
_SALT = "officeportal.accounts.credentials"
_MAY_HAVE_LEFT = "(employee.end_date IS NOT NULL OR employee.earlier_employment <> '[]') AS may_have_left"
# Asked on every call, where the ORM would take several times longer to write them than they take to run.
_USER = f"""
SELECT account.*, {_MAY_HAVE_LEFT}
FROM auth_user account LEFT JOIN company_employee employee ON employee.user_id = account.id
WHERE account.id = %s
"""
_TOKEN_HOLDER = f"""
SELECT account.*, {_MAY_HAVE_LEFT}, token.name AS token_name, token.read_only
FROM accounts_token token
JOIN auth_user account ON account.id = token.user_id
LEFT JOIN company_employee employee ON employee.user_id = account.id
WHERE token.digest = %s AND (token.expires IS NULL OR token.expires > %s)
"""


@dataclass(frozen=True)
class Credential:
    user: User
    read_only: bool
    kind: Literal["token", "assistant", "oauth", "stdio"]
    # The token's or the app's name.
    name: str = ""
    # For the assistant: where the person chatting is.
    address: str | None = None
    # What `recheck` looks for: the token's hash and, of an app's, the family that its renewals belong to.
    digest: str = field(default="", repr=False)
    family: UUID | None = field(default=None, repr=False)


def sign_credential(user: User, *, read_only: bool, address: str | None) -> str:
    """A short-lived bearer token with which the assistant calls `/mcp`, and nothing else, as the person chatting."""
    return _SIGNED_PREFIX + signing.dumps([user.pk, read_only, address], salt=_SALT)


def bearer_of(request: HttpRequest) -> str | None:
    scheme, _space, secret = request.META.get("HTTP_AUTHORIZATION", "").strip().partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


def personal_credential(secret: str) -> Credential | None:
    """What the API and downloads accept."""
    return _token_credential(tokens.digest(secret))


def _token_credential(digest: str) -> Credential | None:
    user = _current_user(_TOKEN_HOLDER, digest, timezone.now())
    return Credential(user, bool(user.read_only), "token", user.token_name, digest=digest) if user else None


def _assistant_credential(secret: str) -> Credential | None:
    try:
        key, read_only, address = signing.loads(secret.removeprefix(_SIGNED_PREFIX), salt=_SALT, max_age=_SIGNED_LIFE)
    except signing.BadSignature:
        return None
    user = _current_user(_USER, key)
    return Credential(user, read_only, "assistant", address=address) if user else None


def stdio_credential(user: User, *, read_only: bool) -> Credential:
    if (current := _current_user(_USER, user.pk)) is None:
        raise PortalError(_("%(username)s has left or is switched off.") % {"username": user.username}, "forbidden")
    return Credential(current, read_only, "stdio")


def _current_user(query: str, *parameters: object) -> Any:
    """The user whom the query finds, with its other columns, if they may sign in."""
    user: Any
    for user in User.objects.raw(query, parameters):
        # Few have a last day, so the employee is seldom read.
        if user.is_active and (not user.may_have_left or access.can_sign_in(user)) and not ending.shuts_out(user):
            return user
    return None


def _app_credential(secret: str, resource: str) -> Credential | None:
    issued = AccessToken.objects.select_related("user__employee", "application")
    issued = issued.annotate(family=F("refresh_token__token_family"))
    token = issued.filter(token_checksum=tokens.digest(secret), user__isnull=False).first()
    if token is None or token.is_expired() or not token.scopes or not access.can_sign_in(token.user):
        return None
    # The toolkit's own check lets a token that names no resource pass anywhere.
    if not names_resource(token.resource, resource) or ending.shuts_out(token.user):
        return None
    read_only, name = "write" not in token.scopes, str(token.application)
    return Credential(token.user, read_only, "oauth", name, digest=token.token_checksum, family=token.family)


def mcp_credential(secret: str, resource: str) -> Credential | None:
    """What `/mcp`, at the address `resource`, accepts."""
    if secret.startswith(tokens.PREFIX):
        return personal_credential(secret)
    if secret.startswith(_SIGNED_PREFIX):
        return _assistant_credential(secret)
    return _app_credential(secret, resource)


def recheck(credential: Credential) -> Credential | None:
    """The credential as it stands now, for a stream or a question that outlasts the request that brought it.

    An app's token and the assistant's are renewed as a matter of course, so their own expiry ends nothing.
    """
    if credential.kind == "token":
        return _token_credential(credential.digest)
    if credential.kind == "oauth":
        unexpired = Q(token_checksum=credential.digest, expires__gt=timezone.now())
        live = Q(refresh_token__token_family=credential.family) if credential.family else unexpired
        if not AccessToken.objects.filter(live, user=credential.user).exists():
            return None
    user = _current_user(_USER, credential.user.pk)
    return replace(credential, user=user) if user else None
