"""What a day comes to. Closed months are stored in this form, so a new field needs a default."""

from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from typing import Literal

from officeportal.core.intervals import Span, length

OvertimeClass = Literal["workday", "restDay", "holiday"]
# What makes overtime count: an approved request, the punches alone, or a shift on a statutory holiday.
Basis = Literal["request", "punches", "shift"]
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
    "unscheduled",
    "excused",
    "workedOnLeave",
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
    basis: Basis = "request"


@dataclass(frozen=True, slots=True)
class Excused:
    by: str
    reason: str


@dataclass(frozen=True, slots=True)
class CycleHours:
    """Consecutive days of a cycle over which hours are totalled."""

    kind: str
    first: date
    last: date
    minutes: int
    standard_minutes: int | Fraction
    holiday_minutes: int
    # The cycle ends with its last day, and the excess is paid.
    settled: bool = False

    @property
    def standard(self) -> int | Fraction:
        """Leave on days that the company rests could take it below zero."""
        return max(self.standard_minutes, 0)

    @property
    def overtime_minutes(self) -> int:
        return max(round(self.minutes - self.standard), 0) if self.settled else 0

    @property
    def months(self) -> int:
        return self.last.month - self.first.month + 1


@dataclass(slots=True)
class SpanResult:
    """A span with an in and an out of its own. The other fields mean what they do in a day."""

    start: int
    end: int
    # Its working time that leave and off-site work do not cover.
    due_minutes: int
    due_in: int | None = None
    due_out: int | None = None
    punch_in: int | None = None
    punch_out: int | None = None
    not_in: bool = False
    missing_in: bool = False
    missing_out: bool = False
    late_minutes: int = 0
    early_minutes: int = 0
    seriously_late: bool = False
    absent_late_minutes: int = 0
    in_for_now: bool = False

    @property
    def has_punch(self) -> bool:
        return self.punch_in is not None or self.punch_out is not None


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
    group: str = ""
    # Neither has a shift.
    free: bool = False
    unscheduled: bool = False
    excused: Excused | None = None
    # Those that leave or off-site work do not cover, if each has its own punches. The day's fields sum them up.
    spans: tuple[SpanResult, ...] = ()
    seriously_late: bool = False
    # Lateness that counts as absence instead.
    absent_late_minutes: int = 0
    scheduled_minutes: int = 0
    # None in a month that version 1 closed.
    worked_minutes: int | None = None
    is_night: bool = False
    worked_on_leave: bool = False
    corrections: int = 0
    # The working time that off-site work covers, and leave does not.
    offsite_spans: tuple[Span, ...] = ()
    # The kind of cycle over which hours are totalled, and what the day adds to its hours and its standard.
    cycle: str = ""
    cycle_minutes: int = 0
    cycle_extra_minutes: int = 0
    standard_minutes: int = 0
    # On the last day of a month or of the cycle.
    cycle_total: CycleHours | None = None
    # The in is nearer to due-out, and becomes the out if it is still the only punch by then.
    in_for_now: bool = False

    @property
    def checks(self) -> "tuple[Day | SpanResult, ...]":
        """All that has an in and an out."""
        return self.spans or (self,)

    @property
    def has_punch(self) -> bool:
        return any(each.punch_in is not None or each.punch_out is not None for each in self.checks)

    @property
    def is_work_day(self) -> bool:
        return bool(self.shift) or (self.free and self.attended)

    @property
    def was_worked(self) -> bool:
        return bool(self.worked_minutes or self.overtime) or (self.attended and self.leave_days < 1)

    @property
    def absent_days(self) -> Fraction:
        halves = 2 if self.absent else sum(each.absent_late_minutes > 0 for each in self.checks)
        return min(Fraction(halves, 2), 1 - self.leave_days)

    @property
    def actual_days(self) -> Fraction:
        return 1 - self.leave_days - self.absent_days if self.attended else Fraction()

    @property
    def offsite_days(self) -> Fraction:
        return Fraction(length(self.offsite_spans), self.scheduled_minutes or 1)

    @property
    def leave_days(self) -> Fraction:
        return sum((taken.days for taken in self.leave), Fraction())

    @property
    def overtime_minutes(self) -> int:
        return sum(worked.minutes for worked in self.overtime)

    @property
    def missing_punches(self) -> int:
        if self.spans:
            return sum(span.missing_in + span.missing_out for span in self.spans)
        return self.missing_in + self.missing_out

    @property
    def statuses(self) -> list[Status]:
        """All that hold, the most pressing first."""
        candidates: tuple[tuple[Status, object], ...] = (
            ("absent", self.absent or self.absent_late_minutes),
            ("notIn", self.not_in),
            ("missingPunch", self.missing_punches),
            ("late", self.late_minutes),
            ("earlyLeave", self.early_minutes),
            ("unverifiedOvertime", self.overtime_unverified),
            ("unscheduled", self.unscheduled),
            ("leave", self.leave),
            ("workedOnLeave", self.worked_on_leave),
            ("excused", self.excused),
            ("offsite", self.offsite),
            ("overtime", self.overtime),
        )
        if holding := [status for status, holds in candidates if holds]:
            return holding
        if self.attended:
            return ["normal"]
        return ["upcoming" if self.shift or (self.free and not self.is_over) else "rest"]

    @property
    def status(self) -> Status:
        return self.statuses[0]

    @property
    def needs_attention(self) -> bool:
        """Whether its status is among the `EXCEPTIONS`, without the work of listing them all."""
        return bool(
            self.absent
            or self.absent_late_minutes
            or self.not_in
            or self.missing_in
            or self.missing_out
            or self.late_minutes
            or self.early_minutes
            or self.overtime_unverified
        )
