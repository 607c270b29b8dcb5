"""Finds the people whom a file names."""

from collections import defaultdict

from django.utils.translation import gettext as _

from officeportal.company.models import Employee
from officeportal.company.numbers import ON_A_CLOCK, Numbers
from officeportal.core.errors import PortalError
from officeportal.imports.batch import Who
from officeportal.imports.reading.values import unspaced


def name_key(name: str) -> str:
    return unspaced(name).casefold()


class People(Numbers):
    """Everyone, by number and by name."""

    def __init__(self) -> None:
        self._names: defaultdict[str, list[Employee]] = defaultdict(list)
        everyone = Employee.objects.select_related("department").in_bulk()
        self.by_key: dict[int | None, Employee] = everyone
        for employee in everyone.values():
            employee.manager = everyone.get(employee.manager_id)
        super().__init__(everyone.values())

    def add(self, employee: Employee) -> None:
        super().add(employee)
        self._names[name_key(employee.name)].append(employee)

    def called(self, name: str) -> list[Employee]:
        return self._names.get(name_key(name), [])

    def find(self, who: Who) -> Employee | None:
        fields = ON_A_CLOCK if who.by == "clock" else ("code",)
        matches = self.matches(who.reference, fields) or self.called(who.reference)
        if len(matches) > 1:
            raise PortalError(
                _("“%(reference)s” is ambiguous: it could be %(candidates)s. Give the exact employee ID.")
                % {"reference": who.reference, "candidates": ", ".join(map(str, matches[:10]))}
            )
        return matches[0] if matches else None


def not_found(who: Who) -> PortalError:
    if who.may_be_new:
        message = _("Employee “%(reference)s” was not found. Import the roster first, or choose to add missing people.")
    else:
        message = _("Employee “%(reference)s” was not found. Check the ID or the name.")
    return PortalError(message % {"reference": who.reference}, "not_found")


def placeholder(who: Who) -> Employee:
    """Someone known only by a number is named after it, until a roster or an export gives the name."""
    return Employee(code=who.reference, name=who.name or who.reference)
