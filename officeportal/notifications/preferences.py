"""In which language a person is told, and of which kinds also by mail or by bot."""

from collections.abc import Collection
from typing import Literal

from django.contrib.auth.models import User

from officeportal.notifications.kinds import KINDS
from officeportal.notifications.models import Preference

Delivery = Literal["mail", "bot"]
_MUTED: dict[Delivery, str] = {"mail": "muted_kinds", "bot": "muted_bot_kinds"}


def _stored(user: User) -> Preference:
    return Preference.objects.filter(user=user).first() or Preference()


def language_of(user: User) -> str | None:
    return _stored(user).language or None


def save_language(actor: User, language: str) -> None:
    Preference.objects.update_or_create(user=actor, defaults={"language": language})


def chosen_kinds(user: User, by: Delivery) -> set[str]:
    return KINDS.keys() - set(getattr(_stored(user), _MUTED[by]))


def wanting(users: Collection[User], kind: str, by: Delivery) -> set[int]:
    """The keys of those whose `chosen_kinds` has it, in one query."""
    muted = Preference.objects.filter(user__in=users).values_list("user", _MUTED[by])
    return {user.pk for user in users} - {key for key, kinds in muted if kind in kinds} if kind in KINDS else set()


def save_chosen_kinds(actor: User, kinds: Collection[str], by: Delivery) -> None:
    Preference.objects.update_or_create(user=actor, defaults={_MUTED[by]: sorted(KINDS.keys() - set(kinds))})
