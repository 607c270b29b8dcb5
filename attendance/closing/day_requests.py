"""The requests that bear on a month's days. No access is checked here."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import QuerySet

from attendance.models import Request
from attendance.reports.facts import schedules_for
from attendance.requests.periods import work_dates
from attendance.requests.steps import Steps, users_of
from attendance.rules.days import MARGIN
from attendance.rules.results import Day
from officeportal.company import access
from officeportal.company.models import Employee
from officeportal.core.notation import last_of_month

# By an employee's key and a date.
RequestsByDay = dict[tuple[int, date], list[Request]]


class DatedRequest(NamedTuple):
    request: Request
    # All of its work dates, in any month.
    dates: list[date]


def _in_month(requests: QuerySet[Request], month: date) -> list[DatedRequest]:
    near = requests.filter(start_date__lte=last_of_month(month) + MARGIN, end_date__gte=month - MARGIN)
    found = list(near.select_related("employee__manager__user", "leave_type").order_by("pk"))
    schedules = schedules_for(found)
    dated = (DatedRequest(request, work_dates(request, schedules[request.employee_id])) for request in found)
    return [each for each in dated if any(day.replace(day=1) == month for day in each.dates)]


def pending_in(month: date, employee: Employee | None = None) -> list[DatedRequest]:
    pending = Request.objects.filter(status=Request.Status.PENDING)
    return _in_month(pending.filter(employee=employee) if employee else pending, month)


def leave_in(month: date, people: Collection[Employee]) -> list[DatedRequest]:
    approved = Request.objects.filter(status=Request.Status.APPROVED, kind=Request.Kind.LEAVE)
    return _in_month(approved.filter(employee__in=people), month)


def waiting_for(requests: Collection[Request]) -> list[list[User]]:
    """The approvers of each, asked for once for each person whose turn it is, since there may be thousands."""
    steps, with_roles = Steps(requests), access.roles_by_user()
    found: dict[tuple[int | None, int | None], list[User]] = {}
    approvers = []
    for request in requests:
        step, requester = steps.current(request), request.employee.user_id
        # A step of HR's waits for the same people, unless the requester is one of them.
        turn = (step.approver_id if step else None, requester if requester in with_roles else None)
        if turn not in found:
            found[turn] = users_of(step) if step else []
        approvers.append(found[turn])
    return approvers


def by_day(requests: Iterable[DatedRequest]) -> RequestsByDay:
    found = defaultdict(list)
    for request, dates in requests:
        for day in dates:
            found[request.employee_id, day].append(request)
    return dict(found)


def awaits_decision(day: Day, pending: Collection[Request]) -> bool:
    """Whether its person has asked for what could put the day right, so that the next move is an approver's."""
    kinds = [request.kind for request in pending]
    if Request.Kind.LEAVE in kinds or Request.Kind.OFFSITE in kinds:
        return True
    faults = day.missing_punches + bool(day.late_minutes or day.absent_late_minutes) + bool(day.early_minutes)
    return kinds.count(Request.Kind.CORRECTION) >= (2 if day.absent else max(faults, 1))
