"""Which days a request touches, how long it is, and whether two requests clash."""

from dataclasses import dataclass
from datetime import date, time
from fractions import Fraction

from attendance.models import LeaveType, Request
from attendance.rules.claims import Claim
from attendance.rules.days import Facts, work_out_days
from attendance.rules.figures import hours
from attendance.rules.groups import NoShift
from attendance.rules.leave import covered_by, take_leave
from attendance.rules.minutes import DAY, ONE_DAY
from attendance.rules.results import LeaveTaken
from attendance.rules.schedule import Schedule
from attendance.rules.shifts import DatedShift
from officeportal.core.intervals import Span, length, overlap, within, without
from officeportal.core.notation import dates_between


def _shifts(request: Request, schedule: Schedule) -> dict[date, DatedShift]:
    dates = dates_between(request.start_date - ONE_DAY, request.end_date)
    return {day: shift for day in dates if (shift := schedule.shift_on(day))}


def footprint(request: Request, schedule: Schedule) -> dict[date, list[Span]]:
    """The working days that a request bears on, each with its part of the request."""
    claim = request.as_claim(schedule)
    if request.kind in (Request.Kind.LEAVE, Request.Kind.OFFSITE):
        parts = {day: covered_by(claim, shift) for day, shift in _shifts(request, schedule).items()}
    else:
        start, end = claim.span
        first, last = request.start_date - 2 * ONE_DAY, request.end_date + ONE_DAY
        days = work_out_days(Facts(schedule, claims=[claim]), first, last, now=0)
        parts = {day.date: within([(start, max(end, start + 1))], day.opens, day.closes) for day in days}
    return {day: spans for day, spans in parts.items() if spans}


def work_dates(request: Request, schedule: Schedule) -> list[date]:
    return list(footprint(request, schedule)) or dates_between(request.start_date, request.end_date)


def leave_by_date(request: Request, schedule: Schedule) -> dict[date, LeaveTaken]:
    claim, shifts = request.as_claim(schedule), _shifts(request, schedule)
    taken = {day: leave for day, shift in shifts.items() for leave in take_leave(shift, [claim])[0]}
    if request.leave_type and request.leave_type.unit == LeaveType.Unit.CALENDAR_DAYS:
        last = request.end_date - ONE_DAY * (request.end_time == time())
        for day in dates_between(request.start_date, last):
            if day not in shifts and schedule.is_employed_on(day):
                halves_out = (day == request.start_date and request.starts_midway) + (
                    day == last and request.ends_midway
                )
                taken[day] = LeaveTaken(claim.leave_type, 1 - Fraction(halves_out, 2), 0)
    return taken


def first_unscheduled(request: Request, schedule: Schedule) -> date | None:
    """Until that day has a shift or is rest, nobody can say how long the request is."""
    is_by_calendar = request.leave_type and request.leave_type.unit == LeaveType.Unit.CALENDAR_DAYS
    if is_by_calendar or not schedule.groups:
        return None
    last = request.end_date
    if (night := schedule.shift_on(last - ONE_DAY)) and request.as_claim(schedule).span[1] <= night.end:
        last -= ONE_DAY
    dates = filter(schedule.is_employed_on, dates_between(request.start_date, last))
    return next((day for day in dates if schedule.plan_on(day) is NoShift.UNSCHEDULED), None)


@dataclass(frozen=True)
class Length:
    days: Fraction | None = None
    hours: Fraction | None = None


def length_of(request: Request, schedule: Schedule) -> Length:
    """For overtime, what would count if all of it were worked."""
    if request.kind in (Request.Kind.LEAVE, Request.Kind.OFFSITE) and first_unscheduled(request, schedule):
        return Length()
    if request.kind == Request.Kind.LEAVE:
        taken = leave_by_date(request, schedule).values()
        return Length(sum((each.days for each in taken), Fraction()), hours(sum(each.minutes for each in taken)))
    if request.kind == Request.Kind.CORRECTION:
        return Length()
    days, minutes = Fraction(), 0
    for day, spans in footprint(request, schedule).items():
        shift = schedule.shift_on(day)
        if request.kind == Request.Kind.OVERTIME:
            minutes += length(without(spans, schedule.ordinary_time(day)))
        elif shift:
            days += Fraction(length(spans), length(shift.spans))
            minutes += length(spans)
    return Length(days if request.kind == Request.Kind.OFFSITE else None, hours(minutes))


def same_claim(one: Claim, other: Claim) -> bool:
    return (one.kind, one.leave_type, one.span) == (other.kind, other.leave_type, other.span)


def leave_clashes(one: Request, other: Request, schedule: Schedule) -> bool:
    """Whether two leaves overlap, or would both take the same half of a shift."""
    ours, theirs = one.as_claim(schedule), other.as_claim(schedule)
    if overlap(ours.span, theirs.span):
        return True
    if not (ours.in_halves and theirs.in_halves and overlap(ours.span, (theirs.span[0] - DAY, theirs.span[1] + DAY))):
        return False
    our_halves, their_halves = (
        {half for halves in footprint(each, schedule).values() for half in halves} for each in (one, other)
    )
    return bool(our_halves & their_halves)
