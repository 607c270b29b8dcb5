"""/attendance/: one person's month, and a team's day, month and report."""

from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.closing.guards import closed_months
from attendance.reports.sheets import sheets
from officeportal.company import access
from officeportal.company.models import Department
from officeportal.company.workcalendar import calendar_days, calendar_warnings
from officeportal.core import notation
from officeportal.core.errors import PortalError
from officeportal.pages import team
from officeportal.pages.context import Data, Screen, button, page
from officeportal.pages.day_styles import LOOKS
from officeportal.pages.forms import ClosingForm
from officeportal.pages.templatetags.cards import address, month_name

_FILTERS = ("notIn", "late", "earlyLeave", "missingPunch", "absent", "leave")


@page("pages/attendance/month.html")
def month(screen: Screen) -> HttpResponse | None:
    employee = screen.asked("employee")
    if not employee and not screen.employee:
        if screen.has_team:
            return HttpResponseRedirect(address("today"))
        screen.month()
        raise PortalError(_("Your sign-in has no employee record. Ask HR to link one to it."))
    first = screen.month()
    screen.show(employee=employee)
    screen.show(result=screen.run("checkAttendance", employeeId=employee, month=first))
    screen.show(waiting=screen.run("listRequests", employeeId=employee, month=first, status="pending"))
    if screen.employee and screen.context["result"]["employeeId"] == screen.employee.code:
        screen.show(is_own=True, day=screen.first_of("listAttendanceDays"), may_clock_in=settings.CLOCK_IN_ENABLED)
    return None


@button("pages:attendance")
def clock_in(screen: Screen) -> str:
    punch = screen.run("clockIn")
    message = _("Clocked in at %(time)s.") if punch["kind"] == "in" else _("Clocked out at %(time)s.")
    return message % {"time": punch["time"][11:]}


@page("pages/attendance/day.html")
def day(screen: Screen) -> None:
    screen.show(day=screen.first_of("listAttendanceDays", employeeId=screen.asked("employee"), startDate=screen.day()))


def _department(screen: Screen) -> str:
    """The department asked for. The choices shown are those that hold someone whom the visitor may see."""
    departments = Department.objects.filter(employees__in=access.visible_employees(screen.actor))
    levels = [path.split("/") for path in departments.values_list("path", flat=True).distinct()]
    choices = sorted({"/".join(names[: depth + 1]) for names in levels for depth in range(len(names))})
    screen.show(departments=choices, department=screen.asked("department"))
    return screen.asked("department")


@page("pages/attendance/today.html")
def today(screen: Screen) -> None:
    date, department, status = screen.day(), _department(screen), screen.asked("status")
    if status not in (*_FILTERS, "anyException"):
        status = ""
    counts = team.tally(screen.actor, department, date)
    screen.show(counts=counts, status=status, filters=[(each, counts[each]) for each in _FILTERS])
    screen.show_list("listAttendanceDays", everyone=True, department=department, startDate=date, status=status)


@page("pages/attendance/team.html")
def team_month(screen: Screen) -> None:
    first, department = screen.month(), _department(screen)
    last = notation.last_of_month(first)
    calendar = calendar_days(first, last)
    pager = screen.page_of(team.members(screen.actor, department, first, last))
    rows, statuses = [], set[str]()
    for employee, days in sheets(list(pager), first, last):
        looks = {each.date: LOOKS[each.status] for each in days}
        statuses |= {each.status for each in days}
        rows.append((employee, [(str(date), looks.get(date)) for date in calendar]))
    download = f"{reverse('payroll-sheet')}?{urlencode({'month': f'{first:%Y-%m}', 'department': department})}"
    screen.show(result={"downloadUrl": download, "warnings": calendar_warnings(first, last)})
    screen.show(calendar=calendar.values(), rows=rows, statuses=statuses, pager=pager)


@page("pages/attendance/report.html")
def report(screen: Screen) -> None:
    first, department, order = screen.month(), _department(screen), screen.asked("sort")
    orders = {
        "lateTimes": _("Times late"),
        "lateMinutes": _("Minutes late"),
        "earlyLeaveTimes": _("Times left early"),
        "missingPunches": _("Missing punches"),
        "absentDays": _("Days absent"),
        "leaveDays": _("Days of leave"),
        "overtimeHours": _("Overtime hours"),
    }
    is_open = notation.last_of_month(first) < timezone.localdate() and first not in closed_months()
    screen.show(orders=orders, order=order, may_close=screen.is_hr and is_open)
    screen.show_list("attendanceReport", month=first, department=department, sortBy=order if order in orders else None)


@page("pages/attendance/close.html")
def close(screen: Screen) -> HttpResponse | None:
    month = screen.asked("month")
    first = notation.parse_month(month)
    access.require_hr(screen.actor)

    def save(typed: Data) -> HttpResponse:
        screen.run("closeMonth", month=first, force=typed["force"])
        return screen.done(_("%(month)s is closed") % {"month": month_name(first)}, address("report", month=month))

    screen.show(result=screen.run("attendanceReport", month=first, limit=1))
    return screen.submit(ClosingForm(screen.posted), save)
