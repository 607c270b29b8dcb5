"""/requests/: the lists of requests and of leave balances, and deciding several requests at once."""

from functools import partial
from typing import cast

from django.contrib.auth.models import User
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from attendance import wording
from attendance.models import ApprovalStep, Request
from attendance.requests import approval
from attendance.requests.permissions import is_approver, visible_requests
from attendance.requests.queries import waiting_count
from mcp_endpoint.fields import Page
from mcp_endpoint.tools import requests as tools
from mcp_endpoint.tools.request_results import RequestShown
from officeportal.core import notation
from officeportal.core.errors import PortalError
from officeportal.pages.context import PageContext, page_view
from officeportal.pages.forms.requests import request_types
from officeportal.pages.templatetags.cards import address
from officeportal.pages.views.request_actions import typed_comment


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
    elif is_approver(page.actor):
        views |= {"decide": _("To decide"), "decided": pgettext("requests", "Decided")}
    if not views:
        raise PortalError(_("Your sign-in has no employee record. Ask HR to link one to it."))
    usual = "decide" if "decide" in views and waiting_count(page.actor) else next(iter(views))
    view = "" if page.asked("request") else page.asked_choice("view", tuple(views)) or usual
    page.show(views=views, view=view, statuses=Request.Status.choices, types=request_types())
    employee = page.asked("employee") or None
    if view in ("team", "balances"):
        page.show(filed_for=employee)
    if not view:
        _show_one(page)
    elif view == "decide":
        page.show_list(partial(tools.list_requests, page.actor, to_decide=True))
    elif view == "decided":
        page.show_list(partial(_decided, page.actor))
    elif view == "team":
        _show_requests(page, employee, everyone=not employee)
    elif view == "balances":
        page.show_list(partial(tools.get_leave_balance, page.actor, employee, everyone=not employee, year=_year(page)))
    else:
        this_year, year = timezone.localdate().year, _year(page)
        page.show(other_year=this_year + 1 if year in (None, this_year) else this_year)
        page.show(balances=tools.get_leave_balance(page.actor, year=year, limit=500))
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


def _decided(actor: User, *, limit: int, offset: int) -> Page[RequestShown]:
    own_steps = ApprovalStep.objects.filter(decided_by=actor)
    found = visible_requests(actor).filter(pk__in=own_steps.values("request")).order_by("-pk")
    numbers = [str(number) for number in found.values_list("pk", flat=True)[offset : offset + limit]]
    items = tools.list_requests(actor, request_ids=numbers, limit=limit).items if numbers else []
    return Page[RequestShown](items=items, total=found.count())


def _decide_chosen(page: PageContext) -> HttpResponse | None:
    typed = page.request.POST
    chosen, comment, verdict = typed.getlist("request"), typed.get("comment", ""), typed.get("verdict")
    page.show(chosen=chosen, typed_comment=comment)
    try:
        if not chosen or verdict not in ("approve", "reject"):
            raise PortalError(_("Tick the requests to decide, then approve or reject them."))
        steps = {notation.key_of(each): typed.get(f"step-{each}") for each in chosen}
        seen = {number: notation.key_of(step) for number, step in steps.items() if step}
        decided = approval.decide(
            page.actor, chosen, approve=verdict == "approve", comment=typed_comment(page), seen=seen
        )
    except PortalError as refusal:
        page.show(undecided=refusal.message)
        return None
    total, passed_on = len(decided), sum(each.status == Request.Status.PENDING for each in decided)
    if verdict == "approve":
        message = ngettext("%(total)d request approved.", "%(total)d requests approved.", total)
    else:
        message = ngettext("%(total)d request rejected.", "%(total)d requests rejected.", total)
    said = [message % {"total": total}]
    if passed_on:
        message = ngettext(
            "%(total)d goes on to its next approver.", "%(total)d go on to their next approvers.", passed_on
        )
        said.append(message % {"total": passed_on})
    return page.done(wording.sentences(said), address("requests", view="decide"))
