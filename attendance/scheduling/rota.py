"""Writes to who works which shift: usual shifts and rota entries."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.bulk import Outcome, changed, keep_first_version, kept, store_with_history
from attendance.closing.guards import ClosedMonths, lock_people, refusal
from attendance.models import RotaEntry, Shift, ShiftAssignment
from attendance.reports.facts import load_schedules, rows_of
from attendance.rules.groups import NoShift, Plan
from attendance.rules.minutes import ONE_DAY
from attendance.rules.schedule import Schedule
from attendance.scheduling.closed_days import ClosedDays, require_open_from_start
from attendance.scheduling.notices import DayChange, tell_of_changes, telling_of_changes, telling_of_dated_rows
from attendance.scheduling.overlaps import refuse_overlaps, whole_schedules, why_overlapping
from attendance.wording import plan_name
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError, validate

RotaRow = tuple[int, date, Shift | NoShift | None]
_NOT_SET = object()


def as_plan(shift: Shift | NoShift | None) -> Plan:
    return shift.as_rule() if isinstance(shift, Shift) else shift


@transaction.atomic
def save_assignment(actor: User, assignment: ShiftAssignment) -> None:
    access.require_hr(actor)
    validate(assignment)
    versions = [assignment, *ShiftAssignment.objects.filter(pk=assignment.pk)]
    lock_people([version.employee_id for version in versions])
    for version in versions:
        require_open_from_start(version)
    people = {version.employee for version in versions}
    with telling_of_changes(actor, people, [version.start_date for version in versions]):
        assignment.save()
        refuse_overlaps(people)


@transaction.atomic
def delete_assignment(actor: User, assignment: ShiftAssignment) -> None:
    access.require_hr(actor)
    lock_people([assignment.employee_id])
    require_open_from_start(assignment)
    with telling_of_changes(actor, [assignment.employee], [assignment.start_date]):
        assignment.delete()
        refuse_overlaps([assignment.employee])


@transaction.atomic
def set_usual_shifts(
    actor: User, rows: Sequence[tuple[Employee, Shift, date | None]], *, tell: bool = True
) -> list[Outcome]:
    """Gives each person a usual shift from a date on, or with None from the beginning."""
    access.require_hr(actor)
    lock_people({person.pk for person, _shift, _start in rows})
    schedules = whole_schedules({person for person, _shift, _start in rows})
    closed = ClosedDays(schedules)
    stored = {(each.employee_id, each.start_date): each for each in rows_of(ShiftAssignment, schedules)}
    assigned: dict[tuple[int, date | None], ShiftAssignment] = {}
    outcomes: list[Outcome] = []
    for person, shift, start in rows:
        schedule, since, key = schedules[person.pk], start or date.min, (person.pk, start)
        if (former := schedule.usual_on(since)).name == shift.name:
            outcomes.append("unchanged")
            continue
        before, schedule.usual = schedule.usual, schedule.usual | {since: shift.as_rule()}
        dates = [day for day in schedule.changes if day >= since]
        if error := closed.why_reached(person.pk, since, before) or why_overlapping(person, schedule, dates):
            schedule.usual = before
            outcomes.append(error)
            continue
        assigned[key] = stored.get(key) or ShiftAssignment(employee=person, start_date=start)
        assigned[key].shift = shift
        subject = _("shift from %(date)s") % {"date": start} if start else _("shift")
        outcomes.append(changed(subject, plan_name(former), shift, "updated" if since in before else "created"))
    with telling_of_dated_rows(actor, assigned.values() if tell else (), (row[0] for row in rows)):
        store_with_history(actor, assigned.values(), ["shift"])
    return outcomes


@transaction.atomic
def save_rota_entry(actor: User, entry: RotaEntry) -> None:
    access.require_hr(actor)
    validate(entry)
    if entry.shift and entry.is_free:
        raise PortalError(_("A day has a shift or free hours, not both."))
    versions = [entry, *RotaEntry.objects.filter(pk=entry.pk)]
    lock_people([version.employee_id for version in versions])
    ClosedMonths().require_open(version.date for version in versions)
    keep_first_version(versions[1:])
    entry.is_exported = False
    people = {version.employee for version in versions}
    with telling_of_changes(actor, people, [version.date for version in versions]):
        entry.save()
        refuse_overlaps(people)


def delete_rota_entry(actor: User, entry: RotaEntry) -> None:
    delete_rota_entries(actor, [entry])


@transaction.atomic
def delete_rota_entries(actor: User, entries: Collection[RotaEntry]) -> None:
    """As one act: overlaps are judged with all of them gone, and each person is told once."""
    access.require_hr(actor)
    people, dates = {entry.employee for entry in entries}, {entry.date for entry in entries}
    lock_people([person.pk for person in people])
    ClosedMonths().require_open(dates)
    with telling_of_changes(actor, people, dates):
        for entry in entries:
            entry.delete()
        refuse_overlaps(people)


@transaction.atomic
def store_rota(
    actor: User, rows: Sequence[RotaRow], *, exported: bool = False, may_replace: bool = True
) -> list[Outcome]:
    """Sets people's shifts on dates; None is rest. Overlaps are judged with the whole list in place.

    Rows that another system has `exported` leave alone the days that HR has set or cleared.
    """
    access.require_hr(actor)
    if not rows:
        return []
    lock_people({person for person, _day, _shift in rows})
    closed = ClosedMonths().months
    people = Employee.objects.in_bulk({person for person, _day, _shift in rows})
    dates = {day for _person, day, _shift in rows}
    schedules = load_schedules(people.values(), min(dates), max(dates))
    rules = {shift: as_plan(shift) for shift in {shift for _person, _day, shift in rows}}
    by_hr = _days_set_by_hr(people, min(dates), max(dates)) if exported else set()
    outcomes: list[Outcome] = []
    first_rows: dict[tuple[int, date], int] = {}
    for index, (person, day, shift) in enumerate(rows):
        stored = schedules[person].rota
        earlier = first_rows.setdefault((person, day), index)
        if rows[earlier][2] != shift:
            outcomes.append(PortalError(_("An earlier row gives this person another shift on %(day)s.") % {"day": day}))
        elif stored.get(day, _NOT_SET) == rules[shift] or earlier != index:
            outcomes.append("unchanged")
        elif (person, day) in by_hr or (day in stored and not may_replace):
            now = plan_name(stored[day]) if day in stored else _("no rota entry")
            outcomes.append(kept(f"{people[person]} {day}", now, plan_name(rules[shift])))
        elif day.replace(day=1) in closed:
            outcomes.append(refusal(day))
        elif day in stored:
            outcomes.append(changed(f"{people[person]} {day}", plan_name(stored[day]), plan_name(rules[shift])))
        else:
            outcomes.append("created")
    changes = {index: row for index, row in enumerate(rows) if outcomes[index] in ("created", "updated")}
    today = timezone.localdate()
    coming = {
        index: (person, DayChange(day, schedules[person].plan_on(day), rules[shift]))
        for index, (person, day, shift) in changes.items()
        if day >= today
    }
    for index, error in _overlapping_rows(changes, people, schedules).items():
        outcomes[index] = error
        del changes[index]
    upsert_entries(
        RotaEntry(employee_id=person, date=day, is_exported=exported).planned(shift)
        for person, day, shift in changes.values()
    )
    tell_of_changes(actor, (change for index, change in coming.items() if index in changes))
    return outcomes


def upsert_entries(entries: Iterable[RotaEntry]) -> None:
    """Each takes the place and the key of what its person has on its date. It checks nothing, and writes no history."""
    RotaEntry.objects.bulk_create(
        entries,
        batch_size=2000,
        update_conflicts=True,
        update_fields=["shift", "is_free", "is_exported"],
        unique_fields=["employee", "date"],
    )


def _days_set_by_hr(people: Collection[int], first: date, last: date) -> set[tuple[int, date]]:
    """No file writes a rota's history, so a day that is there was set, moved or deleted by hand."""
    own = rows_of(RotaEntry, people).filter(is_exported=False)
    return {
        day
        for days in (own, RotaEntry.history)
        for day in days.filter(date__range=(first, last)).values_list("employee", "date")
    }


def _overlapping_rows(
    changes: dict[int, RotaRow], people: dict[int, Employee], schedules: dict[int, Schedule]
) -> dict[int, PortalError]:
    """Of two rows that overlap, the later is refused. What it would have replaced may overlap in its turn."""
    rules = {shift: as_plan(shift) for shift in {row[2] for row in changes.values()}}
    before = {person: dict(schedule.rota) for person, schedule in schedules.items()}
    for person, day, shift in changes.values():
        schedules[person].rota[day] = rules[shift]
    indexes = {(person, day): index for index, (person, day, _shift) in changes.items()}
    refused = {}
    unchecked = list(indexes)
    while unchecked:
        person, day = key = unchecked.pop()
        schedule = schedules[person]
        if key in indexes and (error := why_overlapping(people[person], schedule, [day])):
            refused[indexes.pop(key)] = error
            del schedule.rota[day]
            if day in before[person]:
                schedule.rota[day] = before[person][day]
            unchecked += [(person, day - ONE_DAY), (person, day + ONE_DAY)]
    return refused
