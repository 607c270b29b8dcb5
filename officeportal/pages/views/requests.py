"""/requests/: filing, withdrawing and deciding requests, and leave balances."""

from functools import partial
from typing import cast

from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext
from django.views.decorators.http import require_POST

from attendance.models import Request
from attendance.requests.queries import waiting_count
from mcp_endpoint.tools import requests as tools
from mcp_endpoint.tools.attendance import list_attendance_days
from mcp_endpoint.tools.request_results import RequestShown
from officeportal.core import notation
from officeportal.core.errors import PortalError
from officeportal.pages.context import Data, PageContext, page_view
from officeportal.pages.forms.requests import RequestForm, request_types
from officeportal.pages.templatetags.cards import address


@page_view("pages/requests/index.html")
def index(page: PageContext) -> HttpResponse | None:
    if page.posted is not None and (response := _decide_chosen(page)):
        return response
    views = {"mine": pgettext("requests", "Mine")} if page.employee else {}
    if page.has_team:
        views |= {
            "decide": _("To decide"),
            "team": pgettext("requests", "Team"),
            "balances": pgettext("leave", "Balances"),
        }
    if not views:
        raise PortalError(_("Your sign-in has no employee record. Ask HR to link one to it."))
    usual = "decide" if page.has_team and waiting_count(page.actor) else next(iter(views))
    view = "" if page.asked("request") else page.asked_choice("view", tuple(views)) or usual
    page.show(views=views, view=view, statuses=Request.Status.choices, types=request_types())
    employee = page.asked("employee") or None
    if not view:
        _show_one(page)
    elif view == "decide":
        page.show_list(partial(tools.list_requests, page.actor, to_decide=True))
    elif view == "team":
        _show_requests(page, employee, everyone=not employee)
    elif view == "balances":
        page.show_list(partial(tools.get_leave_balance, page.actor, employee, everyone=not employee, year=_year(page)))
    else:
        page.show(balances=tools.get_leave_balance(page.actor, limit=500))
        _show_requests(page, None, everyone=False)
    return None


def _show_one(page: PageContext) -> None:
    """Where a notification leads."""
    result = tools.list_requests(page.actor, request_ids=[page.asked("request")])
    if not result.total:
        raise PortalError(_("That request was not found, or you may no longer see it."), "not_found")
    page.show(result=result)


def _show_requests(page: PageContext, employee: str | None, *, everyone: bool) -> None:
    # The tool refuses any other status.
    status, month = cast(tools.RequestStatus | None, page.asked("status") or None), page.asked("month")
    found = partial(tools.list_requests, page.actor, employee, everyone=everyone, status=status)
    page.show_list(
        partial(found, type=page.asked("type") or None, month=notation.parse_month(month) if month else None)
    )


def _year(page: PageContext) -> int | None:
    """What is no number is refused as a year out of range."""
    typed = notation.plain(page.asked("year"))
    return (int(typed) if typed.isdecimal() else 0) if typed else None


def _find(page: PageContext, number: int) -> RequestShown | None:
    return tools.list_requests(page.actor, request_ids=[str(number)], everyone=True).first


def _decide_chosen(page: PageContext) -> HttpResponse | None:
    typed = page.request.POST
    chosen, comment, verdict = typed.getlist("request"), typed.get("comment", ""), typed.get("verdict")
    page.show(chosen=chosen, typed_comment=comment)
    try:
        if not chosen or verdict not in ("approve", "reject"):
            raise PortalError(_("Tick the requests to decide, then approve or reject them."))
        total = tools.decide_requests(page.actor, chosen, approve=verdict == "approve", comment=comment).total
    except PortalError as refusal:
        page.show(undecided=refusal.message)
        return None
    if verdict == "approve":
        message = ngettext("%(total)d request approved.", "%(total)d requests approved.", total)
    else:
        message = ngettext("%(total)d request rejected.", "%(total)d requests rejected.", total)
    return page.done(message % {"total": total}, address("requests", view="decide"))


@page_view("pages/requests/row.html")
def refresh(page: PageContext, number: int) -> HttpResponse | None:
    item = _find(page, number)
    if not item or item.status == page.asked("shown"):
        return HttpResponse(status=204)
    page.show(item=item)
    return None


@require_POST
@page_view("pages/requests/row.html")
def settle(page: PageContext, number: int, action: str) -> None:
    """A button of a card. The answer is the request as it now stands: an old card may be out of date."""
    comment = page.request.POST.get("comment", "")
    try:
        if action == "withdraw":
            page.show(item=tools.cancel_request(page.actor, str(number)))
        else:
            decided = tools.decide_requests(page.actor, [str(number)], approve=action == "approve", comment=comment)
            page.show(item=decided.first)
    except PortalError as refusal:
        page.show(comment=comment, problem=refusal.message)
        page.show(item=_find(page, number))


@page_view("pages/requests/new.html")
def new(page: PageContext) -> HttpResponse | None:
    form = RequestForm(page.posted, initial=_prefilled(page))
    form.fields["employee"].required = not page.employee
    if not page.has_team:
        form.fields["employee"].widget = form.fields["employee"].hidden_widget()

    def save(_typed: Data) -> HttpResponse:
        filed = form.submit(page.actor)
        if filed.repeated:
            message = _("This request was already filed: %(typeName)s, %(period)s.")
        else:
            message = _("Request filed: %(typeName)s, %(period)s. Approver: %(approver)s.")
        is_own = page.employee and page.employee.code == filed.employee_id
        return page.done(message % filed.model_dump(), address("requests", view="mine" if is_own else "team"))

    return page.submit(form, save)


def _prefilled(page: PageContext) -> Data:
    """A correction of a day starts from the time at which its missing punch was due."""
    employee = page.asked("employee") or (page.employee.code if page.employee else "")
    kind, date = page.asked("type"), page.day()
    initial = {"employee": employee, "type": kind, "start_date": date}
    is_correction = kind == Request.Kind.CORRECTION and employee
    day = list_attendance_days(page.actor, employee, start_date=date).first if is_correction else None
    lacking = next((span for span in day.spans if span.missing), day) if day else None
    if lacking and (due := lacking.due_out if lacking.missing == ["out"] else lacking.due_in):
        initial["start_date"], initial["start_time"] = notation.format_moment(due).split()
    return initial
