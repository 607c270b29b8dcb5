"""From one person's facts to the result of each of their days."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache

from attendance.rules.claims import CORRECTION, LEAVE, OFFSITE, OVERTIME, Claim
from attendance.rules.cycles import enter_in_cycle
from attendance.rules.groups import NoShift
from attendance.rules.judging import Neighbours, judge_free_day, judge_shift, pair_without_due_times
from attendance.rules.leave import take_leave
from attendance.rules.minutes import ONE_DAY
from attendance.rules.overtime import OvertimeRounding, count_holiday_shift, count_overtime
from attendance.rules.results import Day, Excused
from attendance.rules.schedule import Schedule, ScheduledDate
from attendance.rules.shifts import DatedShift, is_night_work
from attendance.rules.worked import minutes_of_plain_day, scheduled_time_attended, time_at_work
from officeportal.core.intervals import Span, length, within, without
from officeportal.core.notation import dates_between

# The facts must reach this far beyond the days asked for.
MARGIN = 3 * ONE_DAY


@dataclass(slots=True)
class Facts:
    schedule: Schedule
    punches: list[int] = field(default_factory=list)
    # Approved requests only.
    claims: list[Claim] = field(default_factory=list)
    exempt: bool = False
    counts_from: date = date.min
    rounding: OvertimeRounding = field(default_factory=OvertimeRounding)
    excuses: dict[date, Excused] = field(default_factory=dict)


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
    corrections = [claim.span[0] for claim in facts.claims if claim.kind == CORRECTION]
    punches = sorted(facts.punches + corrections)
    dates = _with_neighbours(first, last)
    (shifts, opens), scheduled_dates = schedule.lay_out_in_full(dates, [claim.span for claim in overtime])
    cuts = [bisect_left(punches, minute) for minute in opens]
    # A closed month's edge can cut into a shift, so leave is offered to the days beside it too.
    away_by_day = _by_day(away, opens, reach=bool(schedule.fixed_openings))
    overtime_by_day = _by_day(overtime, opens)
    days = []
    for index in range(1, len(dates) - 2):
        if (scheduled := scheduled_dates[index]) is None:
            continue
        shift, no_shift, group, _breaks, _near_holiday = scheduled
        day = Day(dates[index], opens[index], opens[index + 1])
        day.exempt = facts.exempt
        own = punches[cuts[index] : cuts[index + 1]]
        if facts.excuses and (shift or no_shift is NoShift.FREE):
            day.excused = facts.excuses.get(day.date)
        if shift:
            neighbours = shifts[index - 1], shifts[index + 1]
            _work_out_shift(day, shift, scheduled, own, away_by_day.get(index), neighbours, schedule, now)
        else:
            _work_out_without_shift(day, no_shift, own, now)
        if (index in overtime_by_day or (own and group and group.overtime_by_punches)) and day.opens < day.closes:
            count_overtime(day, schedule, overtime_by_day.get(index, ()), facts.rounding, now, scheduled)
        if day.worked_minutes is None:
            day.worked_minutes = day.overtime_minutes if day.overtime else 0
        if corrections:
            day.corrections = sum(day.opens <= minute < day.closes for minute in corrections)
        if group:
            day.group = group.name
            if group.cycle:
                _enter_in_cycle(day, group.cycle, schedule)
        days.append(day)
    return days


def _by_day(claims: Sequence[Claim], opens: Sequence[int], reach: int = 0) -> dict[int, list[Claim]]:
    """The claims that reach into each day, by the day's place among these openings."""
    by_day: dict[int, list[Claim]] = {}
    for claim in claims:
        for index in range(bisect_right(opens, claim.span[0]) - 1 - reach, bisect_left(opens, claim.span[1]) + reach):
            by_day.setdefault(index, []).append(claim)
    return by_day


def _work_out_shift(
    day: Day,
    shift: DatedShift,
    scheduled: ScheduledDate,
    punches: Sequence[int],
    away: Sequence[Claim] | None,
    neighbours: Neighbours,
    schedule: Schedule,
    now: int,
) -> None:
    day.shift, day.hours, day.scheduled_minutes = shift.rule.name, shift.rule.hours, shift.minutes
    duty, uncovered = _cover(day, shift, away) if away else (shift.spans, shift.spans)
    uncovered = judge_shift(day, shift, uncovered, punches, neighbours, scheduled.group, now)
    if shift.is_night and day.attended:
        day.is_night = not day.leave or is_night_work(duty, shift.nights)
    if not duty:
        day.worked_on_leave = day.punch_out is not None
    elif not (away or scheduled.near_holiday) and (minutes := minutes_of_plain_day(day, shift)) is not None:
        day.worked_minutes = minutes
    else:
        at_work = time_at_work(day, shift, duty, uncovered, now)
        day.worked_minutes = length(at_work)
        if scheduled.near_holiday:
            count_holiday_shift(day, schedule, scheduled, at_work)


def _cover(day: Day, shift: DatedShift, away: Sequence[Claim]) -> tuple[Sequence[Span], Sequence[Span]]:
    """Notes the day's leave and off-site work. Gives the working time without the one, and without both."""
    day.leave, duty = take_leave(shift, [claim for claim in away if claim.kind == LEAVE])
    offsite = [claim.span for claim in away if claim.kind == OFFSITE and within(shift.spans, *claim.span)]
    if not offsite:
        return duty, duty
    uncovered = without(duty, offsite)
    day.offsite, day.offsite_spans = True, tuple(without(duty, uncovered))
    return duty, uncovered


def _work_out_without_shift(day: Day, no_shift: NoShift | None, punches: Sequence[int], now: int) -> None:
    if no_shift is NoShift.FREE:
        day.free = True
        judge_free_day(day, punches, now)
        if day.punch_in is not None and day.punch_out is not None:
            day.worked_minutes = day.punch_out - day.punch_in
    else:
        day.is_over, day.unscheduled = True, no_shift is NoShift.UNSCHEDULED
        pair_without_due_times(day, punches)


def _enter_in_cycle(day: Day, kind: str, schedule: Schedule) -> None:
    # A free day's extra time lies within the time that it worked.
    attended = (day.worked_minutes or 0) - day.overtime_minutes if day.free else scheduled_time_attended(day)
    enter_in_cycle(day, kind, attended, is_company_working_day=schedule.calendar[day.date].is_working)
