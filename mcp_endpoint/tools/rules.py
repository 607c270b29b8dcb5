"""The tool that tells someone the rules that hold for them."""

import datetime
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Self

from django.contrib.auth.models import User
from django.utils.translation import gettext, gettext_lazy
from pydantic import Field

from attendance import wording
from attendance.flows.trials import LengthBand
from attendance.leave.types import RequestType
from attendance.models import AttendanceGroup, LeaveType, Request
from attendance.people.rulebook import PersonalRules, rules_for
from attendance.rules.shifts import ShiftRule
from attendance.scheduling.patterns import in_brief
from mcp_endpoint.fields import EmployeeId, Result
from mcp_endpoint.registry import tool
from mcp_endpoint.tools.attendance_results import Number, Whose, whose
from mcp_endpoint.tools.people import Person
from mcp_endpoint.tools.request_results import approver_fields


def _number(value: Decimal | None) -> Fraction | None:
    return None if value is None else Fraction(value)


class ShiftTerms(Result):
    name: str
    hours: str
    grace_minutes: int
    flex_minutes: int
    every_span: bool

    @classmethod
    def of(cls, shift: ShiftRule) -> Self:
        return cls(
            name=shift.name,
            hours=shift.hours,
            grace_minutes=shift.grace,
            flex_minutes=shift.flex,
            every_span=shift.every_span,
        )


class ExpectedStep(Result):
    approver: str
    approver_id: str | None


class Approvers(Result):
    type: Annotated[str, Field(description="leave is any leave that has no entry of its own")]
    type_name: str
    over_days: Number
    up_to_days: Number | None
    steps: list[ExpectedStep]
    cc: list[Person]

    @classmethod
    def of(cls, request_type: RequestType, band: LengthBand, leave_name: str) -> Self:
        kind, leave_type = request_type
        kind_name = leave_name if kind == Request.Kind.LEAVE else str(Request.Kind(kind).label)
        return cls(
            type=leave_type.code if leave_type else str(kind),
            type_name=leave_type.name if leave_type else kind_name,
            over_days=band.over_days,
            up_to_days=band.up_to_days,
            steps=[ExpectedStep(**approver_fields(each)) for each in band.approvers],
            cc=list(map(Person.of, band.cc)),
        )


class OvertimeTerms(Result):
    by: Annotated[str, Field(description="approval or punches")]
    cycle: Annotated[str | None, Field(description="month, quarter or year, if hours are totalled (综合工时)")]
    minimum_minutes: int
    step_minutes: int


class LeaveTerms(Result):
    type: str
    type_name: str
    unit: str
    balance: Annotated[str, Field(description="none, statutory, yearly, or overtime if that earns it")]
    allowance: Annotated[Number | None, Field(description="Theirs this year, in its unit, before any adjustment")]
    longest_days: Number | None
    attachment_over_days: Number | None
    breaks_full_attendance: bool
    note: str

    @classmethod
    def of(cls, leave_type: LeaveType, allowance: Fraction | None) -> Self:
        return cls(
            type=leave_type.code,
            type_name=leave_type.name,
            unit=str(leave_type.unit),
            balance=str(leave_type.balance),
            allowance=allowance,
            longest_days=_number(leave_type.longest_days),
            attachment_over_days=_number(leave_type.attachment_over_days),
            breaks_full_attendance=leave_type.breaks_full_attendance,
            note=leave_type.note,
        )


class AttendanceRules(Whose):
    """A limit that is null is no limit."""

    date: datetime.date
    group: str | None
    hours: str
    pattern: Annotated[str | None, Field(description="With no group, they work the company's working days")]
    follows_holidays: bool
    shift_on_date: str
    shifts: list[ShiftTerms]
    exempt: bool
    clock_in_sites: Annotated[list[str], Field(description="With none, they clock in anywhere")]
    field_punches: Annotated[bool, Field(description="Whether a punch with a note counts away from those sites")]
    serious_late_minutes: int | None
    absent_late_minutes: int | None
    manager: str | None
    manager_id: str | None
    approvers: list[Approvers]
    corrections_per_month: int | None
    corrections_used: Annotated[int, Field(description="This month")]
    correction_days: int | None
    overtime: OvertimeTerms
    leave_types: list[LeaveTerms]
    warnings: list[str]

    @classmethod
    def of(cls, rules: PersonalRules) -> Self:
        employee, manager = rules.employee, rules.employee.manager
        # No group has a new group's rules: no limits, and overtime by approval.
        group = rules.group or AttendanceGroup(follows_holidays=True)
        some_differ = any(leave_type for _kind, leave_type in rules.approvers)
        leave_name = gettext("Other leave") if some_differ else gettext("All leave")
        has_left = employee.has_left_by(rules.day)
        return cls(
            **whose(employee),
            date=rules.day,
            group=group.name or None,
            hours="; ".join(map(wording.plan_name, rules.regular)) or gettext("By the rota alone"),
            pattern=in_brief(group) if rules.group else None,
            follows_holidays=group.follows_holidays,
            shift_on_date=wording.plan_name(rules.plan),
            shifts=list(map(ShiftTerms.of, rules.shifts)),
            exempt=employee.exempt,
            clock_in_sites=[site.name for site in rules.sites],
            field_punches=group.field_punches and bool(rules.sites),
            serious_late_minutes=group.serious_late_minutes,
            absent_late_minutes=group.absent_late_minutes,
            manager=manager.name if manager else None,
            manager_id=manager.code if manager else None,
            approvers=[Approvers.of(key, band, leave_name) for key, bands in rules.approvers.items() for band in bands],
            corrections_per_month=group.corrections_per_month,
            corrections_used=rules.corrections_used,
            correction_days=group.correction_days,
            overtime=OvertimeTerms(
                by=str(group.overtime),
                cycle=group.hours_cycle or None,
                minimum_minutes=rules.policy.overtime_minimum,
                step_minutes=rules.policy.overtime_step,
            ),
            leave_types=[LeaveTerms.of(*each) for each in rules.allowances.items()],
            warnings=[gettext("%(person)s has left the company.") % {"person": employee.name}] if has_left else [],
        )


@tool(gettext_lazy("Attendance rules"))
def get_attendance_rules(actor: User, employee_id: EmployeeId | None = None) -> AttendanceRules:
    """Someone's rules (考勤规则): working hours, manager, who approves each request, limits on punch corrections, how
    overtime counts, and the kinds of leave. For leave left, use getLeaveBalance."""
    return AttendanceRules.of(rules_for(actor, employee_id))
