"""/attendance/month-end/: HR's way from a finished month to its workbook, and the staff's sign-off."""

from typing import get_args

from django import forms
from django.db.models import prefetch_related_objects
from django.http import HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.translation import gettext as _

from attendance import wording
from attendance.closing.confirmation import answer_month
from attendance.closing.day_requests import waiting_for
from attendance.closing.guards import closed_months
from attendance.closing.open_items import TOPIC_NAMES, OpenItems, Topic, open_items
from attendance.closing.reminders import About
from attendance.reports.months import download_url, last_month
from attendance.reports.warnings import closing_warnings
from mcp_endpoint.tools.attendance import check_attendance
from mcp_endpoint.tools.attendance_results import DayRequest
from mcp_endpoint.tools.month_end import Recipient, send_reminders
from officeportal.company import access
from officeportal.core import notation
from officeportal.core.errors import PortalError
from officeportal.pages.context import Data, PageContext, page_view
from officeportal.pages.forms.month_end import DisputeForm
from officeportal.pages.templatetags.cards import address, month_name

# Each step's topics, with the colour of one that has any lines.
_STEPS: dict[str, dict[Topic, str]] = {
    "days": {"missingPunch": "danger", "absent": "danger", "workedOnLeave": "warning", "unscheduled": "warning"},
    "requests": {"pending": "warning"},
    "people": {"disputed": "danger", "waiting": "warning", "notAsked": "", "confirmed": "success"},
}


@page_view("pages/attendance/month_end.html")
def index(page: PageContext) -> HttpResponse | None:
    access.require_hr(page.actor)
    if not page.asked("month"):
        month = f"{last_month():%Y-%m}"
        return HttpResponseRedirect(address("month-end", month=month, department=page.asked("department")))
    first = page.month()
    department = page.department(first) or None
    items = open_items(page.actor, first, department)
    totals = items.totals
    topics = tuple(topic for step in _STEPS.values() for topic in step)
    view = page.asked_choice("view", topics) or next(filter(totals.get, topics), topics[0])
    steps = {
        name: [(topic, TOPIC_NAMES[topic], totals[topic], tone) for topic, tone in step.items()]
        for name, step in _STEPS.items()
    }
    page.show(steps=steps, totals=totals, view=view, heading=TOPIC_NAMES[view], is_empty=not any(totals.values()))
    page.show(is_closed=first in closed_months(), is_over=notation.last_of_month(first) < timezone.localdate())
    warnings = closing_warnings(first, items.rows)
    page.show(result={"downloadUrl": download_url(first, department=department), "warnings": warnings})
    page.show(yet_to_act=len(items.yet_to_act))
    _show_lines(page, items, view)
    return None


def _show_lines(page: PageContext, items: OpenItems, view: Topic) -> None:
    if view == "pending":
        pager = page.page_of([each.request for each in items.pending])
        names = ([Recipient.of(user).name for user in users] for users in waiting_for(list(pager)))
        page.show(requests=list(zip(pager, map(wording.period, pager), names, strict=True)))
    elif view == "unscheduled":
        pager = page.page_of(list(items.dates[view].items()))
        page.show(unscheduled=list(pager))
    elif view == "missingPunch" or view == "absent" or view == "workedOnLeave":
        pager = page.page_of(items.days_of(view))
        days = items.explain(list(pager))
        page.show(days=[(each, [DayRequest.of(request).model_dump() for request in each.pending]) for each in days])
    else:
        pager = page.page_of(items.people[view])
        prefetch_related_objects([person for person, _sign_off in pager], "user")
        page.show(people=[(person, sign_off, access.can_sign_in(person.user)) for person, sign_off in pager])
    page.show(pager=pager)


@page_view("pages/attendance/remind.html")
def remind(page: PageContext) -> HttpResponse | None:
    access.require_hr(page.actor)
    first, department = notation.parse_month(page.asked("month")), page.asked("department")
    about: About | None = page.asked_choice("about", get_args(About))
    if about is None:
        raise PortalError(_("Choose a reminder on the month-end page."))

    def save(_typed: Data) -> HttpResponse:
        sent = send_reminders(page.actor, about, first, department or None)
        counts = {
            _("Already told today: %(count)s."): sent.already_told,
            _("Unable to sign in: %(count)s."): sent.cannot_sign_in,
        }
        said = [_("People told: %(count)s.") % {"count": sent.total}]
        said += [text % {"count": count} for text, count in counts.items() if count]
        return page.done(" ".join(said), address("month-end", month=f"{first:%Y-%m}", department=department))

    page.show(about=about, month=first, department=department)
    return page.submit(forms.Form(page.posted), save)


@page_view("pages/attendance/confirm.html")
def confirm(page: PageContext) -> HttpResponse | None:
    first, agree = notation.parse_month(page.asked("month")), not page.asked("dispute")
    seen = page.asked("seen") if page.posted is None else page.posted.get("seen", "")

    def save(typed: Data) -> HttpResponse:
        answer_month(page.actor, first, agree=agree, comment=typed.get("comment", ""), seen=seen)
        message = _("You confirmed %(month)s.") if agree else _("You disputed %(month)s. HR has been told.")
        return page.done(message % {"month": month_name(first)}, address("attendance", month=f"{first:%Y-%m}"))

    if response := page.submit(forms.Form(page.posted) if agree else DisputeForm(page.posted), save):
        return response
    result = check_attendance(page.actor, month=first)
    page.show(result=result, agree=agree, has_changed=seen not in ("", result.figures_key))
    return None
