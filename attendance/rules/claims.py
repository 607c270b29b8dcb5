"""Requests as the rules see them: what is claimed, and from when to when."""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import date, datetime

from attendance.rules.groups import NoShift
from attendance.rules.minutes import ONE_DAY, date_of, minute_at, minute_of
from attendance.rules.schedule import Schedule
from officeportal.core.intervals import Span, overlap
from officeportal.core.notation import dates_between

LEAVE, OFFSITE, OVERTIME, CORRECTION = "leave", "offsite", "overtime", "correction"


@dataclass(frozen=True, slots=True)
class Claim:
    kind: str
    span: Span
    leave_type: int = 0
    # Leave that is taken in halves of a shift rather than by the minute.
    in_halves: bool = False
    as_time_off: bool = False


def _start_minute(schedule: Schedule, start: date | datetime, midway: bool) -> int:
    if isinstance(start, datetime):
        return minute_of(start)
    if shift := schedule.shift_on(start):
        return shift.halves[1][0] if midway else shift.start
    previous = schedule.shift_on(start - ONE_DAY)
    return max(minute_at(start), previous.end) if previous else minute_at(start)


def _end_minute(schedule: Schedule, end: date | datetime, midway: bool) -> int:
    if isinstance(end, datetime):
        return minute_of(end)
    if shift := schedule.shift_on(end):
        return shift.halves[0][1] if midway else shift.end
    return minute_at(end + ONE_DAY)


def span_of(
    schedule: Schedule, start: date | datetime, end: date | datetime, *, starts_midway: bool, ends_midway: bool
) -> Span:
    """A bare date means the shift that starts on it, whatever the schedule makes that."""
    first = _start_minute(schedule, start, starts_midway)
    return first, max(first, _end_minute(schedule, end, ends_midway))


def each_day(start: datetime, end: datetime) -> list[Span]:
    """From the time of `start` to that of `end`, on every date between the two. It may run past midnight."""
    overnight = ONE_DAY * (end.time() <= start.time())
    return [
        (minute_of(datetime.combine(day, start.timetz())), minute_of(datetime.combine(day + overnight, end.timetz())))
        for day in dates_between(start.date(), end.date() - overnight)
    ]


def on_scheduled_days(schedule: Schedule, kind: str, spans: list[Span]) -> list[Span]:
    """Of spans in order: the overtime that starts in a day with work, or the leave that reaches into a shift."""
    if not spans:
        return []
    dates = dates_between(date_of(spans[0][0]) - 2 * ONE_DAY, date_of(spans[-1][1]) + 2 * ONE_DAY)
    (shifts, opens), scheduled = schedule.lay_out_in_full(dates, ())
    kept = []
    for span in spans:
        index = bisect_right(opens, span[0]) - 1
        if kind == OVERTIME:
            day = scheduled[index]
            has_work = day is not None and (day.shift is not None or day.no_shift is NoShift.FREE)
        else:
            has_work = any(shift and overlap(span, (shift.start, shift.end)) for shift in shifts[index : index + 2])
        if has_work:
            kept.append(span)
    return kept
