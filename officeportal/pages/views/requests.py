"""/requests/: filing, withdrawing and deciding requests, and leave balances."""

from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext
from django.views.decorators.http import require_POST

from attendance.models import Request
from attendance.requests.queries import waiting_count
from officeportal.core.errors import PortalError
from officeportal.pages.context import Data, Screen, page
from officeportal.pages.forms import RequestForm, request_types
from officeportal.pages.templatetags.cards import address


@page("pages/requests/index.html")
def index(screen: Screen) -> HttpResponse | None:
    if screen.posted is not None and (response := _decide_chosen(screen)):
        return response
    views = {"mine": pgettext("requests", "Mine")} if screen.employee else {}
    if screen.has_team:
        views |= {
            "decide": _("To decide"),
            "team": pgettext("requests", "Team"),
            "balances": pgettext("leave", "Balances"),
        }
    if not views:
        raise PortalError(_("Your sign-in has no employee record. Ask HR to link one to it."))
    usual = "decide" if screen.has_team and waiting_count(screen.actor) else next(iter(views))
    view = screen.asked("view") if screen.asked("view") in views else usual
    screen.show(views=views, view=view, statuses=Request.Status.choices, types=request_types())
    filters = {"status": screen.asked("status"), "type": screen.asked("type"), "month": screen.asked("month")}
    employee = screen.asked("employee")
    whose = {"employeeId": employee} if employee else {"everyone": True}
    if view == "decide":
        screen.show_list("listRequests", toDecide=True)
    elif view == "team":
        screen.show_list("listRequests", **whose, **filters)
    elif view == "balances":
        screen.show_list("getLeaveBalance", **whose, year=screen.asked("year"))
    else:
        screen.show(balances=screen.run("getLeaveBalance", limit=500))
        screen.show_list("listRequests", **filters)
    return None


def _decide_chosen(screen: Screen) -> HttpResponse | None:
    typed = screen.request.POST
    chosen, comment, verdict = typed.getlist("request"), typed.get("comment", ""), typed.get("verdict")
    screen.show(chosen=chosen, typed_comment=comment)
    try:
        if not chosen or verdict not in ("approve", "reject"):
            raise PortalError(_("Tick the requests to decide, then approve or reject them."))
        total = screen.run("decideRequests", requestIds=chosen, approve=verdict == "approve", comment=comment)["total"]
    except PortalError as refusal:
        screen.show(undecided=refusal.message)
        return None
    if verdict == "approve":
        message = ngettext("%(total)d request approved.", "%(total)d requests approved.", total)
    else:
        message = ngettext("%(total)d request rejected.", "%(total)d requests rejected.", total)
    return screen.done(message % {"total": total}, address("requests", view="decide"))


@page("pages/requests/row.html")
def refresh(screen: Screen, number: int) -> HttpResponse | None:
    item = screen.first_of("listRequests", requestIds=[number], everyone=True)
    if not item or item["status"] == screen.asked("shown"):
        return HttpResponse(status=204)
    screen.show(item=item)
    return None


@require_POST
@page("pages/requests/row.html")
def settle(screen: Screen, number: int, action: str) -> None:
    """A button of a card. The answer is the request as it now stands: an old card may be out of date."""
    comment = screen.request.POST.get("comment", "")
    try:
        if action == "withdraw":
            screen.show(item=screen.run("cancelRequest", requestId=number))
        else:
            decided = screen.run("decideRequests", requestIds=[number], approve=action == "approve", comment=comment)
            screen.show(item=decided["items"][0])
    except PortalError as refusal:
        screen.show(comment=comment, problem=refusal.message)
        screen.show(item=screen.first_of("listRequests", requestIds=[number], everyone=True))


@page("pages/requests/new.html")
def new(screen: Screen) -> HttpResponse | None:
    form = RequestForm(screen.posted, initial=_prefilled(screen))
    form.fields["employee"].required = not screen.employee
    if not screen.has_team:
        form.fields["employee"].widget = form.fields["employee"].hidden_widget()

    def save(_typed: Data) -> HttpResponse:
        filed = screen.run("submitRequest", **form.arguments())
        if filed["repeated"]:
            message = _("This request was already filed: %(typeName)s, %(period)s.")
        else:
            message = _("Request filed: %(typeName)s, %(period)s. Approver: %(approver)s.")
        is_own = screen.employee and screen.employee.code == filed["employeeId"]
        return screen.done(message % filed, address("requests", view="mine" if is_own else "team"))

    return screen.submit(form, save)


def _prefilled(screen: Screen) -> Data:
    """A correction of a day starts from the time at which its missing punch was due."""
    employee = screen.asked("employee") or (screen.employee.code if screen.employee else "")
    kind, date = screen.asked("type"), screen.day()
    initial = {"employee": employee, "type": kind, "start_date": date}
    is_correction = kind == Request.Kind.CORRECTION and employee
    day = screen.first_of("listAttendanceDays", employeeId=employee, startDate=date) if is_correction else None
    if day and (due := day["dueOut" if day["missing"] == ["out"] else "dueIn"]):
        initial["start_date"], initial["start_time"] = due.split()
    return initial
