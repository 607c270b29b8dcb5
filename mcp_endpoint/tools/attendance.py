"""Tools for attendance."""

from functools import cache
from typing import Annotated

from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _
from pydantic import Field

from attendance.closing import closing
from attendance.closing.confirmation import sign_offs
from attendance.leave.types import leave_names, leave_types_in
from attendance.punches import clocking
from attendance.punches.whereabouts import POSITION, Whereabouts
from attendance.reports.days import Wanted, date_range, list_days
from attendance.reports.months import FigureName, download_url, month_report, personal_month, this_month
from attendance.reports.warnings import closing_warnings, month_warnings
from mcp_endpoint.fields import Date, EmployeeId, Limit, Month, Offset, Text
from mcp_endpoint.registry import tool
from mcp_endpoint.tools import attendance_results as results
from mcp_endpoint.tools.day_results import (
    AttendanceDay,
    AttendanceDays,
    ClockedIn,
    Holiday,
    NamedDate,
    WherePunched,
    WorkCalendar,
)
from officeportal.company.workcalendar import calendar_days, calendar_warnings
from officeportal.core.context import arrived_at
from officeportal.core.notation import last_of_month

_MOST_NAMED = 50


@tool(_("Check attendance"))
def check_attendance(
    actor: User, employee_id: EmployeeId | None = None, month: Month | None = None
) -> results.Attendance:
    """One person's attendance figures (考勤) for a month, and the days that need attention. Defaults: the caller,
    this month."""
    return results.Attendance.of(personal_month(actor, employee_id, month or this_month()), actor)


@tool(_("Clock in"), writes=True, idempotent=False, urgent=True, unlogged=[*POSITION, "note"], from_device=POSITION)
def clock_in(
    actor: User,
    employee_id: EmployeeId | None = None,
    latitude: Annotated[float, Field(ge=-90, le=90, description="WGS-84, from the device. Never guess")] | None = None,
    longitude: Annotated[float, Field(ge=-180, le=180)] | None = None,
    accuracy: Annotated[float, Field(ge=0, allow_inf_nan=False, description="Metres")] | None = None,
    note: Annotated[Text, Field(description="The person's own reason for a field punch (外勤打卡)")] | None = None,
) -> ClockedIn:
    """Punch in or out (打卡) now. Omit employeeId for the caller; only HR may name someone else. For a past time, use
    submitRequest with type correction."""
    clocked = clocking.clock_in(actor, employee_id, arrived_at.get(), Whereabouts(latitude, longitude, accuracy, note))
    return ClockedIn(
        employee_id=clocked.punch.employee.code,
        name=clocked.punch.employee.name,
        time=clocked.punch.time,
        work_date=clocked.work_date,
        kind="out" if clocked.is_out else "in",
        repeated=clocked.repeated,
        late_minutes=clocked.late_minutes,
        note=clocked.note,
        place=WherePunched.of(clocked.place),
    )


@tool(_("List attendance days"))
def list_attendance_days(
    actor: User,
    employee_id: EmployeeId | None = None,
    department: Text | None = None,
    everyone: bool = False,
    start_date: Date | None = None,
    end_date: Date | None = None,
    status: Wanted | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
    shift: Annotated[Text, Field(description="A shift's name or hours, rest or free")] | None = None,
) -> AttendanceDays:
    """Days with their shift, punches, requests, result and its reason: who is late, absent, on leave or not in yet,
    and why. Defaults: the caller, today (after midnight, a night shift's own day)."""
    dates = date_range(start_date, end_date) if start_date or end_date else None
    days, total = list_days(
        actor,
        dates,
        employee=employee_id,
        department=department,
        everyone=everyone,
        wanted=status,
        shift=shift,
        limit=limit,
        offset=offset,
    )
    names_in = cache(leave_names)
    items = [AttendanceDay.of(each, names_in(each.day.date.replace(day=1))) for each in days]
    return AttendanceDays(items=items, total=total, warnings=calendar_warnings(*date_range(start_date, end_date)))


@tool(_("Attendance report"))
def attendance_report(
    actor: User,
    month: Month | None = None,
    department: Text | None = None,
    sort_by: FigureName | None = None,
    at_least: Annotated[float, Field(allow_inf_nan=False, description="Least value of sortBy")] | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> results.AttendanceReport:
    """A month's figures for everyone the caller may see, with totals and a link to the payroll xlsx. sortBy ranks
    highest first."""
    month = month or this_month()
    report = month_report(actor, month, department=department, sort_by=sort_by, at_least=at_least)
    leave_types, totals = leave_types_in(month), report.totals
    page = report.rows[offset : offset + limit]
    return results.AttendanceReport(
        items=[
            results.PersonFigures(**results.person_fields(*row, leave_types), confirmation=sign_off.state)
            for row, sign_off in zip(page, sign_offs(page, month), strict=True)
        ],
        total=len(report.rows),
        month=month,
        department=department,
        closed=report.closed,
        totals=results.TotalFigures(**results.figure_fields(totals, leave_types)),
        leave_names=results.names_of_leave(totals, leave_types),
        download_url=download_url(month, department=department, sortBy=sort_by, atLeast=at_least),
        warnings=month_warnings(month, report.rows),
    )


@tool(_("Work calendar"))
def get_work_calendar(actor: User, start_date: Date | None = None, end_date: Date | None = None) -> WorkCalendar:
    """The company's count of working days, its holidays and its make-up working days (补班). Default: this month."""
    month = this_month()
    first, last = date_range(start_date, end_date) if start_date or end_date else (month, last_of_month(month))
    days = calendar_days(first, last).values()
    return WorkCalendar(
        start_date=first,
        end_date=last,
        work_days=sum(day.is_working for day in days),
        holidays=[
            Holiday(date=day.date, name=day.name, statutory=day.is_statutory)
            for day in days
            if not day.is_working and (day.name or day.date.weekday() < 5)
        ],
        make_up_days=[NamedDate(date=day.date, name=day.name) for day in days if day.is_make_up],
        warnings=calendar_warnings(first, last),
    )


@tool(_("Close a month"), writes=True, destructive=True)
def close_month(actor: User, month: Month, force: bool = False) -> results.MonthClosed:
    """HR only: freeze a finished month's results for payroll (封账). Refused while requests are pending; force
    rejects them. Result and refusal list what is still open. First show the person the warnings of attendanceReport."""
    closed = closing.close_month(actor, month, force=force)
    totals = closed.totals
    short = [(person, each) for person, each in closed.people if each.absent_days or each.missing_punches]
    return results.MonthClosed(
        month=month,
        closed=True,
        already_closed=closed.was_closed,
        employees=len(closed.people),
        absent_days=totals.absent_days,
        missing_punches=totals.missing_punches,
        rejected_requests=[str(request.pk) for request in closed.rejected],
        attention=[
            results.Shortfall(
                **results.whose(person), absent_days=each.absent_days, missing_punches=each.missing_punches
            )
            for person, each in short[:_MOST_NAMED]
        ],
        attention_total=len(short),
        download_url=download_url(month),
        unscheduled_days=totals.unscheduled_days,
        warnings=closing_warnings(month, closed.people),
        still_open=[results.StillOpen.model_validate(topic._asdict()) for topic in closed.still_open],
    )
