"""An attendance group: the pattern of days that its people work, and how their hours count."""

from dataclasses import dataclass
from datetime import date
from enum import Enum
from functools import lru_cache

from attendance.rules.minutes import ONE_DAY
from attendance.rules.shifts import ShiftRule
from officeportal.company.workcalendar import CalendarDay
from officeportal.core.notation import plain

A_MONDAY = date(2024, 1, 1)


class NoShift(Enum):
    """A day that has no shift, and yet is not rest."""

    FREE = "free"
    UNSCHEDULED = "unscheduled"


# What a date holds for someone. None is rest.
Plan = ShiftRule | NoShift | None

_DAY_WORDS: dict[str, NoShift | None] = {
    **dict.fromkeys(("rest", "off", "day off", "rest day", "休息", "休", "休息日", "公休", "轮休")),
    **dict.fromkeys(("free", "free hours", "自由工时", "自由", "自由班"), NoShift.FREE),
}


@lru_cache(maxsize=1000)
def read_day(text: str) -> str | NoShift | None:
    """A day of a pattern or a rota: rest, free hours, or else the text, which should name a shift."""
    return _DAY_WORDS.get(plain(text).casefold(), text)


# Compared by identity, which is quick: one load makes one for each group.
@dataclass(frozen=True, slots=True, eq=False)
class GroupRule:
    name: str
    pattern: tuple[Plan, ...] = ()
    start: date = A_MONDAY
    follows_holidays: bool = False
    overtime_by_punches: bool = False
    # "month", "quarter" or "year", where hours are totalled over a cycle.
    cycle: str = ""
    serious_late: int | None = None
    absent_late: int | None = None

    @property
    def first_shift(self) -> ShiftRule | None:
        return next((plan for plan in self.pattern if isinstance(plan, ShiftRule)), None)

    @property
    def _make_up(self) -> Plan:
        return self.first_shift or next(filter(None, self.pattern), None)

    def plan_on(self, day: CalendarDay) -> Plan:
        if self.follows_holidays and day.is_holiday_break:
            return None
        if not self.pattern:
            return NoShift.UNSCHEDULED
        plan = self.pattern[(day.date - self.start).days % len(self.pattern)]
        return self._make_up if plan is None and self.follows_holidays and day.is_make_up else plan

    def overlapping_shifts(self) -> tuple[ShiftRule, ShiftRule] | None:
        """Two that can fall on consecutive days and overlap. Any rest day may become a make-up working day."""
        days = [plan or (self._make_up if self.follows_holidays else None) for plan in self.pattern]
        for one, following in zip(days, days[1:] + days[:1], strict=True):
            if not (isinstance(one, ShiftRule) and isinstance(following, ShiftRule)):
                continue
            if following.on(A_MONDAY + ONE_DAY).start < one.on(A_MONDAY).end:
                return one, following
        return None
