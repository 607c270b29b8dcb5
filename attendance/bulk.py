"""What bulk writes share."""

from collections.abc import Collection
from typing import Literal

from django.contrib.auth.models import User
from django.db.models import Model
from simple_history.utils import bulk_create_with_history, bulk_update_with_history

from officeportal.company import access
from officeportal.core.errors import PortalError

# What became of one row. A refused row does not stop the others.
Outcome = Literal["created", "updated", "unchanged"] | PortalError


def store_with_history(actor: User, rows: Collection[Model], changed_fields: list[str]) -> None:
    """Adds the new ones of these rows of one model, and updates the others."""
    new, old = [row for row in rows if row.pk is None], [row for row in rows if row.pk is not None]
    if new:
        bulk_create_with_history(new, type(new[0]), batch_size=500, default_user=access.stored(actor))
    if old:
        bulk_update_with_history(old, type(old[0]), changed_fields, batch_size=500, default_user=access.stored(actor))
