"""The rota as people by days: as it stands or, for a closed month, as that stored it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from functools import cache
from typing import NamedTuple

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from attendance import wording
from attendance.closing.guards import closed_months
from attendance.leave.types import leave_names
from attendance.models import AttendanceGroup, Request, RotaEntry
from attendance.reports.facts import load_schedules, requests_between, rows_of
from attendance.reports.members import Members
from attendance.reports.sheets import sheets
from attendance.requests.periods import work_dates
from attendance.rules.groups import NoShift, Plan
from attendance.rules.minutes import ONE_DAY
from attendance.rules.schedule import Schedule
from attendance.rules.shifts import ShiftRule
from attendance.scheduling.editing import require_planner
from officeportal.company import access, directory
from officeportal.company.models import Employee
from officeportal.core.notation import dates_between, last_of_month


class RotaDay(NamedTuple):
    plan: Plan
    # What would hold with no entry.
    underneath: Plan
    group: str
    has_entry: bool = False
    # The entry came from another system's export, so nobody set it here.
    is_exported: bool = False
    leave: str = ""
    is_leave_pending: bool = False


class RotaLine(NamedTuple):
    employee: Employee
    # Those within employment.
    days: dict[date, RotaDay]


class RotaMonth:
    """The people whom a planner may see in a month, by department and then ID."""

    def __init__(self, actor: User, month: date, *, department: str = "", group: str = "") -> None:
        require_planner(actor)
        self.actor, self.first, self.last = actor, month, last_of_month(month)
        self.is_closed = month in closed_months()
        people = Members(actor, self.first, self.last, department=department).people
        people = [each for each in people if self.is_closed or each.is_employed_between(self.first, self.last)]
        if group:
            people = [person for person, days in self.lines(people) if any(day.group == group for day in days.values())]
        self.people = sorted(people, key=lambda each: each.department_path)

    def lines(self, people: Sequence[Employee], since: date | None = None) -> Iterator[RotaLine]:
        """Of some of its people. An open month can start with days before it."""
        if self.is_closed:
            return _stored_lines(people, self.first)
        return _open_lines(people, since or self.first, self.last)

    def group_names(self) -> set[str]:
        """Today's, of the groups that the actor's people have ever been in."""
        groups = AttendanceGroup.objects.filter(memberships__employee__in=access.visible_employees(self.actor))
        return set(groups.values_list("name", flat=True).distinct())


def own_days(actor: User, first: date, last: date) -> dict[date, RotaDay]:
    """For coming days, which no closed month holds."""
    [line] = _open_lines([directory.own_employee(actor)], first, last)
    return line.days


def _stored_lines(people: Sequence[Employee], month: date) -> Iterator[RotaLine]:
    names, shift = leave_names(month), cache(ShiftRule)
    for person, stored in sheets(people, month, last_of_month(month)):
        days = {}
        for day in stored:
            without_shift = NoShift.FREE if day.free else NoShift.UNSCHEDULED if day.unscheduled else None
            plan = shift(day.shift, day.hours) if day.shift else without_shift
            leave = " ".join(
                _("%(what)s: %(amount)s.")
                % {"what": names[taken.leave_type], "amount": wording.amount(taken.days, in_hours=False)}
                for taken in day.leave
            )
            days[day.date] = RotaDay(plan, plan, day.group, leave=leave)
        yield RotaLine(person, days)


def _open_lines(people: Sequence[Employee], first: date, last: date) -> Iterator[RotaLine]:
    schedules, dates = load_schedules(people, first, last), dates_between(first, last)
    entries = rows_of(RotaEntry, schedules).filter(date__range=(first, last))
    exported = set(entries.filter(is_exported=True).values_list("employee", "date"))
    leave = _leave_by_day(schedules, first, last)
    for person in people:
        schedule, days = schedules[person.pk], {}
        for day in filter(schedule.is_employed_on, dates):
            underneath, group = schedule.plan_without_rota(day), schedule.group_on(day)
            days[day] = RotaDay(
                schedule.rota.get(day, underneath),
                underneath,
                group.name if group else "",
                day in schedule.rota,
                (person.pk, day) in exported,
                *_described(leave.get((person.pk, day), ())),
            )
        yield RotaLine(person, days)


def _described(requests: Collection[Request]) -> tuple[str, bool]:
    if not requests:
        return "", False
    return "; ".join(map(wording.describe, requests)), all(each.status == Request.Status.PENDING for each in requests)


def _leave_by_day(schedules: dict[int, Schedule], first: date, last: date) -> dict[tuple[int, date], list[Request]]:
    """Rest days within leave too, since a shift put there would be taken by it."""
    found = defaultdict(list)
    live = requests_between(schedules, first, last).filter(kind=Request.Kind.LEAVE, status__in=Request.LIVE)
    for request in live.select_related("leave_type").order_by("pk"):
        if schedule := schedules.get(request.employee_id):
            whole_days = dates_between(
                request.start_date + ONE_DAY * (request.start_time is not None),
                request.end_date - ONE_DAY * (request.end_time is not None),
            )
            for day in {*whole_days, *work_dates(request, schedule)}:
                found[request.employee_id, day].append(request)
    return found
