"""Tools for the staff directory."""

import datetime
from typing import Annotated, Self

from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _
from pydantic import Field

from mcp_endpoint.fields import Date, Limit, Month, Offset, Page, Text
from mcp_endpoint.registry import tool
from mcp_endpoint.tools.attendance_results import Whose, whose
from officeportal.company.models import Employee
from officeportal.company.search import DirectoryEntry, DirectorySearch

MatchedDate = Annotated[
    datetime.date | None, Field(exclude_if=lambda day: day is None, description="Only in a search by its month")
]


class Person(Whose):
    @classmethod
    def of(cls, employee: Employee) -> Self:
        return cls(**whose(employee))


class Colleague(Person):
    position: str
    manager: str | None
    manager_id: str | None
    hire_date: MatchedDate
    last_day: MatchedDate
    probation_end: MatchedDate

    @classmethod
    def of_entry(cls, entry: DirectoryEntry) -> Self:
        return cls(
            employee_id=entry.employee.code,
            name=entry.employee.name,
            department=entry.department,
            position=entry.employee.position,
            manager=entry.manager.name if entry.manager else None,
            manager_id=entry.manager.code if entry.manager else None,
            hire_date=entry.hire_date,
            last_day=entry.last_day,
            probation_end=entry.probation_end,
        )


class Colleagues(Page[Colleague]):
    warnings: list[str]


@tool(_("Find employees"))
def find_employees(
    actor: User,
    query: Text | None = None,
    department: Text | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
    hired_in: Month | None = None,
    left_in: Month | None = None,
    probation_ends_in: Month | None = None,
    employed_on: Date | None = None,
) -> Colleagues:
    """Colleagues' IDs, names, departments, positions and managers, by part of a name or ID. Only HR and managers may
    search by a month, or by a date other than today."""
    search = DirectorySearch(
        actor=actor,
        query=query,
        department=department,
        hired_in=hired_in,
        left_in=left_in,
        probation_ends_in=probation_ends_in,
        employed_on=employed_on,
    )
    people = search.people()
    entries = search.entries(list(people[offset : offset + limit]))
    return Colleagues(items=list(map(Colleague.of_entry, entries)), total=people.count(), warnings=search.warnings)
