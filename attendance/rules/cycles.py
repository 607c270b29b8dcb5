"""The comprehensive working-hours system (综合工时): overtime is what a whole cycle has over its standard."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from attendance.rules.minutes import HOUR, ONE_DAY
from attendance.rules.results import CycleHours, Day
from attendance.rules.schedule import Schedule

_STANDARD_DAY = 8 * HOUR
_MONTHS = {"month": 1, "quarter": 3, "year": 12}


def cycle_start(kind: str, day: date) -> date:
    return date(day.year, day.month - (day.month - 1) % _MONTHS[kind], 1)


def enter_in_cycle(day: Day, kind: str, attended_minutes: int, *, is_company_working_day: bool) -> None:
    """Moves the day's time into its cycle, all but holiday overtime. `attended_minutes` leaves out extra time."""
    day.cycle = kind
    day.standard_minutes = _STANDARD_DAY * is_company_working_day
    if day.overtime:
        day.cycle_extra_minutes = sum(each.minutes for each in day.overtime if each.overtime_class != "holiday")
        day.overtime = tuple(each for each in day.overtime if each.overtime_class == "holiday")
        attended_minutes -= sum(each.minutes for each in day.overtime if each.basis == "shift")
    day.cycle_minutes = max(attended_minutes, 0) + day.cycle_extra_minutes


def hours_of(days: Sequence[Day]) -> CycleHours:
    """For consecutive days of one cycle."""
    leave = sum(day.leave_days for day in days if day.leave)
    return CycleHours(
        days[0].cycle,
        days[0].date,
        days[-1].date,
        sum(day.cycle_minutes for day in days),
        sum(day.standard_minutes for day in days) - _STANDARD_DAY * leave,
        sum(day.overtime_minutes for day in days if day.overtime),
    )


def joined(earlier: CycleHours | None, later: CycleHours) -> CycleHours:
    """The earlier is left out unless it is the same cycle's, and runs up to the later."""
    if earlier is None or (earlier.kind, earlier.last + ONE_DAY) != (later.kind, later.first):
        return later
    return replace(
        later,
        first=earlier.first,
        minutes=earlier.minutes + later.minutes,
        standard_minutes=earlier.standard_minutes + later.standard_minutes,
        holiday_minutes=earlier.holiday_minutes + later.holiday_minutes,
    )


def ends_cycle(schedule: Schedule, kind: str, day: date) -> bool:
    """With its period, or because the person leaves the company or this way of counting."""
    following = day + ONE_DAY
    return cycle_start(kind, following) == following or schedule.cycle_on(following) != kind


def total_cycles(days: Sequence[Day], schedule: Schedule, carried: CycleHours | None) -> CycleHours | None:
    """Notes the running total where a month or a cycle ends, and gives what runs on after the last of these days."""
    for stretch in _stretches(days):
        last = stretch[-1]
        carried = joined(carried, hours_of(stretch))
        if ends_cycle(schedule, last.cycle, last.date):
            last.cycle_total, carried = replace(carried, settled=True), None
        elif (last.date + ONE_DAY).day == 1:
            last.cycle_total = carried
    return carried


def _stretches(days: Sequence[Day]) -> Iterator[list[Day]]:
    """Runs of consecutive days within one month and one kind of cycle."""
    stretch: list[Day] = []
    for day in days:
        if stretch and (day.cycle, day.date.day) != (stretch[-1].cycle, stretch[-1].date.day + 1):
            yield stretch
            stretch = []
        if day.cycle:
            stretch.append(day)
    if stretch:
        yield stretch
