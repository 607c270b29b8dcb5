"""Which flow a request takes, and whom its steps stand for. No access is checked here."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice

from django.contrib.auth.models import User

from attendance.models import ApprovalFlow, LeaveType
from officeportal.company import access
from officeportal.company.models import Employee


def stand_in(named: Employee | None, requester: Employee) -> Employee | None:
    """Who decides a step that names this person: they, or the nearest above them who can. None is HR."""
    line = chain([named], access.managers_of(named)) if named else ()
    return next((each for each in line if each.pk != requester.pk and access.can_sign_in(each.user)), None)


def hr_users(requester: Employee | None = None) -> list[User]:
    """Those who act for HR: its members but for the requester, else the superusers."""
    others = User.objects.exclude(pk__in=[requester.user_id] if requester else []).select_related("employee")
    hr, superusers = others.filter(groups__name=access.HR_GROUP), others.filter(is_superuser=True)
    return list(filter(access.can_sign_in, hr)) or list(filter(access.can_sign_in, superusers))


def people_named_in(flows: Iterable[ApprovalFlow]) -> dict[int, Employee]:
    """As a step or in cc, by key, in one query."""
    keys = {key for flow in flows for key in (*flow.steps, *flow.cc) if isinstance(key, int)}
    return Employee.objects.select_related("user").in_bulk(keys)


def manager_level(step: str) -> int:
    """1 for "manager", 2 for "manager2"."""
    return int(step.removeprefix(ApprovalFlow.MANAGER) or 1)


@dataclass(frozen=True)
class ApprovalRoute:
    # None for the single step of a request that no flow fits.
    flow: ApprovalFlow | None
    # In order. None is HR.
    approvers: list[Employee | None]
    cc: list[Employee]


class Flows:
    """The stored flows, read once, or any others to try."""

    def __init__(self, flows: Iterable[ApprovalFlow] | None = None) -> None:
        self.all = list(ApprovalFlow.objects.select_related("department", "leave_type") if flows is None else flows)

    @cached_property
    def _named(self) -> dict[int, Employee]:
        return people_named_in(self.all)

    @cached_property
    def _hr(self) -> set[int]:
        members = User.objects.filter(groups__name=access.HR_GROUP).select_related("employee")
        return {user.pk for user in members if access.can_sign_in(user)}

    def open_to(self, employee: Employee, kind: str, leave_type: LeaveType | None) -> list[ApprovalFlow]:
        """Those that a request of some length could take, the one that fits best first."""
        path = f"{employee.department_path}/"
        fitting = [
            flow
            for flow in self.all
            if flow.kind == kind
            and flow.leave_type in (None, leave_type)
            and (flow.department is None or path.startswith(f"{flow.department.path}/"))
        ]
        return sorted(fitting, key=_closeness, reverse=True)

    def route(self, employee: Employee, kind: str, leave_type: LeaveType | None, days: Fraction) -> ApprovalRoute:
        flows = self.open_to(employee, kind, leave_type)
        best = next((each for each in flows if not each.over_days or days > each.over_days), None)
        return self.route_by(best, employee)

    def route_by(self, flow: ApprovalFlow | None, employee: Employee) -> ApprovalRoute:
        if flow is None:
            return ApprovalRoute(None, [access.approver_of(employee)], [])
        approvers = [stand_in(self._named_by(step, employee), employee) for step in flow.steps]
        cc = [self._named[key] for key in flow.cc if key in self._named]
        return ApprovalRoute(flow, approvers, [each for each in cc if access.can_sign_in(each.user)])

    def _named_by(self, step: str | int, requester: Employee) -> Employee | None:
        """The requester stands for a step with nobody else in it, which so passes to their manager."""
        if isinstance(step, int):
            return self._named.get(step, requester)
        if step == ApprovalFlow.HR:
            return requester if self._hr == {requester.user_id} else None
        return next(islice(access.managers_of(requester), manager_level(step) - 1, None), None)


def _closeness(flow: ApprovalFlow) -> tuple[int, bool, Fraction]:
    return len(flow.department.path) if flow.department else 0, flow.leave_type is not None, Fraction(flow.over_days)
