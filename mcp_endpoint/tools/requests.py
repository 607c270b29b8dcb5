"""Tools for requests and leave balances."""

from datetime import datetime
from typing import Annotated, Literal

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from pydantic import Field

from attendance.leave.listing import BalanceSearch
from attendance.leave.sickness import sick_leave_warnings
from attendance.models import Request
from attendance.requests import approval, filing, queries, withdrawing
from attendance.requests.drafts import Draft
from mcp_endpoint.fields import Date, DateOrMoment, EmployeeId, Limit, Month, Offset, Page, Text
from mcp_endpoint.registry import tool
from mcp_endpoint.tools.request_results import Balance, Balances, RequestCancelled, RequestShown, Submitted
from officeportal.company import directory
from officeportal.core.errors import PortalError
from officeportal.core.notation import FIRST_YEAR, LAST_YEAR, key_of

_MOST_SHOWN = 50

RequestType = Annotated[
    Text,
    Field(
        description="annual (年假), sick (病假), personal (事假), inLieu (调休), another leave type's name, "
        "offsite (外勤/出差), overtime (加班) or correction (补卡)"
    ),
]
Year = Annotated[int, Field(ge=FIRST_YEAR, le=LAST_YEAR)]
RequestStatus = Literal["pending", "approved", "rejected", "cancelled"]
RequestIds = Annotated[list[Text], Field(min_length=1, max_length=500)]


def _shown(actor: User, found: list[Request]) -> list[RequestShown]:
    return [RequestShown.of(view) for view in queries.views_of(actor, found)]


@tool(_("Leave balance"))
def get_leave_balance(
    actor: User,
    employee_id: EmployeeId | None = None,
    department: Text | None = None,
    everyone: bool = False,
    year: Year | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
    type: Annotated[Text, Field(description="annual, inLieu or another type's name")] | None = None,
    at_least: Annotated[float, Field(allow_inf_nan=False, description="Left, in the type's unit")] | None = None,
    most_left_first: bool = False,
) -> Balances:
    """Annual leave (days) and time in lieu (hours): entitled, used, pending and left, with an xlsx link. Defaults:
    the caller, this year."""
    year = year or timezone.localdate().year
    search = BalanceSearch(
        actor=actor,
        year=year,
        employee=employee_id,
        department=department,
        everyone=everyone,
        type=type,
        at_least=at_least,
        most_left_first=most_left_first,
    )
    accounts, total = search.page(limit, offset)
    return Balances(
        items=[Balance.of(account, year) for account in accounts],
        total=total,
        warnings=search.warnings + sick_leave_warnings(actor, accounts, year),
        at_least=at_least,
        most_left_first=most_left_first,
        download_url=search.download_url,
    )


@tool(_("Submit a request"), writes=True)
def submit_request(
    actor: User,
    type: RequestType,
    start: DateOrMoment,
    end: DateOrMoment | None = None,
    half: Literal["am", "pm"] | None = None,
    reason: Text = "",
    compensation: Literal["pay", "timeOff"] | None = None,
    employee_id: EmployeeId | None = None,
    daily: Annotated[bool, Field(description="The times, or the half, apply to each scheduled day")] = False,
    employee_ids: Annotated[list[Text], Field(max_length=filing.MOST_AT_ONCE)] | None = None,
    department: Text | None = None,
) -> Submitted:
    """Ask for leave, off-site work, overtime or a punch correction. A bare date means that day's whole shift, end
    included; half takes half of one date. Overtime needs start and end times, and may give compensation. A
    correction needs only start, the punch's time. A manager or HR may file for employeeIds or a department, all or
    none."""
    for_team = bool(employee_ids or department)
    if employee_ids == [] and not (employee_id or department):
        raise PortalError(gettext("The list names nobody. Leave it out to file for yourself."), argument="employeeIds")
    if for_team:
        named = [*filter(None, [employee_id]), *(employee_ids or ())]
        people = filing.team(actor, named, department, start.date() if isinstance(start, datetime) else start)
    else:
        people = [directory.visible_employee(actor, employee_id)]
    drafts = [Draft(each, type, start, end, half or "", half or "", reason, compensation, daily) for each in people]
    return submitted(actor, filing.submit_all(actor, drafts), for_team=for_team)


def submitted(actor: User, filings: list[filing.Filing], *, for_team: bool) -> Submitted:
    shown = _shown(actor, [each.request for each in filings[:_MOST_SHOWN]])
    return Submitted(
        **dict(shown[0]),
        repeated=not any(each.is_new for each in filings),
        warnings=filing.warnings_of(filings),
        items=shown if for_team else [],
        request_ids=[str(each.request.pk) for each in filings],
        total=len(filings),
    )


@tool(_("List requests"))
def list_requests(
    actor: User,
    employee_id: EmployeeId | None = None,
    department: Text | None = None,
    everyone: bool = False,
    status: RequestStatus | None = None,
    type: Text | None = None,
    to_decide: bool = False,
    month: Month | None = None,
    request_ids: RequestIds | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Page[RequestShown]:
    """Leave, off-site, overtime and correction requests with their IDs; by default the caller's own. toDecide gives
    those that wait for the caller's decision."""
    found = queries.find_requests(
        actor,
        employee=employee_id,
        department=department,
        everyone=everyone,
        only_to_decide=to_decide,
        status=status,
        type=type,
        month=month,
        ids=request_ids,
    )
    return Page[RequestShown](items=_shown(actor, list(found[offset : offset + limit])), total=found.count())


@tool(_("Decide requests"), writes=True, destructive=True, idempotent=False)
def decide_requests(
    actor: User,
    request_ids: RequestIds,
    approve: bool,
    comment: Text = "",
    step: Annotated[int, Field(ge=1, le=100, description="Refuse if another step waits")] | None = None,
) -> Page[RequestShown]:
    """Approve or reject other people's pending requests, all or none. Find the IDs with listRequests and toDecide.
    An approval settles one step, so a request may stay pending for its next approver: do not repeat the call."""
    seen = dict.fromkeys(map(key_of, request_ids), step) if step else None
    decided = approval.decide(actor, request_ids, approve=approve, comment=comment, seen=seen)
    return Page[RequestShown](items=_shown(actor, decided), total=len(decided))


@tool(_("Cancel a request"), writes=True, destructive=True)
def cancel_request(
    actor: User,
    request_id: Text,
    from_date: Date | None = None,
    comment: Text = "",
) -> RequestCancelled:
    """Withdraw a pending or approved request. With fromDate (back early, 销假) the days before it stay. Once approved
    time has started, only a manager or HR may."""
    cancelled, warnings = withdrawing.cancel_with_warnings(actor, request_id, from_date=from_date, comment=comment)
    [shown] = _shown(actor, [cancelled])
    return RequestCancelled(**dict(shown), warnings=warnings)
