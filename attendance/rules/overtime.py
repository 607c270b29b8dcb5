"""How much overtime counts on a day, and in which class."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from attendance.rules.claims import Claim
from attendance.rules.minutes import ONE_DAY, date_of, minute_at
from attendance.rules.results import Basis, Day, OvertimeClass, OvertimeWorked
from attendance.rules.schedule import Schedule, ScheduledDate
from officeportal.core.intervals import Span, within, without


@dataclass(frozen=True, slots=True)
class OvertimeRounding:
    minimum: int = 0
    step: int = 0

    def apply(self, minutes: int) -> int:
        return 0 if minutes < self.minimum else minutes - minutes % (self.step or 1)


# A frozen dataclass is slow to make, and a company's days have few different ones.
_piece = lru_cache(maxsize=4096)(OvertimeWorked)


def _by_holiday(schedule: Schedule, start: int, end: int) -> Iterator[tuple[bool, int]]:
    """The minutes on each date, and whether that is a statutory holiday."""
    while start < end:
        day = date_of(start)
        until = min(end, minute_at(day + ONE_DAY))
        yield schedule.calendar[day].is_statutory, until - start
        start = until


def count_holiday_shift(day: Day, schedule: Schedule, scheduled: ScheduledDate, at_work: Sequence[Span]) -> None:
    """What is worked of a shift on a statutory holiday needs no request, and is not rounded."""
    [shift_time] = scheduled.ordinary_time(day.start_moved_by, day.end_moved_by)
    parts = (part for span in within(at_work, *shift_time) for part in _by_holiday(schedule, *span))
    if minutes := sum(minutes for is_holiday, minutes in parts if is_holiday):
        day.overtime += (OvertimeWorked("holiday", minutes, as_time_off=False, basis="shift"),)


def _pieces(
    day: Day, schedule: Schedule, scheduled: ScheduledDate, claims: Sequence[Claim], first: int, last: int
) -> list[OvertimeWorked]:
    spent = scheduled.ordinary_time(day.start_moved_by, day.end_moved_by)
    asked: list[tuple[Span, bool, Basis]] = []
    if claims:
        asked += [(claim.span, claim.as_time_off, "request") for claim in sorted(claims, key=lambda claim: claim.span)]
    if day.punch_out is not None and _counts_by_punches(day, scheduled):
        asked.append(((spent[0][1] if day.shift else day.opens, day.punch_out), False, "punches"))
    usual_class: OvertimeClass = "workday" if day.shift or day.free else "restDay"
    pieces = []
    for wanted, as_time_off, basis in asked:
        for start, end in without(within([wanted], first, last), spent):
            for is_holiday, minutes in (
                _by_holiday(schedule, start, end) if scheduled.near_holiday else [(False, end - start)]
            ):
                overtime_class = "holiday" if is_holiday else usual_class
                pieces.append(_piece(overtime_class, minutes, as_time_off and not is_holiday, basis))
        spent.append(wanted)
    return pieces


def _counts_by_punches(day: Day, scheduled: ScheduledDate) -> bool:
    """A free day has no due-out, and nobody knows yet whether an unscheduled one is rest."""
    if not (scheduled.group and scheduled.group.overtime_by_punches) or scheduled.no_shift:
        return False
    return day.punch_in is not None or day.due_in is None or day.excused is not None


def count_overtime(
    day: Day,
    schedule: Schedule,
    claims: Sequence[Claim],
    rounding: OvertimeRounding,
    now: int,
    scheduled: ScheduledDate | None = None,
) -> None:
    """Adds the overtime outside the shift to a day whose punches have been judged."""
    if claims:
        day.approved_overtime = tuple(within((claim.span for claim in claims), day.opens, day.closes))
    if day.absent:
        return
    first, last, is_verified = day.opens, day.closes, day.exempt
    if day.punch_in is not None and day.punch_out is not None:
        first, last, is_verified = day.punch_in, day.punch_out, True
    pieces = _pieces(day, schedule, scheduled or schedule.scheduled_on(day.date), claims, first, min(last, now))
    if rounding.minimum or rounding.step:
        pieces = _rounded(pieces, rounding)
    day.overtime += tuple(pieces)
    day.overtime_unverified = not is_verified and any(piece.basis == "request" for piece in pieces)


def _rounded(pieces: list[OvertimeWorked], rounding: OvertimeRounding) -> list[OvertimeWorked]:
    """What rounding takes, it takes from the last."""
    left, kept = rounding.apply(sum(piece.minutes for piece in pieces)), []
    for piece in pieces:
        if counted := min(piece.minutes, left):
            kept.append(_piece(piece.overtime_class, counted, piece.as_time_off, piece.basis))
            left -= counted
    return kept
