"""The day in hand: clocking in, and who is in."""

from functools import partial

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.reports.days import Wanted
from mcp_endpoint.tools import attendance as tools
from officeportal.pages import team
from officeportal.pages.context import PageContext, button_view, page_view

_FILTERS: tuple[Wanted, ...] = ("notIn", "late", "earlyLeave", "missingPunch", "absent", "leave")
# Offered only on a day that has any.
_RARE_FILTERS: tuple[Wanted, ...] = ("unscheduled", "excused", "workedOnLeave")


def show_clock(page: PageContext) -> None:
    """The viewer's own day, with the button that punches."""
    page.show(day=tools.list_attendance_days(page.actor).first, may_clock_in=settings.CLOCK_IN_ENABLED)


@button_view("pages:attendance")
def clock_in(page: PageContext) -> str:
    punch = tools.clock_in(page.actor)
    message = _("Clocked in at %(time)s.") if punch.kind == "in" else _("Clocked out at %(time)s.")
    return message % {"time": f"{timezone.localtime(punch.time):%H:%M}"}


@page_view("pages/attendance/today.html")
def today(page: PageContext) -> None:
    date = page.day()
    department, status = (
        page.department(date),
        page.asked_choice("status", (*_FILTERS, *_RARE_FILTERS, "anyException")),
    )
    counts = team.tally(page.actor, department, date)
    filters = [*_FILTERS, *(each for each in _RARE_FILTERS if counts[each] or each == status)]
    page.show(counts=counts, status=status or "", filters=[(each, counts[each]) for each in filters])
    days = partial(tools.list_attendance_days, page.actor, everyone=True, start_date=date, status=status)
    page.show_list(partial(days, department=department or None))
