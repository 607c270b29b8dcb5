"""What a day comes to. Closed months are stored in this form, so a new field needs a default."""

from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from typing import Literal

from officeportal.core.intervals import Span

OvertimeClass = Literal["workday", "restDay", "holiday"]
Status = Literal[
    "absent",
    "notIn",
    "missingPunch",
    "late",
    "earlyLeave",
    "unverifiedOvertime",
    "leave",
    "offsite",
    "overtime",
    "normal",
    "upcoming",
    "rest",
]
EXCEPTIONS = frozenset({"absent", "notIn", "missingPunch", "late", "earlyLeave", "unverifiedOvertime"})


@dataclass(frozen=True, slots=True)
class LeaveTaken:
    leave_type: int
    days: Fraction
    minutes: int


@dataclass(frozen=True, slots=True)
class OvertimeWorked:
    overtime_class: OvertimeClass
    minutes: int
    as_time_off: bool


@dataclass(slots=True)
class Day:
    date: date
    # The day owns the punches from `opens` until just before `closes`.
    opens: int
    closes: int
    # Empty on a rest day.
    shift: str = ""
    hours: str = ""
    exempt: bool = False
    # None where no punch is due.
    due_in: int | None = None
    due_out: int | None = None
    # By flexible hours.
    start_moved_by: int = 0
    end_moved_by: int = 0
    punch_in: int | None = None
    punch_out: int | None = None
    is_over: bool = False
    attended: bool = False
    absent: bool = False
    not_in: bool = False
    missing_in: bool = False
    missing_out: bool = False
    late_minutes: int = 0
    early_minutes: int = 0
    leave: tuple[LeaveTaken, ...] = ()
    offsite: bool = False
    # The part of approved overtime that falls in this day, and what counts of it.
    approved_overtime: tuple[Span, ...] = ()
    overtime: tuple[OvertimeWorked, ...] = ()
    overtime_unverified: bool = False

    @property
    def leave_days(self) -> Fraction:
        return sum((taken.days for taken in self.leave), Fraction())

    @property
    def overtime_minutes(self) -> int:
        return sum(worked.minutes for worked in self.overtime)

    @property
    def missing_punches(self) -> int:
        return self.missing_in + self.missing_out

    @property
    def statuses(self) -> list[Status]:
        """All that hold, the most pressing first."""
        candidates: tuple[tuple[Status, object], ...] = (
            ("absent", self.absent),
            ("notIn", self.not_in),
            ("missingPunch", self.missing_punches),
            ("late", self.late_minutes),
            ("earlyLeave", self.early_minutes),
            ("unverifiedOvertime", self.overtime_unverified),
            ("leave", self.leave),
            ("offsite", self.offsite),
            ("overtime", self.overtime),
        )
        if holding := [status for status, holds in candidates if holds]:
            return holding
        if not self.shift:
            return ["rest"]
        return ["normal" if self.attended else "upcoming"]

    @property
    def status(self) -> Status:
        return self.statuses[0]

    @property
    def needs_attention(self) -> bool:
        return self.status in EXCEPTIONS
