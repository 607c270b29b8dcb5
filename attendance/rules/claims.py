"""Requests as the rules see them: what is claimed, and from when to when."""

from dataclasses import dataclass
from datetime import date, datetime

from attendance.rules.minutes import ONE_DAY, minute_at, minute_of
from attendance.rules.schedule import Schedule
from officeportal.core.intervals import Span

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
