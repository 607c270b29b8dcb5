"""Deciding and cancelling requests."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from attendance.closing.guards import ClosedMonths
from attendance.leave.balances import require_covered
from attendance.models import Request
from attendance.reports.facts import schedules_for
from attendance.requests import notices
from attendance.requests.periods import work_dates
from attendance.requests.permissions import RequestRights
from attendance.requests.queries import lock_requests
from officeportal.company import access

_Status = Request.Status


def settle(actor: User, request: Request, status: str, comment: str) -> None:
    """Records a decision that has been checked, and tells the requester."""
    # A cancellation keeps the comment of the approval, which is no remark on the cancelling.
    remark = "" if comment == request.comment else comment
    request.status, request.comment = status, comment
    request.decided_by, request.decided_at = access.stored(actor), timezone.now()
    request.save_as(actor)
    notices.mark_settled([request])
    notices.tell_requester(actor, request, remark)


@transaction.atomic
def decide(actor: User, ids: Sequence[int | str], *, approve: bool, comment: str = "") -> list[Request]:
    """All of them, or none."""
    requests = lock_requests(actor, ids)
    schedules, closed, rights = schedules_for(requests), ClosedMonths(), RequestRights(actor)
    for request in requests:
        if refusal := rights.why_not_decide(request):
            raise refusal
        if approve:
            closed.require_open(work_dates(request, schedules[request.employee_id]))
            # The balance may have shrunk since the request was made.
            require_covered(request, schedules[request.employee_id], beside_pending=False)
        settle(actor, request, _Status.APPROVED if approve else _Status.REJECTED, comment)
    return requests


@transaction.atomic
def cancel(actor: User, reference: int | str) -> Request:
    [request] = lock_requests(actor, [reference])
    if request.status == _Status.CANCELLED:
        return request
    [schedule] = schedules_for([request]).values()
    if refusal := RequestRights(actor).why_not_cancel(request, schedule, ClosedMonths().months):
        raise refusal
    settle(actor, request, _Status.CANCELLED, request.comment)
    return request
