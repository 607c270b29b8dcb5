"""One-use codes, with which a signed-in user shows a bot who they are."""

import re
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from officeportal.accounts import revocation, tokens
from officeportal.accounts.identities import links
from officeportal.accounts.models import LinkCode, OutsideIdentity
from officeportal.core.errors import PortalError
from officeportal.core.notation import plain

LIFE_MINUTES = 10
# None that look alike.
_ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
_CODE = re.compile(r"LINK-[A-Z0-9]{4}-[A-Z0-9]{4}")


def issue(actor: User) -> str:
    """It replaces their earlier one."""
    code = f"LINK-{get_random_string(4, _ALPHABET)}-{get_random_string(4, _ALPHABET)}"
    fields = {"digest": tokens.digest(code), "expires": timezone.now() + timedelta(minutes=LIFE_MINUTES)}
    with revocation.while_signed_in(actor):
        LinkCode.objects.update_or_create(user=actor, defaults=fields)
    return code


def found_in(message: str) -> str | None:
    match = _CODE.search(plain(message).upper())
    return match[0] if match else None


@transaction.atomic
def redeem(code: str, account: links.OutsideAccount) -> OutsideIdentity:
    live = LinkCode.objects.filter(digest=tokens.digest(code), expires__gt=timezone.now())
    stored = live.select_related("user__employee").first()
    # The account is locked before its code, as it is when its credentials are revoked.
    if not (stored and revocation.lock_account(stored.user) and live.delete()[0]):
        raise PortalError(_("That code is wrong, has expired or has been used."), "forbidden")
    return links.link_as_owner(stored.user, account)
