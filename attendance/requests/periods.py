"""Which days a request touches, how long it is, and whether two requests clash."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time
from fractions import Fraction
from itertools import chain, pairwise

from attendance.models import LeaveType, Request
from attendance.rules.claims import Claim
from attendance.rules.days import Facts, work_out_days
from attendance.rules.figures import hours
from attendance.rules.groups import NoShift
from attendance.rules.leave import covered_by, take_leave
from attendance.rules.minutes import ONE_DAY
from attendance.rules.results import LeaveTaken
from attendance.rules.schedule import Schedule
from attendance.rules.shifts import DatedShift
from officeportal.core.intervals import Span, length, overlap, within, without
from officeportal.core.notation import dates_between

_AWAY = (Request.Kind.LEAVE, Request.Kind.OFFSITE)
_HOURS_A_DAY = 8


def _shifts(request: Request, schedule: Schedule) -> dict[date, DatedShift]:
    dates = dates_between(request.start_date - ONE_DAY, request.end_date)
    return {day: shift for day in dates if (shift := schedule.shift_on(day))}


def _near(claims: Sequence[Claim], start: int, end: int) -> Sequence[Claim]:
    """A year of daily claims is not offered to each of its days."""
    first = bisect_right(claims, start, key=lambda claim: claim.span[1])
    return claims[first : bisect_left(claims, end, key=lambda claim: claim.span[0])]


def footprint(request: Request, schedule: Schedule) -> dict[date, list[Span]]:
    """The working days that a request bears on, each with its part of the request."""
    claims = request.as_claims(schedule)
    if request.kind in _AWAY:
        parts = {
            day: [span for claim in _near(claims, shift.start, shift.end) for span in covered_by(claim, shift)]
            for day, shift in _shifts(request, schedule).items()
        }
    else:
        spans = [(claim.span[0], max(claim.span[1], claim.span[0] + 1)) for claim in claims]
        first, last = request.start_date - 2 * ONE_DAY, request.end_date + ONE_DAY
        days = work_out_days(Facts(schedule, claims=claims), first, last, now=0)
        parts = {day.date: within(spans, day.opens, day.closes) for day in days}
    return {day: spans for day, spans in parts.items() if spans}


def work_dates(request: Request, schedule: Schedule) -> list[date]:
    """With those that it will bear on once the rota is filled in."""
    dates = {*footprint(request, schedule), *unscheduled_dates(request, schedule)}
    return sorted(dates) or dates_between(request.start_date, request.end_date)


def _is_by_calendar(request: Request) -> bool:
    leave_type = request.leave_type
    return leave_type is not None and leave_type.unit == LeaveType.Unit.CALENDAR_DAYS and not request.daily


def leave_by_date(request: Request, schedule: Schedule) -> dict[date, LeaveTaken]:
    claims, shifts = request.as_claims(schedule), _shifts(request, schedule)
    taken = {
        day: leave
        for day, shift in shifts.items()
        for leave in take_leave(shift, _near(claims, shift.start, shift.end))[0]
    }
    if request.leave_type and _is_by_calendar(request):
        last = request.end_date - ONE_DAY * (request.end_time == time())
        for day in dates_between(request.start_date, last):
            if day not in shifts and schedule.is_employed_on(day):
                halves_out = (day == request.start_date and request.starts_midway) + (
                    day == last and request.ends_midway
                )
                taken[day] = LeaveTaken(request.leave_type.pk, 1 - Fraction(halves_out, 2), 0)
    return taken


def unscheduled_dates(request: Request, schedule: Schedule) -> Iterator[date]:
    """Until those days have a shift or are rest, nobody can say how long the request is."""
    if _is_by_calendar(request) or not schedule.groups or not (request.kind in _AWAY or request.daily):
        return
    last = request.end_date
    if (night := schedule.shift_on(last - ONE_DAY)) and request.as_claim(schedule).span[1] <= night.end:
        last -= ONE_DAY
    dates = filter(schedule.is_employed_on, dates_between(request.start_date, last))
    yield from (day for day in dates if schedule.plan_on(day) is NoShift.UNSCHEDULED)


def first_unscheduled(request: Request, schedule: Schedule) -> date | None:
    return next(unscheduled_dates(request, schedule), None)


@dataclass(frozen=True)
class Length:
    days: Fraction | None = None
    hours: Fraction | None = None
    # For overtime, with what lies inside the shift.
    asked_hours: Fraction | None = None


def length_of(request: Request, schedule: Schedule) -> Length:
    """For overtime, what would count if all of it were worked."""
    is_unknown = request.kind == Request.Kind.CORRECTION or first_unscheduled(request, schedule)
    return Length() if is_unknown else _scheduled_length(request, schedule)


def _scheduled_length(request: Request, schedule: Schedule) -> Length:
    if request.kind == Request.Kind.LEAVE:
        taken = leave_by_date(request, schedule).values()
        return Length(sum((each.days for each in taken), Fraction()), hours(sum(each.minutes for each in taken)))
    parts = footprint(request, schedule)
    if request.kind == Request.Kind.OVERTIME:
        minutes = sum(length(without(spans, schedule.ordinary_time(day))) for day, spans in parts.items())
        return Length(None, hours(minutes), hours(length(claim.span for claim in request.as_claims(schedule))))
    shares = (
        Fraction(length(spans), shift.minutes) for day, spans in parts.items() if (shift := schedule.shift_on(day))
    )
    return Length(sum(shares, Fraction()), hours(sum(map(length, parts.values()))))


def length_in_days(request: Request, schedule: Schedule) -> Fraction:
    """For flows and limits. A day that is not scheduled yet counts whole, so that no request slips under one."""
    if request.kind == Request.Kind.CORRECTION:
        return Fraction()
    known = _scheduled_length(request, schedule)
    days = (known.hours or Fraction()) / _HOURS_A_DAY if known.days is None else known.days
    if request.kind == Request.Kind.OFFSITE:
        # A free day has no shift to take a share of, and is a day away all the same.
        days += sum(
            schedule.plan_on(day) is NoShift.FREE for day in dates_between(request.start_date, request.end_date)
        )
    return days + len(list(unscheduled_dates(request, schedule)))


def same_claim(one: Claim, other: Claim) -> bool:
    return (one.kind, one.leave_type, one.span) == (other.kind, other.leave_type, other.span)


def _share_time(ours: Iterable[Span], theirs: Iterable[Span]) -> bool:
    """Neither may overlap itself."""
    return any(overlap(one, following) for one, following in pairwise(sorted([*ours, *theirs])))


def _spans(request: Request, schedule: Schedule) -> Iterator[Span]:
    return (claim.span for claim in request.as_claims(schedule) if claim.span[0] < claim.span[1])


def _share_working_time(one: Request, other: Request, schedule: Schedule) -> bool:
    return _share_time(*(set(chain(*footprint(each, schedule).values())) for each in (one, other)))


def leave_clashes(one: Request, other: Request, schedule: Schedule) -> bool:
    """Whether two leaves overlap, or would both take the same half of a shift."""
    if _share_time(_spans(one, schedule), _spans(other, schedule)):
        return True
    in_halves = one.as_claim(schedule).in_halves and other.as_claim(schedule).in_halves
    return in_halves and _share_working_time(one, other, schedule)


def clashes(one: Request, other: Request, schedule: Schedule) -> bool:
    """Whether the two claim the same time: as leave, as overtime, or as leave and off-site work."""
    kinds = {one.kind, other.kind}
    if kinds == {Request.Kind.LEAVE}:
        return leave_clashes(one, other, schedule)
    if kinds == {Request.Kind.OVERTIME}:
        return _share_time(_spans(one, schedule), _spans(other, schedule))
    return kinds == set(_AWAY) and _share_working_time(one, other, schedule)
