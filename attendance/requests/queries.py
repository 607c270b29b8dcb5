"""Reads of requests, each with what its reader may do about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from attendance.closing.guards import closed_months, lock_people
from attendance.leave.types import RequestTypes
from attendance.models import Request
from attendance.reports.facts import schedules_for
from attendance.requests.periods import Length, length_of
from attendance.requests.permissions import RequestRights, to_decide, visible_requests
from officeportal.company import access, directory
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import key_of, last_of_month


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
    people = directory.visible_people(actor, employee=employee, department=department, everyone=everyone)
    requests = to_decide(actor).order_by("pk") if only_to_decide else Request.objects.order_by("-pk")
    requests = requests.filter(employee__in=people).select_related(
        "employee__manager__user", "employee__department", "leave_type", "decided_by"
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


def views_of(actor: User, requests: Sequence[Request]) -> list[RequestView]:
    """For requests that the actor may see."""
    schedules, closed = schedules_for(requests), closed_months()
    approver_of, rights = cache(access.approver_of), RequestRights(actor)
    return [
        RequestView(
            request,
            length_of(request, schedules[request.employee_id]),
            approver_of(request.employee),
            can_decide=rights.why_not_decide(request) is None,
            can_cancel=rights.why_not_cancel(request, schedules[request.employee_id], closed) is None,
        )
        for request in requests
    ]
