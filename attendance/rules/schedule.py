"""Which shift someone has on a date, and when each of their days opens."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import accumulate

from attendance.rules.minutes import DAY, HOUR, ONE_DAY, halfway, minute_at
from attendance.rules.shifts import DatedShift, ShiftRule
from officeportal.company.workcalendar import CalendarDay
from officeportal.core.intervals import Span

_OPENS_BEFORE_SHIFT = 4 * HOUR
_STAYS_OPEN_AFTER_SHIFT = 4 * HOUR
_REST_DAY_OPENS = 5 * HOUR


# The shift of each of some consecutive dates, and when it opens by the shifts alone.
Layout = tuple[Sequence[DatedShift | None], Sequence[int]]


@dataclass(slots=True)
class Schedule:
    calendar: Mapping[date, CalendarDay]
    default: ShiftRule
    # The usual shift from each start date on.
    usual: dict[date, ShiftRule] = field(default_factory=dict)
    # None is rest.
    rota: dict[date, ShiftRule | None] = field(default_factory=dict)
    first_day: date = date.min
    last_day: date = date.max
    # Openings at the edges of closed months. They stay put, or a punch could count in two months or in none.
    fixed_openings: dict[date, int] = field(default_factory=dict)
    # Shared by schedules with the same calendar and default, since most people have the same days.
    layouts: dict[Hashable, Layout] = field(default_factory=dict, repr=False, compare=False)

    def usual_on(self, day: date) -> ShiftRule:
        starts = [start for start in self.usual if start <= day]
        return self.usual[max(starts)] if starts else self.default

    def shift_on(self, day: date) -> DatedShift | None:
        if not self.first_day <= day <= self.last_day:
            return None
        if day in self.rota:
            rule = self.rota[day]
            return rule.on(day) if rule else None
        return self.usual_on(day).on(day) if self.calendar[day].is_working else None

    def lay_out(self, dates: Sequence[date], overtime: Sequence[Span]) -> Layout:
        """The first and the last of these consecutive dates are only there as neighbours."""
        shifts, usual_opens = self._layout(dates)
        if not (overtime or self.fixed_openings):
            return shifts, usual_opens
        opens = list(usual_opens)
        for start, end in overtime:
            if end - start < DAY:
                for index in range(bisect_right(usual_opens, start), bisect_left(usual_opens, end + HOUR)):
                    opens[index] = max(opens[index], _after_overtime(end, shifts[index]))
        if self.fixed_openings:
            opens = list(map(self.fixed_openings.get, dates, opens))
        return shifts, _in_order(opens)

    def _layout(self, dates: Sequence[date]) -> Layout:
        employed = max(self.first_day, dates[0]), min(self.last_day, dates[-1])
        key = dates[0], dates[-1], employed, *self.usual.items()
        if not self.rota and (known := self.layouts.get(key)):
            return known
        shifts = [self.shift_on(day) for day in dates]
        layout = shifts, _in_order(list(map(_opening, dates, shifts, [None, *shifts])))
        if not self.rota:
            self.layouts[key] = layout
        return layout

    def ordinary_time(self, day: date, start_moved_by: int = 0, end_moved_by: int = 0) -> list[Span]:
        """What is never overtime: the shift with its break or, on a rest day, the usual shift's break."""
        if shift := self.shift_on(day):
            return [(shift.start + min(start_moved_by, 0), shift.end + end_moved_by)]
        return self.usual_on(day).on(day).breaks

    def overlaps_next(self, day: date) -> bool:
        shift, following = self.shift_on(day), self.shift_on(day + ONE_DAY)
        return shift is not None and following is not None and following.start < shift.end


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
