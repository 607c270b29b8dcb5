"""Finds the people whom a file names."""

import re
from collections import defaultdict

from django.utils.translation import gettext as _

from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import plain
from officeportal.imports.batch import Who


def _unpadded(code: str) -> str:
    return code.lstrip("0") if code.isdigit() else code


def _name_key(name: str) -> str:
    """Lists pad a name of two characters, as in “赵 一”."""
    return re.sub("(?<=[一-鿿]) (?=[一-鿿])", "", plain(name)).casefold()


class People:
    """Spreadsheets drop leading zeros, so 123 finds 00123 and the reverse, unless there is an exact match."""

    def __init__(self) -> None:
        self._exact: dict[tuple[str, str], Employee] = {}
        self._loose: defaultdict[tuple[str, str], list[Employee]] = defaultdict(list)
        self._names: defaultdict[str, list[Employee]] = defaultdict(list)
        everyone = Employee.objects.select_related("department").in_bulk()
        self.by_key: dict[int | None, Employee] = everyone
        for employee in everyone.values():
            employee.manager = everyone.get(employee.manager_id)
            self.add(employee)
            for field in ("code", "clock_id"):
                if (value := getattr(employee, field)).isdigit():
                    self._loose[field, _unpadded(value)].append(employee)

    def add(self, employee: Employee) -> None:
        self._exact["code", employee.code.upper()] = employee
        if employee.clock_id:
            self._exact["clock_id", employee.clock_id.upper()] = employee
        self._names[_name_key(employee.name)].append(employee)

    def exactly(self, value: str, field: str = "code") -> Employee | None:
        return self._exact.get((field, value.upper()))

    def but_for_zeros(self, value: str, field: str = "code") -> list[Employee]:
        return self._loose.get((field, _unpadded(value)), []) if value.isdigit() else []

    def called(self, name: str) -> list[Employee]:
        return self._names.get(_name_key(name), [])

    def find(self, who: Who) -> Employee | None:
        fields = ("clock_id", "code") if who.by == "clock" else ("code",)
        for field in fields:
            if employee := self.exactly(who.reference, field):
                return employee
        loose = filter(None, (self.but_for_zeros(who.reference, field) for field in fields))
        matches = next(loose, None) or self.called(who.reference)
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
