"""From one person's facts to the result of each of their days."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache

from attendance.rules.claims import CORRECTION, LEAVE, OFFSITE, OVERTIME, Claim
from attendance.rules.leave import take_leave
from attendance.rules.minutes import ONE_DAY
from attendance.rules.overtime import OvertimeRounding, count_overtime
from attendance.rules.results import Day
from attendance.rules.schedule import Schedule
from attendance.rules.shifts import DatedShift
from officeportal.core.intervals import Span, length, within, without
from officeportal.core.notation import dates_between

# The facts must reach this far beyond the days asked for.
MARGIN = 3 * ONE_DAY
_DOUBLE_TAP = 5


@dataclass(slots=True)
class Facts:
    schedule: Schedule
    punches: list[int] = field(default_factory=list)
    # Approved requests only.
    claims: list[Claim] = field(default_factory=list)
    exempt: bool = False
    counts_from: date = date.min
    rounding: OvertimeRounding = field(default_factory=OvertimeRounding)


@lru_cache(maxsize=16)
def _with_neighbours(first: date, last: date) -> Sequence[date]:
    return dates_between(first - ONE_DAY, last + 2 * ONE_DAY)


def work_out_days(facts: Facts, first: date, last: date, now: int) -> list[Day]:
    """The days from `first` to `last` that count: those within employment, once attendance has started."""
    schedule = facts.schedule
    first, last = max(first, schedule.first_day, facts.counts_from), min(last, schedule.last_day)
    if last < first:
        return []
    overtime = [claim for claim in facts.claims if claim.kind == OVERTIME]
    away = [claim for claim in facts.claims if claim.kind in (LEAVE, OFFSITE)]
    punches = sorted(facts.punches + [claim.span[0] for claim in facts.claims if claim.kind == CORRECTION])
    dates = _with_neighbours(first, last)
    shifts, opens = schedule.lay_out(dates, [claim.span for claim in overtime])
    cuts = [bisect_left(punches, minute) for minute in opens]
    # A closed month's edge can cut into a shift, so leave is offered to the days beside it too.
    away_by_day = _by_day(away, opens, reach=bool(schedule.fixed_openings))
    overtime_by_day = _by_day(overtime, opens)
    days = []
    for index in range(1, len(dates) - 2):
        day = Day(dates[index], opens[index], opens[index + 1])
        day.exempt = facts.exempt
        own = punches[cuts[index] : cuts[index + 1]]
        if shift := shifts[index]:
            _judge_shift(day, shift, own, away_by_day.get(index), shifts[index - 1], shifts[index + 1], now)
        else:
            day.is_over = True
            _pair_without_due_times(day, own)
        if index in overtime_by_day and day.opens < day.closes:
            count_overtime(day, schedule, overtime_by_day[index], facts.rounding, now)
        days.append(day)
    return days


def _by_day(claims: Sequence[Claim], opens: Sequence[int], reach: int = 0) -> dict[int, list[Claim]]:
    """The claims that reach into each day, by the day's place among these openings."""
    by_day: dict[int, list[Claim]] = {}
    for claim in claims:
        for index in range(bisect_right(opens, claim.span[0]) - 1 - reach, bisect_left(opens, claim.span[1]) + reach):
            by_day.setdefault(index, []).append(claim)
    return by_day


def _judge_shift(
    day: Day,
    shift: DatedShift,
    punches: Sequence[int],
    away: Sequence[Claim] | None,
    previous: DatedShift | None,
    following: DatedShift | None,
    now: int,
) -> None:
    day.shift, day.hours = shift.rule.name, shift.rule.hours
    uncovered = _cover(day, shift, away) if away else shift.spans
    if not uncovered:
        _pair_without_due_times(day, punches)
        day.is_over = now >= shift.end
        day.attended = day.is_over or bool(punches)
        return
    if punches:
        _pair(day, punches, uncovered[0][0], uncovered[-1][1])
    if not day.exempt:
        _set_due_times(day, shift, uncovered, previous, following)
    if shift.rule.flex and day.due_in is not None and day.punch_in is not None:
        uncovered = _flex(day, shift, uncovered, day.punch_in)
    day.is_over = now >= uncovered[-1][1]
    day.absent = day.is_over and not (punches or day.offsite or day.exempt)
    day.attended = not day.absent and (day.is_over or bool(punches))
    if day.due_in is not None and not day.absent:
        if day.punch_in is None:
            day.missing_in = day.is_over
            day.not_in = not (day.is_over or punches) and now > day.due_in + shift.rule.flex
        elif day.punch_in > day.due_in + shift.rule.grace:
            day.late_minutes = length(within(uncovered, day.opens, day.punch_in))
    if day.due_out is not None and day.is_over and not day.absent:
        if day.punch_out is None:
            day.missing_out = True
        elif day.punch_out < day.due_out:
            day.early_minutes = length(within(uncovered, day.punch_out, day.due_out))


def _cover(day: Day, shift: DatedShift, away: Sequence[Claim]) -> Sequence[Span]:
    """Notes the day's leave and off-site work, and gives the working time that is left."""
    day.leave, uncovered = take_leave(shift, [claim for claim in away if claim.kind == LEAVE])
    offsite = [claim.span for claim in away if claim.kind == OFFSITE and within(shift.spans, *claim.span)]
    day.offsite = bool(offsite)
    return without(uncovered, offsite)


def _pair(day: Day, punches: Sequence[int], due_in: int, due_out: int) -> None:
    earliest, latest = punches[0], punches[-1]
    if latest - earliest >= _DOUBLE_TAP and latest > due_in and earliest < due_out:
        day.punch_in, day.punch_out = earliest, latest
    elif abs(earliest - due_in) <= abs(earliest - due_out):
        day.punch_in = earliest
    else:
        day.punch_out = latest


def _pair_without_due_times(day: Day, punches: Sequence[int]) -> None:
    if punches:
        day.punch_in = punches[0]
        day.punch_out = punches[-1] if punches[-1] - punches[0] >= _DOUBLE_TAP else None


def _set_due_times(
    day: Day, shift: DatedShift, uncovered: Sequence[Span], previous: DatedShift | None, following: DatedShift | None
) -> None:
    first, last = uncovered[0][0], uncovered[-1][1]
    check_covered = shift.rule.check_next_to_leave
    if (check_covered or first == shift.start) and not (previous and previous.end == first):
        day.due_in = first
    if (check_covered or last == shift.end) and not (following and following.start == last):
        day.due_out = last


def _flex(day: Day, shift: DatedShift, uncovered: Sequence[Span], punch_in: int) -> Sequence[Span]:
    """The working time of a flexible shift, moved by as much as the arrival and the shift allow."""
    first, last = uncovered[0][0], uncovered[-1][1]
    moved = max(-shift.rule.flex, min(punch_in - first, shift.rule.flex))
    day.due_in, day.start_moved_by = first + moved, moved
    if last == shift.end:
        day.end_moved_by = moved
        last += moved
        if day.due_out is not None:
            day.due_out = last
    stretched = [*uncovered[:-1], (uncovered[-1][0], last)]
    return within(stretched, first + moved, last) or [(last, last)]
