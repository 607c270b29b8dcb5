"""What bulk writes share."""

from collections.abc import Collection, Sequence
from typing import Any, Literal, Self

from django.contrib.auth.models import User
from django.db import connection
from django.db.models import Model
from django.utils import timezone
from django.utils.translation import gettext as _
from simple_history.utils import bulk_create_with_history, bulk_update_with_history, get_history_model_for_model

from officeportal.company import access
from officeportal.core.errors import PortalError

_BATCH = 5000
# The length of a history's column.
_REASON = 100


class NotedOutcome(str):
    """An outcome with a line for HR: what has changed or, beside "unchanged", where the row differs."""

    note: str

    def __new__(cls, outcome: str, note: str) -> Self:
        noted = super().__new__(cls, outcome)
        noted.note = note
        return noted


# What became of one row. A refused row does not stop the others.
Outcome = Literal["created", "updated", "unchanged"] | NotedOutcome | PortalError


def changed(subject: object, old: object, new: object, outcome: str = "updated") -> NotedOutcome:
    return NotedOutcome(outcome, f"{subject}: {old} → {new}")


def kept(subject: object, stored: object, offered: object) -> NotedOutcome:
    """What is stored stands against the row."""
    message = _("%(subject)s: the portal has %(stored)s, and the file has %(offered)s.")
    return NotedOutcome("unchanged", message % {"subject": subject, "stored": stored, "offered": offered})


def store_with_history(actor: User, rows: Collection[Model], changed_fields: list[str]) -> None:
    """Adds the new ones of these rows of one model, and updates the others."""
    new, old = [row for row in rows if row.pk is None], [row for row in rows if row.pk is not None]
    if new:
        bulk_create_with_history(new, type(new[0]), batch_size=_BATCH, default_user=access.stored(actor))
    if old:
        bulk_update_with_history(old, type(old[0]), changed_fields, batch_size=500, default_user=access.stored(actor))


def delete_with_history(actor: User, rows: Sequence[Model], reason: str = "") -> None:
    """For rows of one model that nothing refers to. The ORM would write each one's history with a query of its own."""
    if rows:
        _write_history(rows, "-", history_user=access.stored(actor), history_change_reason=reason[:_REASON] or None)
        with connection.cursor() as cursor:
            cursor.executemany(f"DELETE FROM {rows[0]._meta.db_table} WHERE id = %s", [(row.pk,) for row in rows])


def keep_first_version(rows: Collection[Model]) -> None:
    """Before HR changes a row that was stored without history. The history then tells a later file what it was."""
    for row in rows:
        if not _history_of(row).objects.filter(**_tracked_values(row)).exists():
            _write_history([row], "+", history_change_reason=_("As it was before the first change"))


def _history_of(row: Model) -> Any:
    return get_history_model_for_model(type(row))


def _tracked_values(row: Model) -> dict[str, Any]:
    return {field.attname: getattr(row, field.attname) for field in _history_of(row).tracked_fields}


def _write_history(rows: Sequence[Model], kind: str, **about: object) -> None:
    history, now = _history_of(rows[0]), timezone.now()
    history.objects.bulk_create(
        (history(history_type=kind, history_date=now, **about, **_tracked_values(row)) for row in rows), _BATCH
    )
