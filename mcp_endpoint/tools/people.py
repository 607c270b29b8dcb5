"""Tools for the staff directory."""

from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from mcp_endpoint.fields import Limit, Offset, Page, Result, Text
from mcp_endpoint.registry import tool
from officeportal.company import directory
from officeportal.company.models import Employee


class Person(Result):
    employee_id: str
    name: str
    department: str

    @staticmethod
    def of(employee: Employee) -> "Person":
        return Person(employee_id=employee.code, name=employee.name, department=employee.department_path)


@tool(_("Find employees"))
def find_employees(
    actor: User, query: Text | None = None, department: Text | None = None, limit: Limit = 50, offset: Offset = 0
) -> Page[Person]:
    """Look up colleagues' IDs, names and departments by part of a name or ID."""
    people = directory.search_employees(actor, query=query, department=department)
    return Page[Person].of(people, Person.of, limit, offset)
