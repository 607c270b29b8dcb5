"""The day in hand: clocking in, and who is in."""

from functools import partial

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance import wording
from attendance.punches import clocking
from attendance.reports.days import Wanted
from mcp_endpoint.tools import attendance as tools
from officeportal.core.context import arrived_at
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
    clocked = clocking.clock_in(page.actor, None, arrived_at.get())
    message = _("Clocked out at %(time)s.") if clocked.is_out else _("Clocked in at %(time)s.")
    sentences = [message % {"time": f"{timezone.localtime(clocked.punch.time):%H:%M}"}]
    if clocked.late_minutes and not clocked.is_out:
        sentences.append(_("Minutes late: %(lateMinutes)s.") % {"lateMinutes": clocked.late_minutes})
    return wording.sentences(filter(None, [*sentences, clocked.note]))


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
