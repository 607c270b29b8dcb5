"""Tools for requests and leave balances."""

from typing import Annotated, Literal

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from pydantic import Field

from attendance.leave import balances
from attendance.leave.sickness import sick_leave_warnings
from attendance.models import Request
from attendance.requests import approval, filing, queries
from attendance.requests.drafts import Draft
from mcp_endpoint.fields import DateOrMoment, EmployeeId, Limit, Month, Offset, Page, Text
from mcp_endpoint.registry import tool
from mcp_endpoint.tools.request_results import Balance, Balances, RequestShown, Submitted
from officeportal.company import directory
from officeportal.core.notation import FIRST_YEAR, LAST_YEAR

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
) -> Balances:
    """Annual leave (days) and time in lieu (hours): entitled, used, pending and left. Defaults: the caller, this
    year."""
    year = year or timezone.localdate().year
    accounts, total = balances.list_accounts(
        actor, employee=employee_id, department=department, everyone=everyone, year=year, limit=limit, offset=offset
    )
    items = [Balance.of(account, year) for account in accounts]
    return Balances(items=items, total=total, warnings=sick_leave_warnings(actor, accounts, year))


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
) -> Submitted:
    """Ask for leave, off-site work, overtime or a punch correction. A bare date means that day's whole shift, end
    included; half takes half of one date. Overtime needs start and end times, and may give compensation. A
    correction needs only start, the punch's time."""
    employee = directory.visible_employee(actor, employee_id)
    request, is_new = filing.submit(
        actor, Draft(employee, type, start, end, half or "", half or "", reason, compensation)
    )
    [view] = queries.views_of(actor, [request])
    return Submitted.of(view).model_copy(update={"repeated": not is_new})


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


@tool(_("Decide requests"), writes=True, destructive=True)
def decide_requests(actor: User, request_ids: RequestIds, approve: bool, comment: Text = "") -> Page[RequestShown]:
    """Approve or reject other people's pending requests, all or none. Find the IDs with listRequests and toDecide."""
    decided = approval.decide(actor, request_ids, approve=approve, comment=comment)
    return Page[RequestShown](items=_shown(actor, decided), total=len(decided))


@tool(_("Cancel a request"), writes=True, destructive=True)
def cancel_request(actor: User, request_id: Text) -> RequestShown:
    """Withdraw a pending or approved request. Once an approved one has started, only a manager or HR may."""
    [cancelled] = _shown(actor, [approval.cancel(actor, request_id)])
    return cancelled
