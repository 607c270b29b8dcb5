"""Excusing a day, such as a snow day or one with a broken clock, and taking that back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from attendance.bulk import delete_with_history, store_with_history
from attendance.closing.guards import ClosedMonths, lock_people
from attendance.models import Excuse
from attendance.reports.facts import load_schedules, rows_of
from attendance.rules.groups import NoShift
from attendance.rules.schedule import Schedule
from officeportal.company import access, directory, transfers
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError, validate
from officeportal.core.roles import name_of
from officeportal.core.text import one_line


@dataclass(frozen=True)
class Excusing:
    # By employee ID. After an undo, those that were taken back.
    excuses: list[Excuse]
    changed: int
    # Staff of the department or the company who had nothing to excuse that day.
    left_out: int = 0


@transaction.atomic
def excuse_day(
    actor: User,
    day: date,
    reason: str,
    *,
    employees: Sequence[str] = (),
    department: str | None = None,
    everyone: bool = False,
    undo: bool = False,
) -> Excusing:
    """All or nothing. A day that is excused already takes the new reason. The reason for an undo is in the history."""
    access.require_hr(actor)
    if not (reason := one_line(reason)):
        raise PortalError(_("Give a reason, such as a snow day or a broken clock."))
    author = name_of(actor)
    validate(Excuse(date=day, reason=reason, excused_by=author), queries=False)
    people = _chosen(day, employees, department, everyone)
    lock_people(people)
    ClosedMonths().require_open([day])
    stored = {each.employee_id: each for each in rows_of(Excuse, people).filter(date=day) if each.employee_id in people}
    for key, excuse in stored.items():
        excuse.employee = people[key]
    if undo:
        delete_with_history(actor, list(stored.values()), reason)
        return Excusing([stored[key] for key in people if key in stored], len(stored))
    due = _with_work(actor, people.values(), day, are_named=bool(employees))
    excuses = [stored.get(person.pk) or Excuse(employee=person, date=day) for person in due]
    changed = [excuse for excuse in excuses if excuse.reason != reason]
    for excuse in changed:
        excuse.reason, excuse.excused_by = reason, author
    store_with_history(actor, changed, ["reason", "excused_by"])
    return Excusing(excuses, len(changed), sum(person.is_employed_on(day) for person in people.values()) - len(due))


def _chosen(day: date, employees: Sequence[str], department: str | None, everyone: bool) -> dict[int, Employee]:
    """In the order of their IDs."""
    if not (employees or department or everyone):
        raise PortalError(_("Say whose day it is: name people or a department, or choose everyone."))
    if employees and (department or everyone):
        raise PortalError(_("Name people, or choose a department or everyone, but not both."))
    if employees:
        chosen = directory.find_employees(employees)
    elif department:
        staff = transfers.days_in_department(directory.find_department(department).path, [day])
        chosen = [person for person, days in staff if days]
    else:
        chosen = list(Employee.objects.select_related("department"))
    return {person.pk: person for person in sorted(chosen, key=lambda person: person.code)}


def _with_work(actor: User, people: Collection[Employee], day: date, *, are_named: bool) -> list[Employee]:
    schedules = load_schedules(people, day, day)
    due = [person for person in people if _has_work(schedules[person.pk], day)]
    if are_named and len(due) < len(people):
        raise PortalError(
            "\n".join(_why_no_work(person, day) for person in people if not _has_work(schedules[person.pk], day))
        )
    if not due:
        raise PortalError(_("None of them has a shift or free hours on %(day)s, so nobody is excused.") % {"day": day})
    # As nobody decides their own request. A snow day still falls on HR too.
    if (are_named or len(due) == 1) and any(access.is_self(actor, person) for person in due):
        raise PortalError(
            _("You may excuse your own day only with a whole department's or everyone's. Ask a colleague in HR."),
            "forbidden",
        )
    return due


def _has_work(schedule: Schedule, day: date) -> bool:
    return schedule.is_employed_on(day) and schedule.plan_on(day) not in (None, NoShift.UNSCHEDULED)


def _why_no_work(person: Employee, day: date) -> str:
    if person.is_employed_on(day):
        message = _("%(person)s has no shift or free hours on %(day)s, so there is nothing to excuse.")
    else:
        message = _("%(person)s is not employed on %(day)s, so there is nothing to excuse.")
    return message % {"person": person, "day": day}


@transaction.atomic
def delete_excuses(actor: User, excuses: Sequence[Excuse]) -> None:
    access.require_hr(actor)
    lock_people({excuse.employee_id for excuse in excuses})
    ClosedMonths().require_open(excuse.date for excuse in excuses)
    delete_with_history(actor, excuses)


def delete_excuse(actor: User, excuse: Excuse) -> None:
    delete_excuses(actor, [excuse])
