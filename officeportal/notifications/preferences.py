"""In which language a person is told, and of which kinds also by mail."""

from collections.abc import Collection

from django.contrib.auth.models import User

from officeportal.notifications.kinds import KINDS
from officeportal.notifications.models import Preference


def _stored(user: User) -> Preference:
    return Preference.objects.filter(user=user).first() or Preference()


def language_of(user: User) -> str | None:
    return _stored(user).language or None


def save_language(actor: User, language: str) -> None:
    Preference.objects.update_or_create(user=actor, defaults={"language": language})


def mailed_kinds(user: User) -> set[str]:
    return KINDS.keys() - set(_stored(user).muted_kinds)


def wanting_mail(users: Collection[User], kind: str) -> set[int]:
    """The keys of those whose `mailed_kinds` has it, in one query."""
    muted = Preference.objects.filter(user__in=users).values_list("user", "muted_kinds")
    return {user.pk for user in users} - {key for key, kinds in muted if kind in kinds} if kind in KINDS else set()


def save_mailed_kinds(actor: User, kinds: Collection[str]) -> None:
    Preference.objects.update_or_create(user=actor, defaults={"muted_kinds": sorted(KINDS.keys() - set(kinds))})
