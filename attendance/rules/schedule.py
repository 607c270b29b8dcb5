"""Which shift someone has on a date, and when each of their days opens."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import accumulate
from typing import NamedTuple, TypeVar

from attendance.rules.groups import GroupRule, NoShift, Plan
from attendance.rules.minutes import DAY, HOUR, ONE_DAY, halfway, minute_at
from attendance.rules.shifts import DatedShift, ShiftRule
from officeportal.company.workcalendar import CalendarDay
from officeportal.core.intervals import Span

_OPENS_BEFORE_SHIFT = 4 * HOUR
_STAYS_OPEN_AFTER_SHIFT = 4 * HOUR
_REST_DAY_OPENS = 5 * HOUR
_TWO_DAYS = 2 * ONE_DAY

# The shift of each of some consecutive dates, and when it opens by the shifts alone.
Layout = tuple[Sequence[DatedShift | None], Sequence[int]]
Value = TypeVar("Value")


class ScheduledDate(NamedTuple):
    """All that a schedule says of a date."""

    shift: DatedShift | None
    no_shift: NoShift | None
    group: GroupRule | None
    # Without a shift, the breaks that are never overtime.
    usual_breaks: Sequence[Span]
    # Its day may reach into a statutory holiday.
    near_holiday: bool

    def ordinary_time(self, start_moved_by: int = 0, end_moved_by: int = 0) -> list[Span]:
        """What is never overtime: the shift with its break or, on a rest day, the usual break."""
        if self.shift is None:
            return list(self.usual_breaks)
        return [(self.shift.start + min(start_moved_by, 0), self.shift.end + end_moved_by)]


def _in_force(by_start: Mapping[date, Value], day: date) -> Value | None:
    starts = [start for start in by_start if start <= day]
    return by_start[max(starts)] if starts else None


@dataclass(slots=True)
class Schedule:
    calendar: Mapping[date, CalendarDay]
    default: ShiftRule
    # The usual shift from each start date on.
    usual: dict[date, ShiftRule] = field(default_factory=dict)
    rota: dict[date, Plan] = field(default_factory=dict)
    first_day: date = date.min
    last_day: date = date.max
    # Openings at the edges of closed months. They stay put, or a punch could count in two months or in none.
    fixed_openings: dict[date, int] = field(default_factory=dict)
    # Shared by schedules with the same calendar and default, since most people have the same days.
    layouts: dict[Hashable, tuple[Layout, Sequence[ScheduledDate | None]]] = field(
        default_factory=dict, repr=False, compare=False
    )
    # The group from each start date on.
    groups: dict[date, GroupRule | None] = field(default_factory=dict)
    # Each last day that a rehire followed, with the new hire date.
    gaps: tuple[tuple[date, date], ...] = ()
    # Rota days that are rest only because an export is blank for those who are not employed.
    blanks: frozenset[date] = frozenset()

    @property
    def changes(self) -> list[date]:
        """The dates that have a rota entry, or on which a usual shift or a group starts."""
        return sorted({*self.rota, *self.usual, *self.groups})

    def is_employed_on(self, day: date) -> bool:
        if not self.first_day <= day <= self.last_day:
            return False
        return not (self.gaps and any(left < day < back for left, back in self.gaps))

    def usual_on(self, day: date) -> ShiftRule:
        return (_in_force(self.usual, day) if self.usual else None) or self.default

    def group_on(self, day: date) -> GroupRule | None:
        return _in_force(self.groups, day) if self.groups else None

    def cycle_on(self, day: date) -> str:
        group = self.group_on(day)
        return group.cycle if group and self.is_employed_on(day) else ""

    def plan_on(self, day: date, as_of: date | None = None) -> Plan:
        """Employed or not. The group and the usual shift are those of `as_of`, by default the date itself."""
        return self.rota[day] if day in self.rota else self.plan_without_rota(day, as_of)

    def plan_without_rota(self, day: date, as_of: date | None = None) -> Plan:
        if group := self.group_on(as_of or day):
            return group.plan_on(self.calendar[day])
        return self.usual_on(as_of or day) if self.calendar[day].is_working else None

    def shift_on(self, day: date) -> DatedShift | None:
        plan = self.plan_on(day) if self.is_employed_on(day) else None
        return plan.on(day) if isinstance(plan, ShiftRule) else None

    def scheduled_on(self, day: date) -> ScheduledDate:
        plan, group, calendar = self.plan_on(day), self.group_on(day), self.calendar
        near_holiday = (
            calendar[day].is_statutory
            or calendar[day - ONE_DAY].is_statutory
            or calendar[day + ONE_DAY].is_statutory
            or calendar[day + _TWO_DAYS].is_statutory
        )
        if isinstance(plan, ShiftRule):
            return ScheduledDate(plan.on(day), None, group, (), near_holiday)
        usual = (group.first_shift if group else None) or self.usual_on(day)
        return ScheduledDate(None, plan, group, () if plan is NoShift.FREE else usual.on(day).breaks, near_holiday)

    def lay_out(self, dates: Sequence[date], overtime: Sequence[Span]) -> Layout:
        """The first and the last of these consecutive dates are only there as neighbours."""
        return self.lay_out_in_full(dates, overtime)[0]

    def lay_out_in_full(
        self, dates: Sequence[date], overtime: Sequence[Span]
    ) -> tuple[Layout, Sequence[ScheduledDate | None]]:
        (shifts, usual_opens), scheduled = usual = self._layout(dates)
        if not (overtime or self.fixed_openings):
            return usual
        opens = list(usual_opens)
        for start, end in overtime:
            if end - start < DAY:
                for index in range(bisect_right(usual_opens, start), bisect_left(usual_opens, end + HOUR)):
                    opens[index] = max(opens[index], _after_overtime(end, shifts[index]))
        if self.fixed_openings:
            opens = list(map(self.fixed_openings.get, dates, opens))
        return (shifts, _in_order(opens)), scheduled

    def _layout(self, dates: Sequence[date]) -> tuple[Layout, Sequence[ScheduledDate | None]]:
        first, last = dates[0], dates[-1]
        employed = max(self.first_day, first), min(self.last_day, last), self.gaps
        key = first, last, employed, _since(self.usual, first), _since(self.groups, first)
        if not self.rota and (known := self.layouts.get(key)):
            return known
        scheduled = [self.scheduled_on(day) if self.is_employed_on(day) else None for day in dates]
        shifts = [each.shift if each else None for each in scheduled]
        layout = (shifts, _in_order(list(map(_opening, dates, shifts, [None, *shifts])))), scheduled
        if not self.rota:
            self.layouts[key] = layout
        return layout

    def ordinary_time(self, day: date, start_moved_by: int = 0, end_moved_by: int = 0) -> list[Span]:
        return self.scheduled_on(day).ordinary_time(start_moved_by, end_moved_by)

    def overlaps_next(self, day: date) -> bool:
        shift, following = self.shift_on(day), self.shift_on(day + ONE_DAY)
        return shift is not None and following is not None and following.start < shift.end


def _since(by_start: Mapping[date, Value], first: date) -> Hashable:
    """The same for two people who have the same from that date on, whenever it started."""
    return tuple((max(start, first), by_start[start]) for start in sorted(by_start)) if by_start else ()


def _opening(day: date, shift: DatedShift | None, previous: DatedShift | None) -> int:
    if shift is None:
        opens = minute_at(day, _REST_DAY_OPENS)
        return max(opens, previous.end + _STAYS_OPEN_AFTER_SHIFT) if previous else opens
    opens = shift.start - _OPENS_BEFORE_SHIFT
    return max(opens, halfway(min(previous.end, shift.start), shift.start)) if previous else opens


def _after_overtime(end: int, shift: DatedShift | None) -> int:
    return min(end + HOUR, halfway(min(end, shift.start), shift.start)) if shift else end + HOUR


def _in_order(opens: list[int]) -> list[int]:
    """A rest day that is held back past the next day's opening has no time of its own."""
    return opens if opens == sorted(opens) else list(accumulate(reversed(opens), min))[::-1]
