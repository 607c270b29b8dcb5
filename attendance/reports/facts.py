"""Loads what the rules need about any number of people, in a fixed number of queries."""

from collections.abc import Collection, Hashable, Iterable
from datetime import date
from itertools import pairwise
from typing import Any, TypeVar

from django.db.models import Aggregate, Model, QuerySet, TextField

from attendance.models import (
    AttendanceGroup,
    ClosedSheet,
    Excuse,
    GroupMembership,
    LeaveType,
    Policy,
    Punch,
    Request,
    RotaEntry,
    Shift,
    ShiftAssignment,
)
from attendance.models.requests import CLAIM_FIELDS, claim_of, daily_claims
from attendance.rules.days import MARGIN, Facts
from attendance.rules.groups import NoShift
from attendance.rules.minutes import ONE_DAY, minute_at, moment_of
from attendance.rules.overtime import OvertimeRounding
from attendance.rules.results import Excused
from attendance.rules.schedule import Schedule
from attendance.rules.shifts import ShiftRule
from officeportal.company.models import Employee
from officeportal.company.workcalendar import CalendarDay, calendar_days
from officeportal.core.notation import last_of_month

Row = TypeVar("Row", bound=Model)

# SQLite takes 32,766 parameters in a query.
_MOST_LISTED_PEOPLE = 30_000
_YEAR = 366 * ONE_DAY


class _Minutes(Aggregate):
    """A group's moments as one text of minutes since the epoch: a datetime each would take half of a report."""

    output_field = TextField()
    template = "STRING_AGG(FLOOR(DATE_PART('epoch', %(expressions)s) / 60)::bigint::text, ',')"

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        template = "GROUP_CONCAT(STRFTIME('%%%%s', SUBSTR(%(expressions)s, 1, 16)) / 60)"
        return self.as_sql(compiler, connection, template=template, **extra)


class _Calendar(dict[date, CalendarDay]):
    """Reads the days around the period in hand when one is first asked for, and any others a year at a time."""

    def __init__(self, first: date, last: date) -> None:
        self._first, self._last = first - MARGIN, min(last, first + _YEAR) + MARGIN

    def __missing__(self, day: date) -> CalendarDay:
        if self._first <= day <= self._last:
            self.update(calendar_days(self._first, self._last))
        else:
            self.update(calendar_days(date(day.year, 1, 1), date(day.year, 12, 31)))
        return self[day]


def rows_of(model: type[Row], people: Collection[int]) -> QuerySet[Row]:
    """These people's rows. A very long list gives everyone's, so callers skip those they did not ask for."""
    rows = model._default_manager.all()
    return rows.filter(employee__in=list(people)) if len(people) <= _MOST_LISTED_PEOPLE else rows


def requests_between(people: Collection[int], first: date, last: date) -> QuerySet[Request]:
    """All that may touch these dates: a day runs past midnight, and may open before it."""
    return rows_of(Request, people).filter(start_date__lte=last + MARGIN, end_date__gte=first - MARGIN)


def load_schedules(people: Iterable[Employee], first: date, last: date) -> dict[int, Schedule]:
    return _schedules(people, first - MARGIN, last + MARGIN, Policy.current())


def shift_rules() -> dict[str, ShiftRule]:
    """By name."""
    return {shift.name: shift.as_rule() for shift in Shift.objects.all()}


