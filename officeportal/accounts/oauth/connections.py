"""The apps that a person has let in."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from oauth2_provider.models import (
    AccessToken,
    Application,
    Grant,
    RefreshToken,
    clear_expired,
    refresh_token_expire_timedelta,
)


@dataclass
class Connection:
    key: int
    name: str
    renewed: datetime
    may_write: bool = False


def connections_of(user: User) -> list[Connection]:
    renewable_since = timezone.now() - refresh_token_expire_timedelta()
    live = AccessToken.objects.filter(user=user, refresh_token__isnull=False, expires__gt=renewable_since)
    found: dict[int, Connection] = {}
    for token in live.select_related("application").order_by("-created"):
        app = token.application
        found.setdefault(app.pk, Connection(app.pk, str(app), token.created)).may_write |= "write" in token.scopes
    return list(found.values())


@transaction.atomic
def disconnect(user: User, key: int) -> None:
    for model in (Grant, RefreshToken, AccessToken):
        model.objects.filter(user=user, application=key).delete()


def forget_unused(before: datetime) -> None:
    """Drops dead tokens, and the apps registered before then that nobody is connected to."""
    clear_expired()
    Application.objects.filter(created__lt=before, refreshtoken=None, grant=None).delete()
