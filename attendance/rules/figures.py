"""The figures of a month: exact sums of its days, rounded only when they are shown."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Self, TypeVar

from attendance.rules.minutes import HOUR
from attendance.rules.results import Day, OvertimeClass

OVERTIME_LIMIT_HOURS = 36

Key = TypeVar("Key")
Amount = TypeVar("Amount", int, Fraction)


def rounded(amount: Fraction | int) -> float:
    """Half up, to two decimals."""
    hundredths = (abs(amount.numerator) * 200 + amount.denominator) // (2 * amount.denominator)
    return (hundredths if amount >= 0 else -hundredths) / 100


def hours(minutes: int) -> Fraction:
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

    @classmethod
    def of(cls, days: Iterable[Day]) -> Self:
        figures = cls()
        attended = absent = 0
        for day in days:
            if day.shift:
                figures.work_days += 1
                attended += day.attended
                absent += day.absent
                figures.missing_punches += day.missing_in + day.missing_out
            if day.late_minutes or day.early_minutes or day.leave or day.overtime:
                figures._add_uncommon(day)
        figures.actual_days += attended
        figures.absent_days += absent
        return figures

    def _add_uncommon(self, day: Day) -> None:
        self.late_times += day.late_minutes > 0
        self.late_minutes += day.late_minutes
        self.early_leave_times += day.early_minutes > 0
        self.early_leave_minutes += day.early_minutes
        for taken in day.leave:
            _add(self.leave_by_type, taken.leave_type, taken.days)
            if day.attended:
                self.actual_days -= taken.days
            elif day.absent:
                self.absent_days -= taken.days
        for worked in day.overtime:
            _add(self.overtime_minutes, worked.overtime_class, worked.minutes)
            if not worked.as_time_off:
                _add(self.paid_overtime_minutes, worked.overtime_class, worked.minutes)

    @classmethod
    def total(cls, people: list[Self]) -> Self:
        total = cls()
        for name in (each.name for each in fields(cls)):
            values = [getattr(figures, name) for figures in people]
            if isinstance(sums := getattr(total, name), dict):
                for key, amount in (pair for value in values for pair in value.items()):
                    _add(sums, key, amount)
            else:
                setattr(total, name, sum(values, sums))
        return total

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
        return self.overtime_hours > OVERTIME_LIMIT_HOURS
