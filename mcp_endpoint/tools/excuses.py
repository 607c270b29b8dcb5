"""The tool that excuses a day."""

import datetime
from typing import Annotated, Self

from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _
from pydantic import Field

from attendance.models import Excuse
from attendance.scheduling.excuses import excuse_day
from mcp_endpoint.fields import Date, EmployeeId, Limit, Offset, Page, Text
from mcp_endpoint.registry import tool
from mcp_endpoint.tools.attendance_results import Whose, whose
from officeportal.company import access


class ExcusedDay(Whose):
    date: datetime.date
    reason: str
    excused_by: str

    @classmethod
    def of(cls, excuse: Excuse) -> Self:
        return cls(**whose(excuse.employee), date=excuse.date, reason=excuse.reason, excused_by=excuse.excused_by)


class ExcusedDays(Page[ExcusedDay]):
    """If `undone`, the items are the excuses taken back. `leftOut` counts staff with no shift or free hours."""

    date: datetime.date
    undone: bool
    changed: int
    left_out: int


@tool(_("Excuse attendance"), writes=True, destructive=True, listed_to=access.is_hr)
def excuse_attendance(
    actor: User,
    date: Date,
    reason: Text,
    employee_ids: Annotated[list[EmployeeId], Field(max_length=500)] | None = None,
    department: Text | None = None,
    everyone: bool = False,
    undo: bool = False,
    limit: Limit = 50,
    offset: Offset = 0,
) -> ExcusedDays:
    """HR only: excuse a day (免考勤), such as a snow day or a broken clock, so it has no lateness, early leave, missing
    punch or absence. Give employeeIds, department or everyone. undo takes it back."""
    done = excuse_day(
        actor, date, reason, employees=employee_ids or (), department=department, everyone=everyone, undo=undo
    )
    return ExcusedDays(
        items=[ExcusedDay.of(excuse) for excuse in done.excuses[offset : offset + limit]],
        total=len(done.excuses),
        date=date,
        undone=undo,
        changed=done.changed,
        left_out=done.left_out,
    )
