"""What the attendance tools answer about a month, and the parts that other tools' results share."""

import datetime
from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, Self

from django.contrib.auth.models import User
from pydantic import Field, PlainSerializer, WithJsonSchema

from attendance import wording
from attendance.closing import confirmation, day_requests
from attendance.closing.confirmation import ConfirmationState
from attendance.closing.open_items import Topic
from attendance.leave.types import leave_types_in
from attendance.models import LeaveType, Request
from attendance.reports.months import PersonalMonth
from attendance.reports.warnings import month_warnings
from attendance.rules.figures import SINCE_VERSION_1, Figures, hours, rounded
from attendance.rules.results import CycleHours, Day, OvertimeClass, Status
from mcp_endpoint.fields import MomentText, MonthText, Page, Result, json_number
from officeportal.company import access
from officeportal.company.models import Employee


def _shown(amount: Fraction) -> float:
    return json_number(rounded(amount))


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
    # These are null in a month that version 1 closed.
    worked_hours: Number | None
    scheduled_hours: Number | None
    standard_days: int | None
    serious_late_times: int | None
    corrections: int | None
    offsite_days: Number | None
    night_shifts: int | None
    unscheduled_days: int | None
    leave_hours_by_type: dict[str, Number] | None


def figure_fields(figures: Figures, leave_types: Mapping[int, LeaveType]) -> dict[str, Any]:
    reshaped = {
        "leave_by_type": {leave_types[pk].code: days for pk, days in sorted(figures.leave_by_type.items())},
        "overtime": OvertimeHours.of(figures.overtime_minutes),
        "paid_overtime": OvertimeHours.of(figures.paid_overtime_minutes),
        "leave_hours_by_type": {
            leave_types[pk].code: hours(minutes) for pk, minutes in sorted(figures.leave_minutes_by_type.items())
        },
        "full_attendance": figures.full_attendance,
    }
    fields = {name: getattr(figures, name) for name in MonthFigures.model_fields.keys() - reshaped} | reshaped
    return fields | dict.fromkeys(SINCE_VERSION_1 if figures.without_hours else ())


def names_of_leave(figures: Figures, leave_types: Mapping[int, LeaveType]) -> dict[str, str]:
    return {leave_types[pk].code: leave_types[pk].name for pk in sorted(figures.leave_by_type)}


class TotalFigures(MonthFigures):
    full_attendance: Annotated[int | None, Field(description="How many people have it")]


class HoursCycle(Result):
    period: str
    start_date: datetime.date
    end_date: datetime.date
    hours: Number
    standard_hours: Number
    settled: bool
    overtime_hours: Number

    @classmethod
    def of(cls, cycle: CycleHours) -> Self:
        return cls(
            period=cycle.kind,
            start_date=cycle.first,
            end_date=cycle.last,
            hours=hours(cycle.minutes),
            standard_hours=hours(cycle.standard),
            settled=cycle.settled,
            overtime_hours=hours(cycle.overtime_minutes),
        )


class PersonFigures(MonthFigures, Whose):
    over_overtime_limit: bool
    full_attendance: bool | None
    group: str | None
    hours_cycle: Annotated[HoursCycle | None, Field(description="The running total under 综合工时")]
    confirmation: ConfirmationState


def person_fields(employee: Employee, figures: Figures, leave_types: Mapping[int, LeaveType]) -> dict[str, Any]:
    personal = {
        "over_overtime_limit": figures.over_overtime_limit,
        "group": figures.group or None,
        "hours_cycle": figures.cycle and HoursCycle.of(figures.cycle),
    }
    return whose(employee) | figure_fields(figures, leave_types) | personal


class DayRequest(Result):
    request_id: str
    type: str
    type_name: str
    status: str
    period: str

    @classmethod
    def of(cls, request: Request) -> Self:
        return cls(
            request_id=str(request.pk),
            type=request.type,
            type_name=request.type_name,
            status=request.status,
            period=wording.period(request),
        )


class Attention(Result):
    date: datetime.date
    statuses: list[Status]
    reason: str
    pending_requests: list[DayRequest]
    awaits_decision: Annotated[bool, Field(description="Those requests could put the day right")]

    @classmethod
    def of(cls, day: Day, leave_names: Mapping[int, str], pending: list[Request]) -> Self:
        return cls(
            date=day.date,
            statuses=day.statuses,
            reason=wording.reason_for(day, leave_names),
            pending_requests=list(map(DayRequest.of, pending)),
            awaits_decision=day_requests.awaits_decision(day, pending),
        )


class Attendance(PersonFigures):
    month: MonthText
    closed: bool
    leave_names: dict[str, str]
    attention: list[Attention]
    calendar: dict[datetime.date, Status]
    warnings: list[str]
    answered_at: Annotated[MomentText | None, Field(description="With waiting, the figures have changed since")]
    confirmation_comment: Annotated[str | None, Field(description="Only for the person and HR")]
    can_confirm: bool
    figures_key: str

    @classmethod
    def of(cls, sheet: PersonalMonth, reader: User | None = None) -> Self:
        employee, rows = sheet.employee, [(sheet.employee, sheet.figures)]
        [sign_off] = confirmation.sign_offs(rows, sheet.month) if sheet.days else [confirmation.SignOff()]
        is_own = reader is not None and access.is_self(reader, employee)
        shows_comment = sign_off.comment and reader and confirmation.may_read_comment(reader, employee)
        faulty = [day for day in sheet.days if day.needs_attention]
        pending = day_requests.by_day(day_requests.pending_in(sheet.month, employee) if faulty else [])
        leave_types = leave_types_in(sheet.month)
        names = {pk: leave_type.name for pk, leave_type in leave_types.items()}
        return cls(
            **person_fields(employee, sheet.figures, leave_types),
            month=sheet.month,
            closed=sheet.closed,
            leave_names=names_of_leave(sheet.figures, leave_types),
            attention=[Attention.of(day, names, pending.get((employee.pk, day.date), [])) for day in faulty],
            calendar={day.date: day.status for day in sheet.days},
            warnings=month_warnings(sheet.month, rows),
            confirmation=sign_off.state,
            answered_at=sign_off.answered_at,
            confirmation_comment=sign_off.comment if shows_comment else None,
            can_confirm=is_own and not sheet.closed and sign_off.state != "notAsked",
            figures_key=confirmation.figures_key(sheet.figures),
        )


class AttendanceReport(Page[PersonFigures]):
    month: MonthText
    department: str | None
    closed: bool
    totals: TotalFigures
    leave_names: dict[str, str]
    download_url: str
    warnings: list[str]


class Shortfall(Whose):
    absent_days: Number
    missing_punches: int


class StillOpen(Result):
    about: Topic
    title: str
    total: Annotated[int, Field(description="Of requests, days or people, as the title says")]
    named: Annotated[list[str], Field(description="The first of its requests or people")]
    more: int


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
    unscheduled_days: int
    warnings: list[str]
    still_open: list[StillOpen]
