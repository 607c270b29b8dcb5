"""/requests/new/: the form, what it starts from, and its preview."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from attendance import wording
from attendance.models import Request
from attendance.reports.members import department_paths
from mcp_endpoint.tools.attendance import list_attendance_days
from mcp_endpoint.tools.day_results import AttendanceDay, DaySpan
from mcp_endpoint.tools.request_results import Submitted
from officeportal.core import notation
from officeportal.pages.context import Data, PageContext, page_view
from officeportal.pages.forms.requests import FilingForm, PunchesForm, RequestForm, request_types
from officeportal.pages.request_preview import RequestPreview, preview_of
from officeportal.pages.templatetags.cards import address

_MOST_NAMED = 10


@page_view("pages/requests/new.html")
def new(page: PageContext) -> HttpResponse | None:
    initial = _prefilled(page)
    if page.posted is None:
        preview = preview_of(page.actor, _form(page, initial), has_attachment=False)
        page.show(form=_form(page, None, initial=initial), preview=preview)
        return None
    form = _form(page, page.posted, files=page.request.FILES)
    if response := page.submit(form, lambda _typed: _confirm(page, form.submit(page.actor))):
        return response
    # The refusal says the rest.
    tried = preview_of(page.actor, _form(page, page.posted), has_attachment=bool(page.request.FILES))
    page.show(preview=RequestPreview(tried.whom, tried.note, limits=tried.limits))
    return None


@require_POST
@page_view("pages/requests/preview.html")
def preview(page: PageContext) -> None:
    has_attachment = bool(page.request.POST.get("has_attachment"))
    page.show(preview=preview_of(page.actor, _form(page, page.posted), has_attachment=has_attachment))


def _form(page: PageContext, data: Any, **options: Any) -> FilingForm:
    if PunchesForm.punches_in(options.get("initial") or data):
        return PunchesForm(data, **options)
    departments = department_paths(page.actor, timezone.localdate().replace(day=1)) if page.has_team else None
    form = RequestForm(data, departments=departments, **options)
    if not page.employee:
        # The browser cannot know that a department will do in its place.
        form.fields["employee"].required, form.use_required_attribute = not form["department"].data, False
    return form


def _confirm(page: PageContext, filed: Submitted) -> HttpResponse:
    items = filed.items or [filed]
    names = list({each.employee_id: each.name for each in items}.values())
    facts = {
        "name": ", ".join(names[:_MOST_NAMED]) + (" …" if names[_MOST_NAMED:] else ""),
        "count": filed.total,
        "type": filed.type_name,
        "period": ", ".join(dict.fromkeys(each.period for each in items)),
        "approver": " → ".join(step.approver for step in filed.steps) or filed.approver,
    }
    if len(names) > 1:
        message = _("Filed for %(count)d people (%(name)s): %(type)s, %(period)s.")
        listing = address("requests", view="team")
    else:
        message = _("Request filed for %(name)s: %(type)s, %(period)s. Approver: %(approver)s.")
        is_own = page.employee and page.employee.code == filed.employee_id
        listing = address("requests", **{"view": "mine"} if is_own else {"view": "team", "employee": filed.employee_id})
    if filed.repeated:
        message = _("This request was already filed for %(name)s: %(type)s, %(period)s.")
    if not filed.warnings:
        return page.done(message % facts, listing)
    messages.warning(page.request, wording.sentences([message % facts, *filed.warnings]))
    return page.done("", listing)


def _prefilled(page: PageContext) -> Data:
    """A correction of a day starts from the times at which the punches at fault were due."""
    employee = page.asked("employee") or (page.employee.code if page.employee else "")
    offered = [code for code, _name in request_types(only_active=True)]
    kind, date = page.asked_choice("type", tuple(offered)) or offered[0], page.day()
    initial = {"employee": employee, "type": kind, "start_date": date}
    is_correction = kind == Request.Kind.CORRECTION and employee
    day = list_attendance_days(page.actor, employee, start_date=date).first if is_correction else None
    if day is None:
        return initial
    page.show(day=day)
    faulty = [each for each in _faulty_punches(day) if each.due <= timezone.now()]
    if len(faulty) > 1:
        # Beside a punch that is missing, one that was late is corrected only on purpose.
        any_missing = any(each.is_missing for each in faulty)
        for each in faulty:
            initial[each.name] = each.is_missing or not any_missing
            initial[f"{each.name}_date"], initial[f"{each.name}_time"] = notation.format_moment(each.due).split()
    elif due := faulty[0].due if faulty else day.due_in:
        initial["start_date"], initial["start_time"] = notation.format_moment(due).split()
    return initial


@dataclass(frozen=True)
class _FaultyPunch:
    # As PunchesForm names it.
    name: str
    due: datetime
    is_missing: bool


def _faulty_punches(day: AttendanceDay) -> Iterator[_FaultyPunch]:
    # Great lateness may count as half a day absent.
    is_absent, is_late = "absent" in day.statuses, bool({"late", "absent"} & set(day.statuses))
    spans: list[DaySpan | AttendanceDay] = [*day.spans] or [day]
    for number, span in enumerate(spans, 1):
        has_none = is_absent and not (span.in_time or span.out_time)
        if due := span.due_in:
            if has_none or "in" in span.missing:
                yield _FaultyPunch(f"in_{number}", due, True)
            elif is_late and span.in_time and span.in_time > due:
                yield _FaultyPunch(f"in_{number}", due, False)
        if due := span.due_out:
            if has_none or "out" in span.missing:
                yield _FaultyPunch(f"out_{number}", due, True)
            elif day.early_leave_minutes and span.out_time and span.out_time < due:
                yield _FaultyPunch(f"out_{number}", due, False)
