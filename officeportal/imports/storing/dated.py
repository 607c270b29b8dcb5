"""A roster's departments, groups and shifts, each of which holds from a date on."""

from copy import copy
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.bulk import NotedOutcome, Outcome, kept
from attendance.models import AttendanceGroup, Shift
from attendance.reports.facts import load_schedules
from attendance.rules.schedule import Schedule
from attendance.scheduling import groups, rota
from officeportal.company.models import Department, Employee
from officeportal.company.roster import save_employees
from officeportal.company.transfers import Move, Timeline, load_timelines
from officeportal.core.errors import PortalError
from officeportal.core.history import differences
from officeportal.imports.batch import RosterRow
from officeportal.imports.reading.values import means_no_group
from officeportal.imports.report import Place
from officeportal.imports.storing.advice import some_of
from officeportal.imports.storing.careers import Career
from officeportal.imports.storing.context import ImportContext


@dataclass
class RosterEntry:
    """One person, and the rows that are about them."""

    employee: Employee
    before: Employee | None
    career: Career
    rows: list[RosterRow] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)
    # Those that are still to be stored.
    departments: list[tuple[date | None, Place, Department]] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    refusal: PortalError | None = None

    @property
    def is_rehire(self) -> bool:
        return len(self.employee.periods) > (len(self.before.periods) if self.before else 1)

    @property
    def present(self) -> date:
        """Today or, for someone who is to come back, the day on which they do."""
        return self.employee.periods[-1][0] if self.employee.awaits_rehire else timezone.localdate()

    def steps(self, name: str) -> list[tuple[date | None, Place, Any]]:
        return [(day, *step) for day, step in self.career.by_date(name, is_rehire=self.is_rehire).items()]

    def start(self, day: date | None) -> date | None:
        """With no date, a new person has a shift or a group from the beginning, and anyone else from today."""
        return day or (self.present if self.before else None)


def timelines_of(entries: list[RosterEntry]) -> dict[int, Timeline]:
    people = [entry.employee for entry in entries if entry.employee.pk]
    return {person.pk: Timeline(person.department) for person in people} | load_timelines(people)


def next_department(
    context: ImportContext, entry: RosterEntry, timeline: Timeline
) -> tuple[Place, date | None, list[str]] | None:
    """Puts the person in the next one that changes anything. Gives its row, its date and the change in words."""
    while entry.departments:
        day, place, department = entry.departments.pop(0)
        if department == timeline.on(day or entry.present):
            continue
        if day is None and department in (timeline.first, *timeline.moves.values()):
            # An older roster. As a correction, it would wipe out the transfer.
            if not entry.departments:
                _keep_transfer(context, entry, _("department"), timeline.on(entry.present), department)
            continue
        was, entry.employee.department = copy(entry.employee), department
        if day:
            return place, day, Move(entry.employee, timeline, timeline.moved(day, department)).notes
        return place, day, differences(was, entry.employee, ["department"])
    return None


def _keep_transfer(context: ImportContext, entry: RosterEntry, subject: str, stored: object, offered: object) -> None:
    line = kept(f"{entry.before}, {subject}", stored or "—", offered or "—").note
    context.report.differences.append(
        _("%(difference)s To undo a transfer, give an effective date.") % {"difference": line}
    )


def transfer_further(context: ImportContext, entries: list[RosterEntry]) -> None:
    """The service takes one department a person, so everyone's second is stored together, then their third."""
    while entries := [entry for entry in entries if entry.departments]:
        timelines = timelines_of(entries)
        steps = [(entry, next_department(context, entry, timelines[entry.employee.pk])) for entry in entries]
        due = [(entry, *step) for entry, step in steps if step]
        refusals = save_employees(context.actor, [each[0].employee for each in due], [each[2] for each in due])
        for (entry, place, _day, notes), refusal in zip(due, refusals, strict=True):
            if refusal:
                entry.employee.department = timelines[entry.employee.pk].on(timezone.localdate())
                reason = _("The department was not set, though the rest of the row was: %(cause)s")
                context.report.skip(place, reason % {"cause": refusal.message})
            else:
                entry.changes += notes


def _group_called(name: str) -> AttendanceGroup | PortalError | None:
    try:
        return None if means_no_group(name) else groups.find_group(name)
    except PortalError as refusal:
        return refusal


def _has_left(schedule: Schedule, group: AttendanceGroup | None, day: date) -> bool:
    """They were in it, and moved before this day. A change made on the day itself may be a slip that a row mends."""
    names = [rule.name if rule else "" for start, rule in sorted(schedule.groups.items()) if start <= day]
    name = group.name if group else ""
    return name in names and name != names[-1] and day not in schedule.groups


def join_groups(context: ImportContext, entries: list[RosterEntry]) -> None:
    steps = [(entry, *step) for entry in entries for step in entry.steps("group")]
    if not steps:
        return
    reason, today = _("The group was not set, though the rest of the row was: %(cause)s"), timezone.localdate()
    schedules = load_schedules(
        {entry.employee for entry, day, *_rest in steps if entry.before and not day}, today, today
    )
    find, wanted = cache(_group_called), []
    for entry, day, place, name in steps:
        if isinstance(group := find(name), PortalError):
            _settle(context, entry, place, group, reason)
            continue
        if entry.before and not day and _has_left(schedules[entry.before.pk], group, entry.present):
            # An older roster, unless another of its rows has the transfer.
            if len(entry.steps("group")) == 1:
                present = schedules[entry.before.pk].group_on(entry.present)
                _keep_transfer(context, entry, _("attendance group"), present and present.name, group)
            continue
        wanted.append((entry, place, (entry.employee, group, entry.start(day))))
    outcomes = groups.join_groups(context.actor, [row for _entry, _place, row in wanted])
    for (entry, place, _row), outcome in zip(wanted, outcomes, strict=True):
        _settle(context, entry, place, outcome, reason)


def assign_shifts(context: ImportContext, entries: list[RosterEntry]) -> None:
    steps = [(entry, *step) for entry in entries for step in entry.steps("shift")]
    rows = [(entry.employee, shift, entry.start(day)) for entry, day, _place, shift in steps]
    reason = _("The shift was not set, though the rest of the row was: %(cause)s")
    outcomes = rota.set_usual_shifts(context.actor, rows)
    for (entry, _day, place, _shift), outcome in zip(steps, outcomes, strict=True):
        _settle(context, entry, place, outcome, reason)
    _warn_of_groups(context, [row for row, each in zip(rows, outcomes, strict=True) if isinstance(each, NotedOutcome)])


def _warn_of_groups(context: ImportContext, assigned: list[tuple[Employee, Shift, date | None]]) -> None:
    today = timezone.localdate()
    schedules = load_schedules({person for person, _shift, _day in assigned}, today, today) if assigned else {}
    grouped = {str(person) for person, _shift, day in assigned if schedules[person.pk].group_on(day or today)}
    if grouped:
        context.report.notes.append(
            _("These people are in a group, which sets their shifts in place of the usual one: %(people)s.")
            % {"people": some_of(sorted(grouped))}
        )


def _settle(context: ImportContext, entry: RosterEntry, place: Place, outcome: Outcome, reason: str) -> None:
    if isinstance(outcome, PortalError):
        context.report.skip(place, reason % {"cause": outcome.message})
    elif isinstance(outcome, NotedOutcome):
        entry.changes.append(outcome.note)
