"""/requests/: filing, withdrawing and deciding requests, and leave balances."""

from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext
from django.views.decorators.http import require_POST

from attendance.models import Request
from attendance.requests.queries import waiting_count
from officeportal.core.errors import PortalError
from officeportal.pages.context import Data, PageContext, page_view
from officeportal.pages.forms import RequestForm, request_types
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
    view = page.asked("view") if page.asked("view") in views else usual
    page.show(views=views, view=view, statuses=Request.Status.choices, types=request_types())
    filters = {"status": page.asked("status"), "type": page.asked("type"), "month": page.asked("month")}
    employee = page.asked("employee")
    whose = {"employeeId": employee} if employee else {"everyone": True}
    if view == "decide":
        page.show_list("listRequests", toDecide=True)
    elif view == "team":
        page.show_list("listRequests", **whose, **filters)
    elif view == "balances":
        page.show_list("getLeaveBalance", **whose, year=page.asked("year"))
    else:
        page.show(balances=page.run("getLeaveBalance", limit=500))
        page.show_list("listRequests", **filters)
    return None


def _decide_chosen(page: PageContext) -> HttpResponse | None:
    typed = page.request.POST
    chosen, comment, verdict = typed.getlist("request"), typed.get("comment", ""), typed.get("verdict")
    page.show(chosen=chosen, typed_comment=comment)
    try:
        if not chosen or verdict not in ("approve", "reject"):
            raise PortalError(_("Tick the requests to decide, then approve or reject them."))
        total = page.run("decideRequests", requestIds=chosen, approve=verdict == "approve", comment=comment)["total"]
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
    item = page.first_of("listRequests", requestIds=[number], everyone=True)
    if not item or item["status"] == page.asked("shown"):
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
            page.show(item=page.run("cancelRequest", requestId=number))
        else:
            decided = page.run("decideRequests", requestIds=[number], approve=action == "approve", comment=comment)
            page.show(item=decided["items"][0])
    except PortalError as refusal:
        page.show(comment=comment, problem=refusal.message)
        page.show(item=page.first_of("listRequests", requestIds=[number], everyone=True))


@page_view("pages/requests/new.html")
def new(page: PageContext) -> HttpResponse | None:
    form = RequestForm(page.posted, initial=_prefilled(page))
    form.fields["employee"].required = not page.employee
    if not page.has_team:
        form.fields["employee"].widget = form.fields["employee"].hidden_widget()

    def save(_typed: Data) -> HttpResponse:
        filed = page.run("submitRequest", **form.arguments())
        if filed["repeated"]:
            message = _("This request was already filed: %(typeName)s, %(period)s.")
        else:
            message = _("Request filed: %(typeName)s, %(period)s. Approver: %(approver)s.")
        is_own = page.employee and page.employee.code == filed["employeeId"]
        return page.done(message % filed, address("requests", view="mine" if is_own else "team"))

    return page.submit(form, save)


def _prefilled(page: PageContext) -> Data:
    """A correction of a day starts from the time at which its missing punch was due."""
    employee = page.asked("employee") or (page.employee.code if page.employee else "")
    kind, date = page.asked("type"), page.day()
    initial = {"employee": employee, "type": kind, "start_date": date}
    is_correction = kind == Request.Kind.CORRECTION and employee
    day = page.first_of("listAttendanceDays", employeeId=employee, startDate=date) if is_correction else None
    if day and (due := day["dueOut" if day["missing"] == ["out"] else "dueIn"]):
        initial["start_date"], initial["start_time"] = due.split()
    return initial