def _schedules(people: Iterable[Employee], first: date, last: date, policy: Policy) -> dict[int, Schedule]:
    rules = {shift.pk: shift.as_rule() for shift in Shift.objects.all()}
    calendar = _Calendar(first, last)
    layouts: dict[Hashable, Any] = {}
    schedules = {}
    for employee in people:
        periods = employee.periods
        schedules[employee.pk] = Schedule(
            calendar,
            rules[policy.default_shift_id],
            first_day=periods[0][0],
            last_day=periods[-1][1],
            gaps=tuple((earlier[1], later[0]) for earlier, later in pairwise(periods)),
            layouts=layouts,
        )
    for person, start, shift in rows_of(ShiftAssignment, schedules).values_list("employee", "start_date", "shift"):
        if schedule := schedules.get(person):
            schedule.usual[start or date.min] = rules[shift]
    _add_groups(schedules, {rule.name: rule for rule in rules.values()})
    rota = rows_of(RotaEntry, schedules).filter(date__range=(first, last))
    entries = rota.values_list("employee", "date", "shift", "is_free", "is_exported")
    for person, day, shift, is_free, is_exported in entries.iterator():
        if schedule := schedules.get(person):
            schedule.rota[day] = plan = NoShift.FREE if is_free else rules.get(shift)
            if is_exported and plan is None and not schedule.is_employed_on(day):
                schedule.blanks |= {day}
    closed = rows_of(ClosedSheet, schedules).filter(month__range=(first.replace(day=1), last_of_month(last)))
    for person, first_day, opens, last_day, closes in closed.values_list(
        "employee", "first_day", "opens", "last_day", "closes"
    ):
        if schedule := schedules.get(person):
            schedule.fixed_openings |= {first_day: opens, last_day + ONE_DAY: closes}
    return schedules


def _add_groups(schedules: dict[int, Schedule], shifts: dict[str, ShiftRule]) -> None:
    if memberships := rows_of(GroupMembership, schedules).values_list("employee", "start_date", "group"):
        groups = {group.pk: group.as_rule(shifts) for group in AttendanceGroup.objects.all()}
        for person, start, group in memberships:
            if schedule := schedules.get(person):
                schedule.groups[start or date.min] = groups[group] if group else None


def schedules_for(requests: Collection[Request]) -> dict[int, Schedule]:
    """The schedules of these requests' people, over all of their dates."""
    if not requests:
        return {}
    first, last = min(each.start_date for each in requests), max(each.end_date for each in requests)
    return load_schedules({each.employee for each in requests}, first, last)


def load_facts(
    people: Collection[Employee], first: date, last: date, *, from_the_beginning: bool = False
) -> dict[int, Facts]:
    """`from_the_beginning` ignores the date on which attendance starts."""
    policy = Policy.current()
    schedules = _schedules(people, first - MARGIN, last + MARGIN, policy)
    counts_from = date.min if from_the_beginning else policy.attendance_start or date.min
    rounding = OvertimeRounding(policy.overtime_minimum, policy.overtime_step)
    facts = {
        person.pk: Facts(schedules[person.pk], exempt=person.exempt, counts_from=counts_from, rounding=rounding)
        for person in people
    }
    window = moment_of(minute_at(first - ONE_DAY)), moment_of(minute_at(last + MARGIN))
    punches = (
        rows_of(Punch, facts).filter(time__range=window).values_list("employee").annotate(minutes=_Minutes("time"))
    )
    for person, minutes in punches.iterator():
        if own := facts.get(person):
            own.punches = list(map(int, minutes.split(",")))
    excuses = rows_of(Excuse, facts).filter(date__range=(first, last))
    for person, day, by, reason in excuses.values_list("employee", "date", "excused_by", "reason").iterator():
        if own := facts.get(person):
            own.excuses[day] = Excused(by, reason)
    leave_types = LeaveType.objects.in_bulk()
    approved = requests_between(facts, first, last).filter(status=Request.Status.APPROVED)
    rows = approved.values_list("employee", "leave_type", "daily", *CLAIM_FIELDS)
    for person, key, daily, *values in rows.iterator():
        if (own := facts.get(person)) and daily:
            reach = {"first": first - MARGIN, "last": last + MARGIN}
            own.claims += daily_claims(own.schedule, leave_types.get(key), *values, **reach)
        elif own:
            own.claims.append(claim_of(own.schedule, leave_types.get(key), *values))
    return facts
