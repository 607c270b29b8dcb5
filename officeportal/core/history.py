"""Who changed a record, why, and what changed."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import models
from django.utils.translation import gettext as _

from officeportal.core.roles import stored

# The width of the library's column.
_LONGEST_REASON = 100


class Attributed(models.Model):
    """For a model with `HistoricalRecords`, which reads these two attributes when the record is saved."""

    _history_user: User | None
    _change_reason: str

    class Meta:
        abstract = True

    def save_as(self, actor: User) -> None:
        self._history_user = stored(actor)
        self.save()

    def delete_as(self, actor: User) -> None:
        self._history_user = stored(actor)
        self.delete()

    def explain_change(self, reason: str) -> None:
        self._change_reason = reason if len(reason) <= _LONGEST_REASON else f"{reason[: _LONGEST_REASON - 1]}…"


def differences(before: models.Model, after: models.Model, fields: Iterable[str]) -> list[str]:
    labels = {field.name: field.verbose_name for field in after._meta.fields}
    pairs = ((field, getattr(before, field), getattr(after, field)) for field in fields)
    return [f"{labels[field]}: {shown_value(old)} → {shown_value(new)}" for field, old, new in pairs if old != new]


def shown_value(value: object) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return "—" if value in (None, "") else str(value)
