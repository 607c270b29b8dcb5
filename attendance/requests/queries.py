"""Reads of requests, each with what its reader may do about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache

from django.contrib.auth.models import User
from django.db.models import QuerySet

from attendance.closing.guards import closed_months
from attendance.leave.types import RequestTypes
from attendance.models import Request
from attendance.reports.facts import schedules_for
from attendance.requests.filing import is_under_way, key_of
from attendance.requests.periods import Length, length_of, work_dates
from officeportal.company import access, directory
from officeportal.company.models import Employee
from officeportal.core.notation import last_of_month


def to_decide(actor: User) -> QuerySet[Request]:
    pending = Request.objects.filter(status=Request.Status.PENDING, employee__in=access.visible_employees(actor))
    return pending.exclude(employee__user=actor.pk)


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
        "employee__manager", "employee__department", "leave_type", "decided_by"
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
    approver_of = cache(access.approver_of)
    views = []
    for request in requests:
        schedule, own = schedules[request.employee_id], access.is_self(actor, request.employee)
        is_open = not closed or closed.isdisjoint(day.replace(day=1) for day in work_dates(request, schedule))
        views.append(
            RequestView(
                request,
                length_of(request, schedule),
                approver_of(request.employee),
                can_decide=request.status == Request.Status.PENDING and not own,
                can_cancel=request.status in Request.LIVE and is_open and not (own and is_under_way(request, schedule)),
            )
        )
    return views
