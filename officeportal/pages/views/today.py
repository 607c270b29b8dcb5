"""Who is in on a day."""

from functools import partial

from django.utils import timezone

from attendance.reports.days import Wanted
from mcp_endpoint.tools import attendance as tools
from officeportal.pages import team
from officeportal.pages.context import PageContext, page_view

_FILTERS: tuple[Wanted, ...] = ("notIn", "late", "earlyLeave", "missingPunch", "absent", "leave")
# Offered only on a day that has any.
_RARE_FILTERS: tuple[Wanted, ...] = ("unscheduled", "excused", "workedOnLeave")


@page_view("pages/attendance/today.html")
def today(page: PageContext) -> None:
    date = page.day()
    department, status = (
        page.department(date),
        page.asked_choice("status", (*_FILTERS, *_RARE_FILTERS, "anyException")),
    )
    # The filters send the date box along, so `now` says that nobody chose what is in it.
    is_now = date == timezone.localdate() and page.asked("date") in ("", page.asked("now"))
    asked = None if is_now else date
    counts = team.tally(page.actor, department, asked)
    filters = [*_FILTERS, *(each for each in _RARE_FILTERS if counts[each] or each == status)]
    page.show(is_now=is_now, counts=counts, status=status or "", filters=[(each, counts[each]) for each in filters])
    days = partial(tools.list_attendance_days, page.actor, everyone=True, start_date=asked, status=status)
    page.show_list(partial(days, department=department or None))
