"""/attendance/: one person's month, and a team's month and report."""

from functools import partial
from urllib.parse import urlencode

from django.http import HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.closing import closing
from attendance.closing.confirmation import awaited_months
from attendance.closing.guards import closed_months
from attendance.closing.open_items import open_items
from attendance.leave.types import leave_types_in
from attendance.punches.places import positions_on
from attendance.reports.members import todays_reference
from attendance.reports.months import FigureName
from attendance.reports.sheets import sheets
from attendance.reports.warnings import closing_warnings
from attendance.rules.figures import Figures
from mcp_endpoint.tools import attendance as tools
from mcp_endpoint.tools import attendance_results as results
from mcp_endpoint.tools.requests import list_requests
from officeportal.company import access, directory
from officeportal.company.workcalendar import calendar_days, calendar_warnings
from officeportal.core import notation
from officeportal.core.errors import PortalError
from officeportal.pages import team
from officeportal.pages.context import Data, PageContext, page_view
from officeportal.pages.day_styles import DAY_STYLES
from officeportal.pages.forms.month_end import ClosingForm
from officeportal.pages.templatetags.cards import address, month_name
from officeportal.pages.views.clocking import show_clock


@page_view("pages/attendance/month.html")
def month(page: PageContext) -> HttpResponse | None:
    employee = page.asked("employee")
    if not employee and not page.employee:
        if page.has_team:
            return HttpResponseRedirect(address("today"))
        page.month()
        raise PortalError(_("Your sign-in has no employee record. Ask HR to link one to it."))
    first = page.month()
    page.show(employee=employee)
    result = tools.check_attendance(page.actor, employee or None, first)
    # The links to other months need the ID that the person has today.
    if (todays_id := todays_reference(employee, {first})) != employee:
        return HttpResponseRedirect(address("attendance", employee=todays_id, month=f"{first:%Y-%m}"))
    page.show(result=result, waiting=list_requests(page.actor, employee or None, month=first, status="pending"))
    if directory.visible_employee(page.actor, employee) == page.employee:
        page.show(is_own=True, to_confirm=[each for each in awaited_months(page.actor) if each != first])
        show_clock(page)
    return None


@page_view("pages/attendance/day.html")
def day(page: PageContext) -> None:
    employee, date = page.asked("employee") or None, page.day()
    page.show(day=(found := tools.list_attendance_days(page.actor, employee, start_date=date).first))
    if found and any(punch.place for punch in found.punches):
        page.show(positions=positions_on(page.actor, employee, date))


@page_view("pages/attendance/team.html")
def team_month(page: PageContext) -> None:
    first = page.month()
    department = page.department(first)
    last = notation.last_of_month(first)
    calendar = calendar_days(first, last)
    pager = page.page_of(team.members(page.actor, department, first, last))
    rows, statuses = [], set[str]()
    for employee, days in sheets(list(pager), first, last):
        styles = {each.date: DAY_STYLES[each.status] for each in days}
        statuses |= {each.status for each in days}
        rows.append((employee, [(str(date), styles.get(date)) for date in calendar]))
    download = f"{reverse('payroll-sheet')}?{urlencode({'month': f'{first:%Y-%m}', 'department': department})}"
    page.show(result={"downloadUrl": download, "warnings": calendar_warnings(first, last)})
    page.show(calendar=calendar.values(), rows=rows, statuses=statuses, pager=pager)


@page_view("pages/attendance/report.html")
def report(page: PageContext) -> None:
    first = page.month()
    department = page.department(first)
    orders: dict[FigureName, str] = {
        "lateTimes": _("Times late"),
        "lateMinutes": _("Minutes late"),
        "earlyLeaveTimes": _("Times left early"),
        "missingPunches": _("Missing punches"),
        "absentDays": _("Days absent"),
        "leaveDays": _("Days of leave"),
        "overtimeHours": _("Overtime hours"),
        "workedHours": _("Hours worked"),
        "seriousLateTimes": _("Times seriously late"),
        "corrections": _("Punch corrections"),
        "nightShifts": _("Night shifts"),
        "unscheduledDays": _("Unscheduled days"),
    }
    is_open = notation.last_of_month(first) < timezone.localdate() and first not in closed_months()
    order = page.asked_choice("sort", tuple(orders))
    page.show(orders=orders, order=order, may_close=page.is_hr and is_open)
    page.show_list(partial(tools.attendance_report, page.actor, first, department or None, order))


@page_view("pages/attendance/close.html")
def close(page: PageContext) -> HttpResponse | None:
    first = notation.parse_month(page.asked("month"))
    month = f"{first:%Y-%m}"

    def save(typed: Data) -> HttpResponse:
        newest = page.request.POST.get("newest")
        seen = notation.key_of(newest) if newest else None
        try:
            closing.close_month(page.actor, first, force=typed["force"], newest_seen=seen)
        except closing.RequestsPending as refusal:
            message = _("Requests are still pending. Decide them first, or tick the box to reject them.")
            raise PortalError(message, "conflict") from refusal
        return page.done(_("%(month)s is closed") % {"month": month_name(first)}, address("month-end", month=month))

    access.require_hr(page.actor)
    form = ClosingForm(page.posted)
    if response := page.submit(form, save):
        return response
    items, leave_types = open_items(page.actor, first), leave_types_in(first)
    if not items.pending:
        del form.fields["force"]
    totals = Figures.total([figures for _person, figures in items.rows])
    page.show(totals=results.TotalFigures(**results.figure_fields(totals, leave_types)))
    warnings, leave_names = closing_warnings(first, items.rows), results.names_of_leave(totals, leave_types)
    page.show(result={"month": month, "warnings": warnings, "leaveNames": leave_names})
    page.show(still_open=items.summary(), newest=max((each.request.pk for each in items.pending), default=0))
    return None
