"""What the attendance tools answer."""

import datetime
from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import PlainSerializer, WithJsonSchema

from attendance import wording
from attendance.leave.types import leave_types_in
from attendance.models import LeaveType
from attendance.reports.days import ExplainedDay
from attendance.reports.months import PersonalMonth
from attendance.rules.figures import Figures, hours, rounded
from attendance.rules.minutes import moment_of
from attendance.rules.results import OvertimeClass, Status
from mcp_endpoint.fields import MomentText, MonthText, Page, Result
from officeportal.company.models import Employee
from officeportal.company.workcalendar import calendar_warnings
from officeportal.core.notation import last_of_month


def _shown(amount: Fraction) -> float:
    number = rounded(amount)
    return int(number) if number.is_integer() else number


Number = Annotated[Fraction, PlainSerializer(_shown, return_type=Any), WithJsonSchema({"type": "number"})]


class Whose(Result):
    employee_id: str
    name: str
    department: str


def whose(employee: Employee) -> dict[str, Any]:
    return {"employee_id": employee.code, "name": employee.name, "department": employee.department_path}


class OvertimeHours(Result):
    workday: Number
    rest_day: Number
    holiday: Number

    @classmethod
    def of(cls, minutes: Mapping[OvertimeClass, int]) -> Self:
        return cls.model_validate({each: hours(minutes.get(each, 0)) for each in wording.OVERTIME_NAMES})


class MonthFigures(Result):
    work_days: int
    actual_days: Number
    late_times: int
    late_minutes: int
    early_leave_times: int
    early_leave_minutes: int
    missing_punches: int
    absent_days: Number
    leave_days: Number
    leave_by_type: dict[str, Number]
    overtime_hours: Number
    overtime: OvertimeHours
    paid_overtime: OvertimeHours
    time_off_hours: Number


def figure_fields(figures: Figures, leave_types: Mapping[int, LeaveType]) -> dict[str, Any]:
    reshaped = {
        "leave_by_type": {leave_types[pk].code: days for pk, days in sorted(figures.leave_by_type.items())},
        "overtime": OvertimeHours.of(figures.overtime_minutes),
        "paid_overtime": OvertimeHours.of(figures.paid_overtime_minutes),
    }
    return {name: getattr(figures, name) for name in MonthFigures.model_fields.keys() - reshaped} | reshaped


def names_of_leave(figures: Figures, leave_types: Mapping[int, LeaveType]) -> dict[str, str]:
    return {leave_types[pk].code: leave_types[pk].name for pk in sorted(figures.leave_by_type)}


class PersonFigures(MonthFigures, Whose):
    over_overtime_limit: bool


def person_fields(employee: Employee, figures: Figures, leave_types: Mapping[int, LeaveType]) -> dict[str, Any]:
    return whose(employee) | figure_fields(figures, leave_types) | {"over_overtime_limit": figures.over_overtime_limit}


class Attention(Result):
    date: datetime.date
    statuses: list[Status]
    reason: str


class Attendance(PersonFigures):
    month: MonthText
    closed: bool
    leave_names: dict[str, str]
    attention: list[Attention]
    calendar: dict[datetime.date, Status]
    warnings: list[str]

    @classmethod
    def of(cls, sheet: PersonalMonth) -> Self:
        leave_types = leave_types_in(sheet.month)
        names = {pk: leave_type.name for pk, leave_type in leave_types.items()}
        return cls(
            **person_fields(sheet.employee, sheet.figures, leave_types),
            month=sheet.month,
            closed=sheet.closed,
            leave_names=names_of_leave(sheet.figures, leave_types),
            attention=[
                Attention(date=day.date, statuses=day.statuses, reason=wording.reason_for(day, names))
                for day in sheet.days
                if day.needs_attention
            ],
            calendar={day.date: day.status for day in sheet.days},
            warnings=calendar_warnings(sheet.month, last_of_month(sheet.month)),
        )


class AttendanceReport(Page[PersonFigures]):
    month: MonthText
    department: str | None
    closed: bool
    totals: MonthFigures
    leave_names: dict[str, str]
    download_url: str
    warnings: list[str]


class ClockedIn(Result):
    employee_id: str
    name: str
    time: MomentText
    work_date: datetime.date
    kind: Literal["in", "out"]
    repeated: bool
    late_minutes: int


class DayPunch(Result):
    time: MomentText
    source: str
    source_name: str


class DayRequest(Result):
    request_id: str
    type: str
    type_name: str
    status: str
    period: str


def _moment(minute: int | None) -> datetime.datetime | None:
    return None if minute is None else moment_of(minute)


class AttendanceDay(Whose):
    date: datetime.date
    status: Status
    statuses: list[Status]
    reason: str
    shift: str | None
    shift_hours: str | None
    due_in: MomentText | None
    due_out: MomentText | None
    in_time: MomentText | None
    out_time: MomentText | None
    punches: list[DayPunch]
    requests: list[DayRequest]
    late_minutes: int
    early_leave_minutes: int
    missing_punches: int
    missing: list[str]
    leave_days: Number
    overtime_hours: Number
    closed: bool

    @classmethod
    def of(cls, explained: ExplainedDay, leave_names: Mapping[int, str]) -> Self:
        day = explained.day
        return cls(
            **whose(explained.employee),
            date=day.date,
            status=day.status,
            statuses=day.statuses,
            reason=wording.reason_for(day, leave_names),
            shift=day.shift or None,
            shift_hours=day.hours or None,
            due_in=_moment(day.due_in),
            due_out=_moment(day.due_out),
            in_time=_moment(day.punch_in),
            out_time=_moment(day.punch_out),
            punches=[DayPunch.model_validate(punch) for punch in explained.punches],
            requests=[
                DayRequest(
                    request_id=str(each.pk),
                    type=each.type,
                    type_name=each.type_name,
                    status=each.status,
                    period=wording.period(each),
                )
                for each in explained.requests
            ],
            late_minutes=day.late_minutes,
            early_leave_minutes=day.early_minutes,
            missing_punches=day.missing_punches,
            missing=["in"] * day.missing_in + ["out"] * day.missing_out,
            leave_days=day.leave_days,
            overtime_hours=hours(day.overtime_minutes),
            closed=explained.closed,
        )


class AttendanceDays(Page[AttendanceDay]):
    warnings: list[str]


class NamedDate(Result):
    date: datetime.date
    name: str


class Holiday(NamedDate):
    statutory: bool


class WorkCalendar(Result):
    start_date: datetime.date
    end_date: datetime.date
    work_days: int
    holidays: list[Holiday]
    make_up_days: list[NamedDate]
    warnings: list[str]


class Shortfall(Whose):
    absent_days: Number
    missing_punches: int


class MonthClosed(Result):
    month: MonthText
    closed: bool
    already_closed: bool
    employees: int
    absent_days: Number
    missing_punches: int
    rejected_requests: list[str]
    attention: list[Shortfall]
    attention_total: int
    download_url: str
