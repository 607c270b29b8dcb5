"""Who changed a record, and why, for its history."""

from django.contrib.auth.models import User
from django.db import models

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
