"""Tools for the rota."""

import datetime
from typing import Annotated, Self

from django.contrib.auth.models import User
from django.utils.translation import gettext, gettext_lazy
from pydantic import Field

from attendance.rules.groups import Plan
from attendance.rules.shifts import ShiftRule
from attendance.scheduling import editing
from attendance.scheduling.notices import DayChange
from mcp_endpoint.fields import Date, Limit, Page, Text
from mcp_endpoint.registry import tool
from mcp_endpoint.tools.attendance_results import Whose, whose
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError


def _name(plan: Plan) -> str:
    return plan.name if isinstance(plan, ShiftRule) else editing.plan_key(plan)


class ChangedDay(Whose):
    date: datetime.date
    shift: str = Field(description="A shift's name, rest, free or unscheduled")
    hours: str | None
    previous_shift: str

    @classmethod
    def of(cls, employee: Employee, change: DayChange) -> Self:
        return cls(
            **whose(employee),
            date=change.day,
            shift=_name(change.after),
            hours=change.after.hours if isinstance(change.after, ShiftRule) else None,
            previous_shift=_name(change.before),
        )


class ChangedDays(Page[ChangedDay]):
    warnings: list[str]


@tool(gettext_lazy("Set the rota"), writes=True, destructive=True, idempotent=False, listed_to=editing.may_plan)
def set_rota(
    actor: User,
    start_date: Date,
    end_date: Date | None = None,
    employee_ids: Annotated[list[Text], Field(max_length=500, description="IDs or names")] | None = None,
    department: Text | None = None,
    shift: Annotated[
        Text,
        Field(description="A shift's name or hours, rest (休), free (自由工时), or clear to follow the pattern again"),
    ]
    | None = None,
    swap: bool = False,
    limit: Limit = 50,
) -> ChangedDays:
    """HR, or a manager for those below them: set the shift (排班) of people or a department on every date of a range,
    weekends included. With swap (换班) instead of shift, the two people in employeeIds exchange those days. All or
    none."""
    if bool(shift) == swap:
        raise PortalError(gettext("Give either a shift or swap."))
    if shift:
        outcome = editing.set_days(
            actor, shift, start_date, end_date, employees=employee_ids or (), department=department
        )
    else:
        outcome = editing.swap_days(actor, () if department else employee_ids or (), start_date, end_date)
    items = [ChangedDay.of(*day) for day in outcome.days[:limit]]
    return ChangedDays(items=items, total=len(outcome.days), warnings=outcome.warnings)
