"""Deciding requests, step by step."""

from collections.abc import Mapping, Sequence
from datetime import date, time
from functools import partial
from itertools import takewhile

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from attendance.closing.guards import ClosedMonths, lock_people
from attendance.flows.routing import stand_in
from attendance.leave.balances import require_covered
from attendance.models import ApprovalStep, Request
from attendance.reports.facts import schedules_for
from attendance.requests import notices, parts, withdrawing
from attendance.requests.periods import work_dates
from attendance.requests.permissions import RequestRights
from attendance.requests.queries import lock_requests
from attendance.requests.steps import Steps, on_single_step, stranded_steps, users_of
from attendance.rules.minutes import ONE_DAY
from attendance.rules.schedule import Schedule
from officeportal.company import access
from officeportal.core.errors import PortalError
from officeportal.core.jobs.registry import daily_at, job
from officeportal.core.notation import last_of_month
from officeportal.notifications.decisions import DECIDERS
from officeportal.notifications.models import Notification

_Status = Request.Status


def _record(actor: User, step: ApprovalStep, status: str, comment: str) -> None:
    step.status, step.comment, step.in_place = status, comment, actor not in users_of(step)
    step.decided_by, step.decided_at = access.stored(actor), timezone.now()
    step.save()


def _conclude(actor: User, request: Request, status: str, comment: str) -> None:
    request.status, request.comment = status, comment
    request.decided_by, request.decided_at = access.stored(actor), timezone.now()
    request.save_as(actor)
    notices.mark_settled([request])
    notices.tell_requester(actor, request)
    notices.tell_cc(actor, request)


def settle(actor: User, request: Request, status: str, comment: str) -> None:
    """Ends a request at whichever step it is, and tells those concerned. The caller has checked that it may."""
    if status == _Status.CANCELLED:
        withdrawing.withdraw(actor, request, "" if comment == request.comment else comment)
        return
    if step := Steps().current(request):
        _record(actor, step, status, comment)
    _conclude(actor, request, status, comment)


def _approve_step(actor: User, request: Request, steps: Steps, comment: str) -> None:
    """And those that follow directly and are the actor's own."""
    current, *later = steps.to_come(request)
    for step in (current, *takewhile(lambda step: actor in users_of(step), later)):
        _record(actor, step, _Status.APPROVED, comment if step is current else "")
    if steps.current(request):
        notices.mark_settled([request])
        notices.tell_approver(actor, request)
    else:
        _conclude(actor, request, _Status.APPROVED, comment)


def _require_covered(request: Request, schedule: Schedule, rights: RequestRights) -> None:
    """The balance may have shrunk since the request was made."""
    try:
        require_covered(request, schedule, beside_pending=False)
    except PortalError:
        if rights.sees_records_of(request.employee):
            raise
        message = _("The balance no longer covers request %(id)s. Reject it, or ask HR.")
        raise PortalError(message % {"id": request.pk}, "conflict") from None


@transaction.atomic
def decide(
    actor: User, ids: Sequence[int | str], *, approve: bool, comment: str = "", seen: Mapping[int, int] | None = None
) -> list[Request]:
    """All of them, or none. `seen` has the step at which the actor saw each, so that an old page decides no other."""
    requests = lock_requests(actor, ids)
    schedules, closed, rights = schedules_for(requests), ClosedMonths(), RequestRights(actor, requests)
    for request in requests:
        if refusal := rights.why_not_decide(request):
            raise refusal
        [step, *_later] = rights.steps.to_come(request)
        if seen and seen.get(request.pk, step.number) != step.number:
            message = _("Request %(id)s has moved on to step %(step)d. Look at it again before you decide.")
            raise PortalError(message % {"id": request.pk, "step": step.number}, "conflict")
        if approve:
            closed.require_open(work_dates(request, schedules[request.employee_id]))
            _require_covered(request, schedules[request.employee_id], rights)
            _approve_step(actor, request, rights.steps, comment)
        else:
            _record(actor, step, _Status.REJECTED, comment)
            _conclude(actor, request, _Status.REJECTED, comment)
    return requests


@transaction.atomic
def decide_from_notice(actor: User, notice: Notification, approve: bool, comment: str) -> str:
    """Only the step that the notice asked about, and only the request as it was described there."""
    assert notice.decision
    [request] = lock_requests(actor, [notice.decision["number"]])
    if request.status == _Status.PENDING and not notices.still_describes(notice, request):
        message = _("Request %(id)s has changed since you were told of it. Open it to decide.")
        raise PortalError(message % {"id": request.pk}, "conflict")
    seen = {request.pk: notice.decision["step"]}
    [decided] = decide(actor, [request.pk], approve=approve, comment=comment, seen=seen)
    return notices.decided_text(decided)


DECIDERS[notices.AWAITING] = decide_from_notice


def reject_in_month(actor: User, request: Request, month: date) -> Request:
    """For closing. Days in other months stay pending under its number, and what is rejected is then a new request."""
    [schedule] = schedules_for([request]).values()
    last = last_of_month(month)
    comment = _("Rejected because %(month)s was closed while it was pending.") % {"month": f"{month:%Y-%m}"}
    inside = parts.part_of(request, schedule, month, last)
    outside = parts.part_of(request, schedule, last=month - ONE_DAY), parts.part_of(request, schedule, last + ONE_DAY)
    if inside and (staying := [part for part in outside if part]):
        kept = [staying[0], *(parts.store_apart(actor, part) for part in staying[1:])]
        request = parts.store_apart(actor, inside)
        kept[0].explain_change(comment)
        kept[0].save_as(actor)
        for part in kept:
            notices.tell_new_approver(actor, part)
        numbers = ", ".join(f"#{part.pk}" for part in kept)
        comment = comment + " " + _("Its other days still wait, as %(requests)s.") % {"requests": numbers}
    settle(actor, request, _Status.REJECTED, comment)
    return request


@transaction.atomic
def pass_on_stranded(actor: User) -> None:
    """Tells whoever stands in for an approver who has left."""
    lock_people([step.request.employee_id for step in stranded_steps()])
    for step in stranded_steps():
        step.approver = stand_in(step.approver, step.request.employee)
        step.save()
        notices.mark_settled([step.request])
        notices.tell_approver(actor, step.request)
    for request in notices.lost_with_leavers(on_single_step()):
        notices.tell_new_approver(actor, request)


@job("approvers", gettext_lazy("Pass on the requests of approvers who have left"), next_run=partial(daily_at, time()))
def pass_on_each_night() -> None:
    """A last day goes by without anyone saving anything."""
    if stranded_steps() or notices.lost_with_leavers(on_single_step()):
        pass_on_stranded(access.operator())
