"""Hears of roles and addresses however they are given: in any admin page, by a command or by code."""

from collections.abc import Collection
from typing import Any

from django.contrib.auth.models import Group, Permission, User
from django.db.models import Model, QuerySet
from django.db.models.signals import m2m_changed, post_save
from django.dispatch import receiver

from officeportal.accounts.exposures import ending, recording
from officeportal.accounts.models import Exposure
from officeportal.company.signals import addresses_set


@receiver(addresses_set)
def record_addresses(author: User | None, users: list[User], **kwargs: Any) -> None:
    recording.record(Exposure.Way.ADDRESS, author, users)


@receiver(post_save, sender=User)
def review_saved_user(instance: User, created: bool, update_fields: Collection[str] | None, **kwargs: Any) -> None:
    if not created and (update_fields is None or {"is_superuser", "is_staff"} & set(update_fields)):
        ending.review(instance)


@receiver(post_save, sender=Group)
def review_renamed_group(instance: Group, created: bool, **kwargs: Any) -> None:
    if not created:
        _review_all(instance.user_set.all())


@receiver(m2m_changed, sender=User.groups.through)
@receiver(m2m_changed, sender=User.user_permissions.through)
@receiver(m2m_changed, sender=Group.permissions.through)
def review_members(instance: Model, action: str, model: type[Model], pk_set: set[int] | None, **kwargs: Any) -> None:
    if not action.startswith("post_"):
        return
    if isinstance(instance, User):
        ending.review_under_lock(instance)
    elif pk_set is None:
        # Cleared from the other side, which does not say whom that touched.
        _review_all(User.objects.filter(pk__in=Exposure.objects.filter(ended=None).exclude(roles=[]).values("user")))
    elif model is User:
        _review_all(User.objects.filter(pk__in=pk_set))
    else:
        _review_all(User.objects.filter(groups__in=[instance.pk] if model is Permission else pk_set))


def _review_all(users: QuerySet[User]) -> None:
    for user in users.order_by("pk"):
        ending.review_under_lock(user)
