"""Reads of requests, each with what its reader may do about it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import TypeVar

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from attendance.closing.guards import closed_months, lock_people
from attendance.leave.types import RequestTypes
from attendance.models import ApprovalStep, Attachment, Request, Withdrawal
from attendance.reports.facts import schedules_for
from attendance.requests.credit import Credit, credits_of, spent_warnings
from attendance.requests.periods import Length, length_of
from attendance.requests.permissions import RequestRights, to_decide, visible_requests
from officeportal.company import access, directory
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import key_of, last_of_month

Row = TypeVar("Row", Attachment, Withdrawal)


def lock_requests(actor: User, ids: Sequence[int | str]) -> list[Request]:
    """These requests as they are now, which nobody else can change until the transaction ends."""
    wanted = {reference: key_of(reference) for reference in ids}
    requests = visible_requests(actor).filter(pk__in=wanted.values())
    lock_people(list(requests.values_list("employee", flat=True)))
    found = requests.select_related("employee", "leave_type").in_bulk()
    for text, pk in wanted.items():
        if pk not in found:
            raise PortalError(
                _("Request “%(id)s” was not found, or you have no permission to see it. List requests to find its ID.")
                % {"id": text},
                "not_found",
            )
    return [found[pk] for pk in dict.fromkeys(wanted.values())]


def waiting_count(actor: User) -> int:
    return to_decide(actor).count()


def find_requests(
    actor: User,
    *,
    employee: str | None,
    department: str | None,
    everyone: bool,
    only_to_decide: bool,
    status: str | None,
    type: str | None,
    month: date | None,
    ids: Sequence[str] | None,
) -> QuerySet[Request]:
    """The newest first, but those that wait for a decision in the order in which they came."""
    everyone = everyone or only_to_decide or bool(ids) or access.employee_of(actor) is None
    requests = to_decide(actor).order_by("pk") if only_to_decide else visible_requests(actor).order_by("-pk")
    if employee or department or not everyone:
        people = directory.visible_people(actor, employee=employee, department=department, everyone=everyone)
        requests = requests.filter(employee__in=people)
    requests = requests.select_related(
        "employee__manager__user", "employee__department", "leave_type", "decided_by__employee"
    )
    if ids:
        requests = requests.filter(pk__in=[key_of(reference) for reference in ids])
    if status:
        requests = requests.filter(status=status)
    if type:
        any_leave = type.lower() in (Request.Kind.LEAVE, "请假")
        kind, leave_type = (Request.Kind.LEAVE, None) if any_leave else RequestTypes().find(type)
        requests = requests.filter(leave_type=leave_type) if leave_type else requests.filter(kind=kind)
    if month:
        requests = requests.filter(start_date__lte=last_of_month(month), end_date__gte=month)
    return requests


@dataclass(frozen=True)
class RequestView:
    request: Request
    length: Length
    approver: Employee | None
    can_decide: bool
    can_cancel: bool
    steps: Sequence[ApprovalStep] = ()
    withdrawals: Sequence[Withdrawal] = ()
    # All of them, without their content. Show them only with `sees_attachments`.
    attachments: Sequence[Attachment] = ()
    sees_attachments: bool = False
    credit: Credit | None = None
    cancel_warning: str | None = None
    # The dates from which the reader may cancel the rest of it, if there are any.
    shorten_between: tuple[date, date] | None = None


def _by_request(rows: Iterable[Row]) -> dict[int, list[Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.request_id].append(row)
    return grouped


def views_of(actor: User, requests: Sequence[Request]) -> list[RequestView]:
    """For requests that the actor may see."""
    schedules, closed, rights = schedules_for(requests), closed_months(), RequestRights(actor, requests)
    withdrawals = _by_request(Withdrawal.objects.filter(request__in=requests).select_related("by"))
    attachments = _by_request(Attachment.objects.filter(request__in=requests).defer("content"))
    credits = credits_of((each for each in requests if rights.sees_records_of(each.employee)), closed)
    cancellable = {each for each in requests if not rights.why_not_cancel(each, schedules[each.employee_id], closed)}
    warnings, approver_of = spent_warnings(cancellable, credits), cache(access.approver_of)
    views = []
    for request in requests:
        schedule, steps = schedules[request.employee_id], rights.steps.of(request)
        latest = rights.steps.current(request) or next((step for step in reversed(steps) if step.decided_at), None)
        view = RequestView(
            request,
            length_of(request, schedule),
            latest.approver if latest and latest.from_flow else approver_of(request.employee),
            can_decide=rights.why_not_decide(request) is None,
            can_cancel=request in cancellable,
            steps=steps,
            withdrawals=withdrawals[request.pk],
            attachments=attachments[request.pk],
            sees_attachments=rights.sees_attachments(request),
            credit=credits.get(request.pk),
            cancel_warning=warnings.get(request.pk),
            shorten_between=rights.shorten_between(request, schedule, closed),
        )
        views.append(view)
    return views
