"""The attendance rules that hold for one person."""

from dataclasses import dataclass
from datetime import date, timedelta
from fractions import Fraction

from django.contrib.auth.models import User
from django.utils import timezone

from attendance.flows.trials import LengthBand, bands_by_type
from attendance.leave.balances import Account
from attendance.leave.types import RequestType
from attendance.models import AttendanceGroup, LeaveType, Policy, Site
from attendance.reports.facts import load_schedules
from attendance.requests.limits import corrections_in_month, stored_group
from attendance.rules.groups import Plan
from attendance.rules.shifts import ShiftRule
from officeportal.company import directory
from officeportal.company.models import Employee
from officeportal.core.notation import dates_between

_ROTA_AHEAD = timedelta(days=27)


@dataclass(frozen=True)
class PersonalRules:
    employee: Employee
    # Today, or the first day of someone who has yet to start.
    day: date
    group: AttendanceGroup | None
    sites: list[Site]
    # What their pattern or usual shift has besides rest. Empty if they go by the rota alone.
    regular: list[Plan]
    # Those, and any other that the rota gives them soon.
    shifts: list[ShiftRule]
    plan: Plan
    approvers: dict[RequestType, list[LengthBand]]
    corrections_used: int
    policy: Policy
    # Each type that can be requested, with what this year gives them if it has a yearly allowance.
    allowances: dict[LeaveType, Fraction | None]


def rules_for(actor: User, reference: str | None) -> PersonalRules:
    employee = directory.visible_employee(actor, reference)
    today = timezone.localdate()
    day = today if employee.is_employed_on(today) else max(today, employee.hire_date or today)
    schedule = load_schedules([employee], day, day + _ROTA_AHEAD)[employee.pk]
    rule = schedule.group_on(day)
    regular: list[Plan] = list(dict.fromkeys(filter(None, rule.pattern))) if rule else [schedule.usual_on(day)]
    by_rota = map(schedule.rota.get, dates_between(day, day + _ROTA_AHEAD))
    leave_types = list(LeaveType.objects.filter(is_active=True))
    group = stored_group(schedule, day)
    return PersonalRules(
        employee=employee,
        day=day,
        group=group,
        sites=list(group.sites.all()) if group else [],
        regular=regular,
        shifts=[plan for plan in dict.fromkeys([*regular, *by_rota]) if isinstance(plan, ShiftRule)],
        plan=schedule.plan_on(day) if schedule.is_employed_on(day) else None,
        approvers=bands_by_type(employee, leave_types),
        corrections_used=corrections_in_month(employee, day),
        policy=Policy.current(),
        allowances={
            each: Account(employee, each).allowance(day) if each.has_balance and not each.is_in_lieu else None
            for each in leave_types
        },
    )
