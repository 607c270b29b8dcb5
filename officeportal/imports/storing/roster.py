"""Adds and updates the people of a roster. A blank cell keeps the old value."""

from collections import Counter
from copy import copy
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.bulk import NotedOutcome
from attendance.models import Shift
from attendance.scheduling import rota
from officeportal.company.models import Employee
from officeportal.company.roster import save_employees
from officeportal.core.errors import PortalError
from officeportal.imports.batch import RosterRow, Who
from officeportal.imports.reading.headings import title_of
from officeportal.imports.storing.context import ImportContext, contradiction, differences
from officeportal.imports.storing.people import not_found, placeholder


@dataclass
class _Entry:
    """One person. Several rows may be about them, such as one for each change of shift."""

    employee: Employee
    before: Employee | None
    rows: list[RosterRow] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)
    shifts: dict[date | None, Shift] = field(default_factory=dict)
    changes: list[str] = field(default_factory=list)
    refusal: PortalError | None = None


def store_roster(context: ImportContext) -> None:
    if not context.batch.roster:
        return
    listed = {row.code.upper() for row in context.batch.roster}
    entries: dict[str, _Entry] = {}
    for row in context.batch.roster:
        with context.report.skipping(row.place):
            employee = _stored(context, row, listed)
            key = (employee.code if employee else row.code).upper()
            entry = entries.get(key) or _Entry(copy(employee) if employee else Employee(code=row.code), employee)
            _merge(context, entry, row)
            entries[key] = entry
    for entry in entries.values():
        if not entry.before:
            context.people.add(entry.employee)
    unlisted = _link_managers(context, list(entries.values()))
    _save(context, [*entries.values(), *unlisted])
    _assign_shifts(context, [entry for entry in entries.values() if not entry.refusal])
    _report(context, [*entries.values(), *unlisted])


def _stored(context: ImportContext, row: RosterRow, listed: set[str]) -> Employee | None:
    if employee := context.people.exactly(row.code):
        return employee
    employee = context.renumbered(row.code, row.values["name"]) if "name" in row.values else None
    if employee and employee.code.upper() not in listed:
        context.keep(employee, "code", row.code)
        return employee
    similar = [person for person in context.people.but_for_zeros(row.code) if person.code not in listed]
    same = [person for person in similar if person.name in (row.values.get("name", person.name), person.code)]
    if similar and len(same) != 1:
        raise PortalError(
            _("“%(code)s” differs from the ID of %(person)s only in leading zeros. Write the ID in full, as text.")
            % {"code": row.code, "person": similar[0]}
        )
    return same[0] if same else None


def _merge(context: ImportContext, entry: _Entry, row: RosterRow) -> None:
    values = dict(row.values)
    if not (entry.before or "name" in values or entry.rows):
        raise PortalError(_("%(column)s is empty.") % {"column": title_of("name")})
    for name in sorted(row.loose & values.keys()):
        if entry.before and getattr(entry.before, name) not in (None, values[name]):
            context.keep(entry.before, name, values.pop(name))
    if entry.before and values.get("clock_id") == entry.before.clock_id.lstrip("0"):
        values["clock_id"] = entry.before.clock_id
    if row.department:
        values["department"] = context.department(row.department)
    if row.manager:
        values["manager"] = row.manager
    shifts = {row.shift_from: context.shift(row.shift)} if row.shift else {}
    if entry.values | values != values | entry.values or entry.shifts | shifts != shifts | entry.shifts:
        raise contradiction(entry.rows[0].place)
    entry.rows.append(row)
    entry.values |= values
    entry.shifts |= shifts
    for name in values.keys() - {"manager"}:
        setattr(entry.employee, name, values[name])


def _link_managers(context: ImportContext, entries: list[_Entry]) -> list[_Entry]:
    """Gives the managers who are neither stored nor listed, if they may be added."""
    unlisted = []
    for entry in entries:
        if "manager" not in entry.values:
            continue
        who = Who(entry.values["manager"])
        try:
            manager = context.people.find(who)
            if manager is None and not context.create_missing:
                raise not_found(who)
        except PortalError as refusal:
            entry.refusal = PortalError(f"{title_of('managerId')}: {refusal.message}")
            continue
        if manager is None:
            context.people.add(manager := placeholder(who))
            unlisted.append(_Entry(manager, None))
        entry.employee.manager = manager
    return unlisted


def _save(context: ImportContext, entries: list[_Entry]) -> None:
    for entry in entries:
        if entry.before:
            entry.changes = differences(entry.before, entry.employee, entry.values)
    due = [entry for entry in entries if not entry.refusal and (entry.changes or not entry.before)]
    for entry, refusal in zip(due, save_employees(context.actor, [entry.employee for entry in due]), strict=True):
        entry.refusal = refusal


def _assign_shifts(context: ImportContext, entries: list[_Entry]) -> None:
    """With no date, a new person has the shift from the beginning, and anyone else from today."""
    today = timezone.localdate()
    wanted = [
        (entry, shift, start or (today if entry.before else None))
        for entry in entries
        for start, shift in entry.shifts.items()
    ]
    outcomes = rota.set_usual_shifts(context.actor, [(entry.employee, shift, start) for entry, shift, start in wanted])
    for (entry, _shift, _start), outcome in zip(wanted, outcomes, strict=True):
        if isinstance(outcome, PortalError):
            reason = _("The shift was not set, though the rest of the row was: %(cause)s")
            context.report.skip(entry.rows[-1].place, reason % {"cause": outcome.message})
        elif isinstance(outcome, NotedOutcome):
            entry.changes.append(outcome.note)


def _report(context: ImportContext, entries: list[_Entry]) -> None:
    outcomes: Counter[str] = Counter()
    for entry in entries:
        if entry.refusal:
            for row in entry.rows:
                context.report.skip(row.place, entry.refusal.message)
            continue
        outcomes["unchanged"] += len(entry.rows[1:])
        outcomes["created" if not entry.before else "updated" if entry.changes else "unchanged"] += 1
        if not entry.before:
            context.new_people.append(entry.employee)
        elif entry.changes:
            context.report.changes.append(f"{entry.before}: {'; '.join(entry.changes)}")
    context.report.counts.update({("employees", outcome): count for outcome, count in outcomes.items()})
