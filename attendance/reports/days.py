"""Days of one person or of many, each with the punches and requests behind its result."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from typing import Literal

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.closing.guards import closed_months
from attendance.models import Punch, PunchPlace, Request, Shift
from attendance.reports.facts import load_schedules, requests_between, rows_of
from attendance.reports.members import Members
from attendance.reports.sheets import sheets
from attendance.rules.days import MARGIN
from attendance.rules.groups import NoShift, read_day
from attendance.rules.minutes import ONE_DAY, minute_at, minute_of, moment_of
from attendance.rules.results import Day
from attendance.rules.schedule import Schedule
from attendance.rules.shifts import format_hours, looks_like_hours, parse_hours
from attendance.scheduling.shifts import unknown_shift
from officeportal.company.models import Employee
from officeportal.core.database.heavy import taking_turns
from officeportal.core.errors import PortalError
from officeportal.core.intervals import overlap
from officeportal.core.notation import plain

Wanted = Literal[
    "late",
    "earlyLeave",
    "missingPunch",
    "absent",
    "leave",
    "notIn",
    "offsite",
    "overtime",
    "anyException",
    "worked",
    "unscheduled",
    "workedOnLeave",
    "excused",
]

_LONGEST_RANGE = 731
_MOST_DAYS = 1_000_000


@dataclass(frozen=True)
class PunchSeen:
    time: datetime
    source: str
    source_name: str
    place: PunchPlace | None = None


@dataclass(frozen=True)
class ExplainedDay:
    employee: Employee
    day: Day
    punches: list[PunchSeen]
    requests: list[Request]
    closed: bool


def date_range(start: date | None, end: date | None) -> tuple[date, date]:
    """A lone start means that day, and a lone end runs from today."""
    first = start or min(timezone.localdate(), end or date.max)
    last = end or first
    if last < first:
        raise PortalError(_("The end date is before the start date."))
    if (last - first).days >= _LONGEST_RANGE:
        raise PortalError(_("Ask for at most %(days)d days at a time.") % {"days": _LONGEST_RANGE})
    return first, last


def too_many_days() -> PortalError:
    return PortalError(_("That is too many days for so many people. Name a department, or a shorter period."))


def reach_of(dates: tuple[date, date] | None) -> tuple[date, date]:
    """The first and the last date that their days may have. No dates means the day that each person is in."""
    today = timezone.localdate()
    return dates or (today - ONE_DAY, today + ONE_DAY)


def days_on(people: Collection[Employee], dates: tuple[date, date] | None) -> Iterator[tuple[Employee, list[Day]]]:
    today, now = timezone.localdate(), minute_of(timezone.now())
    for person, days in sheets(people, *reach_of(dates)):
        yield person, days if dates else _present(days, today, now)


def _present(days: list[Day], today: date, now: int) -> list[Day]:
    """The day that owns this moment, unless that is a yesterday which was over by midnight. Then it is today."""
    owners = [day for day in days if day.opens <= now < day.closes]
    current = [day for day in owners if day.date >= today or _outlasts(day, minute_at(today))]
    return current or [day for day in days if day.date == today]


def _outlasts(day: Day, midnight: int) -> bool:
    """Whether its shift, overtime or punches reach midnight, or the person has not clocked out."""
    ends = [end for _start, end in day.approved_overtime]
    if day.hours:
        ends.append(minute_at(day.date, _end_of(day.hours)) + day.end_moved_by)
    ends += [punch for each in day.checks for punch in (each.punch_in, each.punch_out) if punch]
    may_be_in = day.punch_in is not None and day.punch_out is None and (day.due_out is not None or not day.shift)
    return may_be_in or any(end >= midnight for end in ends)


@lru_cache(maxsize=256)
def _end_of(hours: str) -> int:
    return parse_hours(hours)[-1][1]


def _matches(day: Day, wanted: Wanted | None) -> bool:
    if wanted == "worked":
        return day.was_worked
    return wanted is None or (day.needs_attention if wanted == "anyException" else wanted in day.statuses)


def _shift_filter(reference: str | None) -> Callable[[Day], bool]:
    if not reference:
        return lambda day: True
    if (plan := read_day(reference)) is None:
        return lambda day: not (day.shift or day.free or day.unscheduled)
    if plan is NoShift.FREE:
        return lambda day: day.free
    # Closed months know a shift by the name that it had then.
    names = {name.casefold() for rows in (Shift.objects, Shift.history) for name in rows.values_list("name", flat=True)}
    if (name := plain(reference).casefold()) in names:
        return lambda day: day.shift.casefold() == name
    if not looks_like_hours(reference):
        raise unknown_shift(reference)
    hours = format_hours(parse_hours(reference))
    return lambda day: day.hours == hours


def list_days(
    actor: User,
    dates: tuple[date, date] | None,
    *,
    employee: str | None,
    department: str | None,
    everyone: bool,
    wanted: Wanted | None,
    limit: int,
    offset: int,
    shift: str | None = None,
) -> tuple[list[ExplainedDay], int]:
    """A page of days, by person and then date, and how many there are in all."""
    first, last = reach_of(dates)
    members = Members(actor, first, last, employee=employee, department=department, everyone=everyone)
    people = sorted(members.people, key=lambda person: person.code) if members.closed else members.people
    if (person_days := len(people) * ((last - first).days + 1 if dates else 1)) > _MOST_DAYS:
        raise too_many_days()
    page, total, has_shift = [], 0, _shift_filter(shift)
    with taking_turns(actor, person_days):
        for person, days in days_on(people, dates):
            matching = (day for day in days if _matches(day, wanted) and has_shift(day))
            found = [(known, day) for day in matching if (known := members.on(person, day.date))]
            page += found[max(offset - total, 0) : max(offset + limit - total, 0)]
            total += len(found)
    return _explained(page) if page else [], total


def _explained(page: list[tuple[Employee, Day]]) -> list[ExplainedDay]:
    days = [day for _person, day in page]
    first, last = min(day.date for day in days), max(day.date for day in days)
    schedules = load_schedules({person for person, _day in page}, first, last)
    window = moment_of(min(day.opens for day in days)), moment_of(max(day.closes for day in days))
    punches, requests = defaultdict(list), defaultdict(list)
    for punch in rows_of(Punch, schedules).filter(time__range=window).select_related("place"):
        seen = PunchSeen(punch.time, punch.source, punch.get_source_display(), getattr(punch, "place", None))
        punches[punch.employee_id].append(seen)
    filed = requests_between(schedules, first, last).exclude(status=Request.Status.CANCELLED)
    for request in filed.select_related("leave_type").order_by("pk"):
        requests[request.employee_id].append(request)
        if request.kind == Request.Kind.CORRECTION and request.status == Request.Status.APPROVED:
            time = moment_of(request.as_claim(schedules[request.employee_id]).span[0])
            punches[request.employee_id].append(PunchSeen(time, request.kind, request.type_name))
    closed = closed_months()
    return [
        ExplainedDay(
            person,
            day,
            sorted(
                (each for each in punches[person.pk] if day.opens <= minute_of(each.time) < day.closes),
                key=lambda each: each.time,
            ),
            [each for each in requests[person.pk] if _bears_on(each, day, schedules[person.pk])],
            day.date.replace(day=1) in closed,
        )
        for person, day in page
    ]


def _bears_on(request: Request, day: Day, schedule: Schedule) -> bool:
    if abs((day.date - min(max(day.date, request.start_date), request.end_date)).days) > 2:
        return False
    if request.daily:
        claims = request.as_claims(schedule, day.date - MARGIN, day.date + MARGIN)
        return any(overlap(claim.span, (day.opens, day.closes)) for claim in claims)
    start, end = request.as_claim(schedule).span
    if request.kind in (Request.Kind.OVERTIME, Request.Kind.CORRECTION):
        return overlap((start, max(end, start + 1)), (day.opens, day.closes))
    if shift := schedule.shift_on(day.date):
        return overlap((start, end), (shift.start, shift.end))
    return request.start_date <= day.date <= request.end_date
