"""Tools with which HR keeps people and balances up to date."""

import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from pydantic import Field
from pydantic.alias_generators import to_snake

from attendance.leave import adjustments
from attendance.people.saving import PersonDraft, PersonSaved, save_person
from mcp_endpoint.fields import Date, EmployeeId, Result, Text
from mcp_endpoint.registry import tool
from mcp_endpoint.tools.attendance_results import Whose, whose
from mcp_endpoint.tools.request_results import Balance
from mcp_endpoint.tools.requests import Year
from officeportal.company.access import is_hr
from officeportal.core.errors import PortalError
from officeportal.core.notation import plain

Clearable = Literal[
    "department",
    "managerId",
    "hireDate",
    "endDate",
    "clockId",
    "email",
    "group",
    "position",
    "staffType",
    "site",
    "probationEnd",
]


class EarlierEmployment(Result):
    hire_date: datetime.date | None
    end_date: datetime.date


class TransferShown(Result):
    effective_date: datetime.date
    former_department: str
    department: str


class EmployeeSaved(Whose):
    """The department, the group and the shift are today's."""

    manager_id: str | None
    manager: str | None
    hire_date: datetime.date | None
    end_date: datetime.date | None
    clock_id: str
    prior_years: float
    email: str
    exempt: bool
    group: str | None
    shift: str
    position: str
    staff_type: str
    site: str
    probation_end: datetime.date | None
    earlier_employment: list[EarlierEmployment]
    transfers: list[TransferShown]
    created: bool
    changes: list[str]
    warnings: list[str]

    @classmethod
    def of(cls, saved: PersonSaved) -> Self:
        person, today = saved.employee, timezone.localdate()
        group = saved.schedule.group_on(today)
        return cls(
            **whose(person),
            manager_id=person.manager.code if person.manager else None,
            manager=person.manager.name if person.manager else None,
            hire_date=person.hire_date,
            end_date=person.end_date,
            clock_id=person.clock_id,
            prior_years=float(person.prior_years),
            email=person.email,
            exempt=person.exempt,
            group=group.name if group else None,
            shift=saved.schedule.usual_on(today).name,
            position=person.position,
            staff_type=person.staff_type,
            site=person.site,
            probation_end=person.probation_end,
            earlier_employment=[
                EarlierEmployment(hire_date=None if hired == datetime.date.min else hired, end_date=left)
                for hired, left in person.periods[:-1]
            ],
            transfers=[
                TransferShown(
                    effective_date=day, former_department=str(origin or ""), department=str(destination or "")
                )
                for day, (origin, destination) in saved.timeline.steps.items()
            ],
            created=saved.is_new,
            changes=saved.changes,
            warnings=saved.warnings,
        )


class AdjustedBalance(Balance):
    adjusted_by: float
    warnings: list[str]


@tool(_("Add or change an employee"), writes=True, destructive=True, listed_to=is_hr)
def save_employee(
    actor: User,
    employee_id: EmployeeId,
    name: Text | None = None,
    department: Text | None = None,
    manager_id: EmployeeId | None = None,
    hire_date: Date | None = None,
    end_date: Date | None = None,
    clock_id: Text | None = None,
    prior_years: Annotated[float, Field(ge=0, le=70)] | None = None,
    email: Text | None = None,
    exempt: bool | None = None,
    group: Text | None = None,
    shift: Text | None = None,
    effective_date: Date | None = None,
    position: Text | None = None,
    staff_type: Text | None = None,
    site: Text | None = None,
    probation_end: Date | None = None,
    clear: Annotated[list[Clearable], Field(max_length=20)] | None = None,
    new_department: bool = False,
) -> EmployeeSaved:
    """HR adds someone (a new ID and a name) or changes them. What is left out stays; clear empties fields. endDate is
    the last day, and a hireDate after it is a rehire. effectiveDate dates a department (a transfer), group or shift;
    without it a department corrects all open months, and a group or shift starts today."""
    offered = {
        "name": name,
        "department": department,
        "manager_id": manager_id,
        "hire_date": hire_date,
        "end_date": end_date,
        "clock_id": clock_id,
        "prior_years": None if prior_years is None else round(Decimal(str(prior_years)), 2),
        "email": email and plain(email),
        "exempt": exempt,
        "group": group,
        "position": position,
        "staff_type": staff_type,
        "site": site,
        "probation_end": probation_end,
    }
    # A blank keeps the old value, as in a roster.
    values: dict[str, Any] = {field: value for field, value in offered.items() if value not in (None, "")}
    for column in set(clear or ()):
        if (field := to_snake(column)) in values:
            raise PortalError(gettext("%(column)s is both given and cleared. Choose one.") % {"column": column})
        values[field] = None if field in ("hire_date", "end_date", "probation_end") else ""
    department, manager, group = (values.pop(field, None) for field in ("department", "manager_id", "group"))
    draft = PersonDraft(employee_id, values, department, manager, group, shift, effective_date, new_department)
    return EmployeeSaved.of(save_person(actor, draft))


@tool(_("Adjust a leave balance"), writes=True, idempotent=False, listed_to=is_hr)
def adjust_leave_balance(
    actor: User,
    employee_id: EmployeeId,
    type: Annotated[Text, Field(description="annual (年假), inLieu (调休) or another leave type's name")],
    amount: Annotated[float, Field(ge=-10_000, le=10_000)],
    year: Year | None = None,
    note: Text = "",
) -> AdjustedBalance:
    """HR adds an amount to someone's balance, or takes a negative one away: days, or hours for time in lieu. Default:
    this year. Each call adds again."""
    year = year or timezone.localdate().year
    account, warnings = adjustments.adjust_balance(actor, employee_id, type, Decimal(str(amount)), year, note)
    return AdjustedBalance(**dict(Balance.of(account, year)), adjusted_by=amount, warnings=warnings)
