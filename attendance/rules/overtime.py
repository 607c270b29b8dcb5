"""How much of approved overtime counts on a day, and in which class."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from attendance.rules.claims import Claim
from attendance.rules.minutes import ONE_DAY, date_of, minute_at
from attendance.rules.results import Day, OvertimeClass, OvertimeWorked
from attendance.rules.schedule import Schedule
from officeportal.core.intervals import Span, within, without


@dataclass(frozen=True, slots=True)
class OvertimeRounding:
    minimum: int = 0
    step: int = 0

    def apply(self, minutes: int) -> int:
        return 0 if minutes < self.minimum else minutes - minutes % (self.step or 1)


def _by_date(start: int, end: int) -> Iterator[tuple[date, int]]:
    while start < end:
        day = date_of(start)
        until = min(end, minute_at(day + ONE_DAY))
        yield day, until - start
        start = until


def _pieces(day: Day, schedule: Schedule, claims: Sequence[Claim], window: Span) -> Iterator[OvertimeWorked]:
    usual_class: OvertimeClass = "workday" if day.shift else "restDay"
    spent = schedule.ordinary_time(day.date, day.start_moved_by, day.end_moved_by)
    for claim in sorted(claims, key=lambda claim: claim.span):
        for span in without(within([claim.span], *window), spent):
            for calendar_date, minutes in _by_date(*span):
                if schedule.calendar[calendar_date].is_statutory:
                    yield OvertimeWorked("holiday", minutes, as_time_off=False)
                else:
                    yield OvertimeWorked(usual_class, minutes, claim.as_time_off)
        spent.append(claim.span)


def count_overtime(day: Day, schedule: Schedule, claims: Sequence[Claim], rounding: OvertimeRounding, now: int) -> None:
    """Fills in the overtime of a day whose punches have been judged."""
    day.approved_overtime = tuple(within((claim.span for claim in claims), day.opens, day.closes))
    if day.absent:
        return
    first, last = day.opens, day.closes
    if day.punch_in is not None and day.punch_out is not None:
        first, last = day.punch_in, day.punch_out
    pieces = list(_pieces(day, schedule, claims, (first, min(last, now))))
    left = rounding.apply(sum(piece.minutes for piece in pieces))
    for piece in pieces:
        if counted := min(piece.minutes, left):
            day.overtime += (OvertimeWorked(piece.overtime_class, counted, piece.as_time_off),)
            left -= counted
    day.overtime_unverified = bool(day.overtime) and None in (day.punch_in, day.punch_out) and not day.exempt
