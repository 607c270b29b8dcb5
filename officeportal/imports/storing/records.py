"""Shifts, groups and rooms. A row updates the record that its first column names, and a blank cell keeps a value."""

from collections.abc import Callable
from copy import copy
from typing import TypeVar

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Model
from django.utils.translation import gettext as _

from attendance.models import AttendanceGroup, Shift
from attendance.scheduling import groups, shifts
from meetingrooms import rooms
from meetingrooms.models import Room
from officeportal.core.errors import PortalError
from officeportal.core.history import differences
from officeportal.imports.batch import RecordRow
from officeportal.imports.reading.headings import title_of
from officeportal.imports.report import Place
from officeportal.imports.storing.context import ImportContext, contradiction

Stored = TypeVar("Stored", bound=Model)


def store_shifts(context: ImportContext) -> None:
    _store(context, "shifts", context.batch.shifts, Shift, "name", _save_shift, needs="hours")


def store_groups(context: ImportContext) -> None:
    _store(context, "groups", context.batch.groups, AttendanceGroup, "name", groups.save_group)


def store_rooms(context: ImportContext) -> None:
    _store(context, "rooms", context.batch.rooms, Room, "code", rooms.save_room, needs="capacity")


def _save_shift(actor: User, shift: Shift) -> None:
    """A list of shifts may have a line for 休, which a rota would never read as that shift."""
    if not shift.pk:
        shifts.require_pattern_name(shift.name)
    shifts.save_shift(actor, shift)


def _store(
    context: ImportContext,
    kind: str,
    rows: list[RecordRow],
    model: type[Stored],
    key: str,
    save: Callable[[User, Stored], None],
    *,
    needs: str = "",
) -> None:
    """`needs` is the column, and field, that a new record must have."""
    stored = {getattr(record, key).casefold(): record for record in model._default_manager.all()} if rows else {}
    first_rows: dict[str, Place] = {}
    for place, name, values in rows:
        before, changes = stored.get(name.casefold()), []
        record = copy(before) if before else model(**{key: name})
        for field, value in values.items():
            setattr(record, field, value)
        with context.report.skipping(place):
            if needs and not (before or needs in values):
                raise PortalError(_("%(column)s is empty.") % {"column": title_of(needs)})
            if not before or differences(before, record, values):
                # Only the service knows the form in which a value is stored, so a change is made to be compared.
                with transaction.atomic():
                    save(context.actor, record)
                    changes = differences(before, record, values) if before else []
                    if changes and (earlier := first_rows.get(name.casefold())):
                        raise contradiction(earlier)
                    transaction.set_rollback(before is not None and not changes)
            if changes or not before:
                stored[name.casefold()] = record
            first_rows.setdefault(name.casefold(), place)
            context.report.counts[kind, "updated" if changes else "unchanged" if before else "created"] += 1
            context.report.changes += [f"{before}: {'; '.join(changes)}"] if changes else []
