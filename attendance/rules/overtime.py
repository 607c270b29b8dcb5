"""How much overtime counts on a day, and in which class."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from attendance.rules.claims import Claim
from attendance.rules.minutes import ONE_DAY, date_of, minute_at
from attendance.rules.results import Basis, Day, OvertimeClass, OvertimeWorked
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


def count_holiday_shift(day: Day, schedule: Schedule, at_work: Sequence[Span]) -> None:
    """What is worked of a shift on a statutory holiday needs no request, and is not rounded."""
    [shift_time] = schedule.ordinary_time(day.date, day.start_moved_by, day.end_moved_by)
    by_date = (part for span in within(at_work, *shift_time) for part in _by_date(*span))
    if minutes := sum(minutes for calendar_date, minutes in by_date if schedule.calendar[calendar_date].is_statutory):
        day.overtime += (OvertimeWorked("holiday", minutes, as_time_off=False, basis="shift"),)


def _pieces(day: Day, schedule: Schedule, claims: Sequence[Claim], window: Span) -> Iterator[OvertimeWorked]:
    usual_class: OvertimeClass = "workday" if day.shift or day.free else "restDay"
    spent = schedule.ordinary_time(day.date, day.start_moved_by, day.end_moved_by)
    asked: list[tuple[Span, bool, Basis]] = [
        (claim.span, claim.as_time_off, "request") for claim in sorted(claims, key=lambda claim: claim.span)
    ]
    if day.punch_out is not None and _counts_by_punches(day, schedule):
        asked.append(((spent[0][1] if day.shift else day.opens, day.punch_out), False, "punches"))
    for wanted, as_time_off, basis in asked:
        for span in without(within([wanted], *window), spent):
            for calendar_date, minutes in _by_date(*span):
                if schedule.calendar[calendar_date].is_statutory:
                    yield OvertimeWorked("holiday", minutes, False, basis)
                else:
                    yield OvertimeWorked(usual_class, minutes, as_time_off, basis)
        spent.append(wanted)


def _counts_by_punches(day: Day, schedule: Schedule) -> bool:
    """A free day has no due-out, and nobody knows yet whether an unscheduled one is rest."""
    group = schedule.group_on(day.date)
    if not (group and group.overtime_by_punches) or day.free or day.unscheduled:
        return False
    return day.punch_in is not None or day.due_in is None or day.excused is not None


def count_overtime(day: Day, schedule: Schedule, claims: Sequence[Claim], rounding: OvertimeRounding, now: int) -> None:
    """Adds the overtime outside the shift to a day whose punches have been judged."""
    day.approved_overtime = tuple(within((claim.span for claim in claims), day.opens, day.closes))
    if day.absent or not (claims or day.punch_out):
        return
    first, last = day.opens, day.closes
    is_verified = day.punch_in is not None and day.punch_out is not None
    if day.punch_in is not None and day.punch_out is not None:
        first, last = day.punch_in, day.punch_out
    pieces = list(_pieces(day, schedule, claims, (first, min(last, now))))
    left = rounding.apply(sum(piece.minutes for piece in pieces))
    for piece in pieces:
        if counted := min(piece.minutes, left):
            day.overtime += (replace(piece, minutes=counted),)
            day.overtime_unverified |= piece.basis == "request" and not (is_verified or day.exempt)
            left -= counted
