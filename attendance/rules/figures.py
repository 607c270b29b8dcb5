"""The figures of a month: exact sums of its days, rounded only when they are shown."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field, fields
from datetime import date
from fractions import Fraction
from typing import Self, TypeVar

from attendance.rules.cycles import hours_of
from attendance.rules.groups import NoShift
from attendance.rules.minutes import HOUR
from attendance.rules.results import CycleHours, Day, OvertimeClass
from attendance.rules.schedule import Schedule
from attendance.rules.shifts import ShiftRule
from officeportal.core.notation import dates_between, last_of_month

OVERTIME_LIMIT_HOURS = 36
# The figures that a month closed by version 1 does not have.
SINCE_VERSION_1 = (
    *("worked_hours", "scheduled_hours", "standard_days", "serious_late_times", "corrections", "offsite_days"),
    *("night_shifts", "unscheduled_days", "leave_hours_by_type", "full_attendance"),
)
_PERSONAL = {"personal": True}

Key = TypeVar("Key")
Amount = TypeVar("Amount", int, Fraction)


def rounded(amount: Fraction | int) -> float:
    """Half up, to two decimals."""
    hundredths = (abs(amount.numerator) * 200 + amount.denominator) // (2 * amount.denominator)
    return (hundredths if amount >= 0 else -hundredths) / 100


def hours(minutes: int | Fraction) -> Fraction:
    return Fraction(minutes, HOUR)


def _add(sums: dict[Key, Amount], key: Key, amount: Amount) -> None:
    sums[key] = sums[key] + amount if key in sums else amount


@dataclass(slots=True)
class Figures:
    """Closed months are stored in this form, so a new field needs a default."""

    work_days: int = 0
    actual_days: Fraction = Fraction()
    absent_days: Fraction = Fraction()
    late_times: int = 0
    late_minutes: int = 0
    early_leave_times: int = 0
    early_leave_minutes: int = 0
    missing_punches: int = 0
    leave_by_type: dict[int, Fraction] = field(default_factory=dict)
    overtime_minutes: dict[OvertimeClass, int] = field(default_factory=dict)
    paid_overtime_minutes: dict[OvertimeClass, int] = field(default_factory=dict)
    worked_minutes: int = 0
    scheduled_minutes: int = 0
    serious_late_times: int = 0
    corrections: int = 0
    offsite_days: Fraction = Fraction()
    night_shifts: int = 0
    unscheduled_days: int = 0
    leave_minutes_by_type: dict[int, int] = field(default_factory=dict)
    # What the monthly limit counts beside the overtime: a cycle's overtime is spread over its months.
    limit_correction_minutes: Fraction = Fraction()
    # These two are facts of a whole month: see `of_month`. In a total, the second counts people.
    standard_days: int = 0
    full_attendance: int = 0
    # The people among these whose month version 1 closed.
    without_hours: int = 0
    # The rest is one person's, and no total has it. The group is that of their last day.
    group: str = field(default="", metadata=_PERSONAL)
    # The cycle so far, and this month's part of it if it runs on.
    cycle: CycleHours | None = field(default=None, metadata=_PERSONAL)
    cycle_carried: CycleHours | None = field(default=None, metadata=_PERSONAL)

    @classmethod
    def of(cls, days: Iterable[Day]) -> Self:
        figures = cls()
        work_days = attended = absent = worked = scheduled = nights = 0
        for day in days:
            worked += day.worked_minutes or 0
            if day.shift or (day.free and day.attended):
                work_days += 1
                attended += day.attended
                absent += day.absent
                scheduled += day.scheduled_minutes
                nights += day.is_night
                if day.missing_in or day.missing_out or day.late_minutes or day.early_minutes:
                    figures._add_faults(day)
                if day.leave or day.offsite or day.absent_late_minutes:
                    figures._add_time_away(day)
            if day.overtime or day.cycle_total or day.corrections or day.unscheduled:
                figures._add_uncommon(day)
        figures.work_days, figures.night_shifts = work_days, nights
        figures.worked_minutes, figures.scheduled_minutes = worked, scheduled
        figures.actual_days += attended
        figures.absent_days += absent
        return figures

    @classmethod
    def of_month(cls, days: Sequence[Day], schedule: Schedule, breaking_leave: Set[int]) -> Self:
        """`days` are all that count of one month, and at least one. `breaking_leave` ends full attendance."""
        figures = cls.of(days)
        figures.standard_days, figures.group = figures.work_days, days[-1].group
        first, last = days[0].date.replace(day=1), last_of_month(days[0].date)
        is_employed_throughout = True
        if len(days) < last.day:
            counted = [day.date for day in days]
            others = set(dates_between(first, last)).difference(counted)
            is_employed_throughout = all(map(schedule.is_employed_on, others))
            figures.standard_days += sum(_would_be_due(schedule, day, counted) for day in others)
        has_faults = figures.late_times or figures.early_leave_times or figures.missing_punches or figures.absent_days
        if is_employed_throughout and not has_faults and breaking_leave.isdisjoint(figures.leave_by_type):
            figures.full_attendance = int(any(day.attended for day in days))
        if (cycle := figures.cycle) and not cycle.settled:
            figures.cycle_carried = hours_of([day for day in days if day.date >= cycle.first])
        return figures

    def _add_faults(self, day: Day) -> None:
        for each in day.checks:
            self.missing_punches += each.missing_in + each.missing_out
            self.late_times += each.late_minutes > 0
            self.serious_late_times += each.seriously_late
            self.early_leave_times += each.early_minutes > 0
        self.late_minutes += day.late_minutes
        self.early_leave_minutes += day.early_minutes

    def _add_time_away(self, day: Day) -> None:
        for taken in day.leave:
            _add(self.leave_by_type, taken.leave_type, taken.days)
            _add(self.leave_minutes_by_type, taken.leave_type, taken.minutes)
            if day.attended:
                self.actual_days -= taken.days
            elif day.absent:
                self.absent_days -= taken.days
        if day.absent_late_minutes:
            self.absent_days += day.absent_days
            self.actual_days -= day.absent_days
        if day.offsite:
            self.offsite_days += day.offsite_days

    def _add_uncommon(self, day: Day) -> None:
        self.corrections += day.corrections
        self.unscheduled_days += day.unscheduled
        for worked in day.overtime:
            self._add_overtime(worked.overtime_class, worked.minutes, is_paid=not worked.as_time_off)
            if day.cycle:
                self.limit_correction_minutes -= worked.minutes
        if total := day.cycle_total:
            self.cycle = total
            if total.settled:
                excess = total.overtime_minutes
                self._add_overtime("workday", excess, is_paid=True)
                self.limit_correction_minutes += Fraction(excess + total.holiday_minutes, total.months) - excess

    def _add_overtime(self, overtime_class: OvertimeClass, minutes: int, *, is_paid: bool) -> None:
        _add(self.overtime_minutes, overtime_class, minutes)
        if is_paid:
            _add(self.paid_overtime_minutes, overtime_class, minutes)

    @classmethod
    def total(cls, people: list[Self]) -> Self:
        total = cls()
        for name in (each.name for each in fields(cls) if each.metadata != _PERSONAL):
            values = [value for figures in people if (value := getattr(figures, name))]
            if isinstance(sums := getattr(total, name), dict):
                for key, amount in (pair for value in values for pair in value.items()):
                    _add(sums, key, amount)
            else:
                setattr(total, name, sum(values, sums))
        return total

    def amounts(self) -> dict[str, str]:
        """Every number, exactly and with no name that could be changed. Confirmations are stored in this form."""
        amounts = {name: _exactly(getattr(self, name)) for name in _AMOUNTS}
        amounts["cycle"] = f"{self.cycle.minutes} {self.cycle.standard}" if self.cycle else ""
        return amounts

    @property
    def worked_hours(self) -> Fraction:
        return hours(self.worked_minutes)

    @property
    def scheduled_hours(self) -> Fraction:
        return hours(self.scheduled_minutes)

    @property
    def leave_days(self) -> Fraction:
        return sum(self.leave_by_type.values(), Fraction())

    @property
    def overtime_hours(self) -> Fraction:
        return hours(sum(self.overtime_minutes.values()))

    @property
    def time_off_hours(self) -> Fraction:
        return self.overtime_hours - hours(sum(self.paid_overtime_minutes.values()))

    @property
    def over_overtime_limit(self) -> bool:
        return self.overtime_hours + hours(self.limit_correction_minutes) > OVERTIME_LIMIT_HOURS


_AMOUNTS = [
    each.name
    for each in fields(Figures)
    if each.metadata != _PERSONAL and each.name not in ("limit_correction_minutes", "without_hours")
]


def _exactly(amount: int | Fraction | dict[object, int | Fraction]) -> str:
    if isinstance(amount, dict):
        return " ".join(sorted(f"{key}={part}" for key, part in amount.items() if part))
    return str(amount)


def _would_be_due(schedule: Schedule, day: date, counted: Sequence[date]) -> bool:
    """A joiner is taken to have had their first day's group all along. With no pattern, the company's week stands."""
    plan_on = schedule.plan_without_rota if day in schedule.blanks else schedule.plan_on
    plan = plan_on(day, as_of=next((later for later in counted if later > day), None))
    return schedule.calendar[day].is_working if plan is NoShift.UNSCHEDULED else isinstance(plan, ShiftRule)
