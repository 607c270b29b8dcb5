"""Ends the ways into an account that outlive its password."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import transaction
from django.dispatch import Signal
from django.utils.translation import gettext as _
from oauth2_provider.models import AccessToken, Grant, RefreshToken

from officeportal.core.errors import PortalError

# user: the account. An app that hands out secrets of its own, such as calendar feeds, deletes them on this.
credentials_revoked = Signal()


def lock_account(user: User) -> User | None:
    """The account as stored. Ending its credentials and making new ones take turns on its row."""
    return User.objects.select_for_update(no_key=True).filter(pk=user.pk).first()


@contextmanager
def while_signed_in(user: User) -> Iterator[None]:
    """For making a credential: a request that began before its session was ended must not leave one behind."""
    with transaction.atomic():
        stored = lock_account(user)
        if stored is None or stored.password != user.password:
            raise PortalError(_("This account's password has just changed. Sign in again."), "forbidden")
        yield


@transaction.atomic
def revoke_credentials(user: User) -> None:
    """Personal tokens, connected apps and calendar feeds."""
    lock_account(user)
    user.tokens.all().delete()
    for model in (Grant, RefreshToken, AccessToken):
        model.objects.filter(user=user).delete()
    credentials_revoked.send(User, user=user)
