"""What records were called before HR changed them. A file from another system goes on using those names."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from attendance.models import AttendanceGroup, LeaveType, Shift
from officeportal.company.models import Department, Employee
from officeportal.core.notation import plain


class FormerNames:
    def people(self, code: str, name: str = "") -> set[int]:
        """Those who once had this ID and, if one is given, this name beside it."""
        return {
            key for key, known in self._ids.get(code.upper(), ()) if not name or known.casefold() == name.casefold()
        }

    @cached_property
    def _ids(self) -> dict[str, set[tuple[int, str]]]:
        versions = defaultdict(set)
        history = Employee.history.filter(id__in=Employee.objects.values("pk")).order_by()
        for key, code, name in history.values_list("id", "code", "name").distinct():
            versions[code.upper()].add((key, name))
        return versions

    def shifts(self, name: str) -> Iterator[tuple[Shift, str]]:
        """Each that once had this name, with the hours that it then had."""
        for key, hours in Shift.history.filter(name__iexact=name).values_list("id", "hours"):
            for shift in Shift.objects.filter(pk=key):
                yield shift, hours

    def group(self, name: str) -> AttendanceGroup | None:
        keys = AttendanceGroup.history.filter(name__iexact=name).values("id")
        return AttendanceGroup.objects.filter(pk__in=keys).first()

    def leave_type(self, name: str) -> LeaveType | None:
        keys = LeaveType.history.filter(name_zh=plain(name)).values("id")
        return LeaveType.objects.filter(pk__in=keys).first()

    def department(self, path: str) -> Department | None:
        keys = Department.history.filter(path__iexact=plain(path)).values("id")
        return Department.objects.filter(pk__in=keys).first()
