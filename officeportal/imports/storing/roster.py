"""Adds and updates the people of a roster. A blank cell keeps the old value."""

from collections import Counter
from copy import copy

from django.utils.translation import gettext as _

from officeportal.company import rehires
from officeportal.company.models import Employee
from officeportal.company.roster import save_employees
from officeportal.core.errors import PortalError
from officeportal.core.history import differences
from officeportal.imports.batch import RosterRow, Who
from officeportal.imports.reading.headings import title_of
from officeportal.imports.storing import dated
from officeportal.imports.storing.careers import Career
from officeportal.imports.storing.context import ImportContext
from officeportal.imports.storing.dated import RosterEntry
from officeportal.imports.storing.people import not_found, placeholder


def store_roster(context: ImportContext) -> None:
    if not context.batch.roster:
        return
    listed = {row.code.upper() for row in context.batch.roster}
    entries: dict[str, RosterEntry] = {}
    for row in context.batch.roster:
        with context.report.skipping(row.place):
            before = _stored(context, row, listed)
            key = (before.code if before else row.code).upper()
            entry = entries.get(key) or RosterEntry(
                copy(before) if before else Employee(code=row.code), before, Career(before)
            )
            _merge(context, entry, row)
            entries[key] = entry
    for entry in entries.values():
        _fill(context, entry)
        if not entry.before:
            context.people.add(entry.employee)
    unlisted = _link_managers(context, list(entries.values()))
    _save(context, [*entries.values(), *unlisted])
    saved = [entry for entry in entries.values() if not entry.refusal]
    dated.transfer_further(context, saved)
    dated.join_groups(context, saved)
    dated.assign_shifts(context, saved)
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


def _merge(context: ImportContext, entry: RosterEntry, row: RosterRow) -> None:
    values = dict(row.values)
    if not (entry.before or "name" in values or entry.rows):
        raise PortalError(_("%(column)s is empty.") % {"column": title_of("name")})
    for name in sorted(row.loose & values.keys()):
        if entry.before and getattr(entry.before, name) not in (None, values[name]):
            context.keep(entry.before, name, values.pop(name))
    if entry.before and values.get("clock_id") == entry.before.clock_id.lstrip("0"):
        values["clock_id"] = entry.before.clock_id
    if row.department and (department := context.department(row.department)):
        values["department"] = department
    if row.manager:
        values["manager"] = row.manager
    if row.group:
        values["group"] = row.group
    if row.shift:
        values["shift"] = context.shift(row.shift)
    entry.career.add(row.place, row.effective, values)
    entry.rows.append(row)


def _fill(context: ImportContext, entry: RosterEntry) -> None:
    entry.values = entry.career.values
    for name in entry.values.keys() - {"manager"}:
        setattr(entry.employee, name, entry.values[name])
    entry.career.add_earlier_employment(entry.employee)
    if entry.before:
        rehires.keep_earlier_period(entry.employee, entry.before)
        if outdated := entry.career.outdated:
            name = "hire_date" if "hire_date" in outdated else "end_date"
            context.keep(entry.before, name, outdated[name])
    entry.departments = entry.steps("department")


def _link_managers(context: ImportContext, entries: list[RosterEntry]) -> list[RosterEntry]:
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
            unlisted.append(RosterEntry(manager, None, Career(None)))
        entry.employee.manager = manager
    return unlisted


def _save(context: ImportContext, entries: list[RosterEntry]) -> None:
    timelines, due, dates = dated.timelines_of(entries), [], []
    for entry in (entry for entry in entries if not entry.refusal):
        day = None
        if entry.before:
            ended = ["end_date"] if entry.is_rehire else []
            entry.changes = differences(entry.before, entry.employee, dict.fromkeys([*entry.values, *ended]))
            if entry.is_rehire:
                period = rehires.period_text(*entry.employee.periods[-2])
                entry.changes.append(_("rehired after %(period)s") % {"period": period})
            if step := dated.next_department(context, entry, timelines[entry.before.pk]):
                _place, day, notes = step
                entry.changes += notes
        elif entry.departments:
            entry.employee.department = entry.departments.pop(0)[2]
        if entry.changes or not entry.before:
            due.append(entry)
            dates.append(day)
    refusals = save_employees(context.actor, [entry.employee for entry in due], dates)
    for entry, refusal in zip(due, refusals, strict=True):
        entry.refusal = refusal


def _report(context: ImportContext, entries: list[RosterEntry]) -> None:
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
