"""Whom a read is about.

An open month knows people by their department on their last day in it, and a closed one by the ID, name and department
that they had when it was closed.
"""

from datetime import date
from functools import cached_property

from django.contrib.auth.models import User
from django.db.models import QuerySet

from attendance.closing.guards import closed_months
from attendance.models import ClosedSheet
from officeportal.company import access, directory, transfers
from officeportal.company.models import Department, Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import months_between, plain


def department_paths(actor: User, month: date) -> list[str]:
    """The month's departments that hold someone whom the actor may see, and those above them."""
    visible = access.visible_employees(actor)
    if month in closed_months():
        sheets = ClosedSheet.objects.filter(month=month, employee__in=visible)
        return directory.with_parents(sheets.values_list("department_path", flat=True).distinct())
    moved = transfers.as_in_month(list(transfers.transferred(visible)), month)
    others = visible.filter(transfers=None).order_by().values_list("department__path", flat=True).distinct()
    return directory.with_parents([*others, *(person.department_path for person in moved)])


def todays_reference(reference: str | None, months: set[date]) -> str | None:
    """An ID that these months show stands for the person who had it, unless whoever has it today is in them too."""
    if not reference or not (closed := months & closed_months()):
        return reference
    sheets = ClosedSheet.objects.filter(month__in=closed)
    holder = Employee.objects.filter(code__iexact=plain(reference))
    if (holder if months - closed else sheets.filter(employee__in=holder)).exists():
        return reference
    codes = set(sheets.filter(code__iexact=plain(reference)).values_list("employee__code", flat=True))
    return codes.pop() if len(codes) == 1 else reference


class Members:
    """One person (by default the actor), or all whom the actor may see today, as each month of a period knows them."""

    def __init__(
        self,
        actor: User,
        first: date,
        last: date,
        *,
        employee: str | None = None,
        department: str | None = None,
        everyone: bool = True,
    ) -> None:
        months = months_between(first, last)
        self.closed = months & closed_months()
        reference = todays_reference(employee, months) if self.closed else employee
        visible = directory.visible_people(
            actor, employee=reference, department=None, everyone=everyone or bool(department)
        )
        sheets = ClosedSheet.objects.filter(month__in=self.closed).defer("figures_json", "days_json")
        wanted = NamedDepartment(department, KnownDepartments(months, self.closed)) if department else None
        if wanted and not self.closed:
            visible = transfers.ever_in(visible, wanted.keys)
        self._people = {person.pk: person for person in visible}
        self._by_month: dict[date, dict[int, Employee]] = {}
        if months - self.closed:
            self._load_open(months - self.closed, wanted)
        if self.closed:
            self._load_closed(sheets.filter(employee__in=visible), wanted)
        if department and not employee and not any(self._by_month.values()):
            directory.require_hr_for_empty(actor, department)

    def _load_open(self, months: set[date], wanted: "NamedDepartment | None") -> None:
        people = self._people.values()
        timelines = transfers.load_timelines(people)
        for month in sorted(months):
            self._by_month[month] = {
                person.pk: person
                for person in transfers.as_in_month(people, month, timelines)
                if not wanted or wanted.holds(month, person.department_path, person.department_id)
            }

    def _load_closed(self, sheets: QuerySet[ClosedSheet], wanted: "NamedDepartment | None") -> None:
        for sheet in sheets.order_by("code").iterator():
            person = self._people.get(sheet.employee_id)
            if person and (not wanted or wanted.holds(sheet.month, sheet.department_path, sheet.department_key)):
                self._by_month.setdefault(sheet.month, {})[person.pk] = sheet.as_then(person)

    @property
    def people(self) -> list[Employee]:
        """By ID. Within one month, they are as it knows them."""
        known = {key: person for members in self._by_month.values() for key, person in members.items()}
        return [known[key] for key in self._people if key in known] if len(self._by_month) > 1 else list(known.values())

    def on(self, person: Employee, day: date) -> Employee | None:
        """None if they are not among those asked for in that day's month."""
        return self._by_month.get(day.replace(day=1), {}).get(person.pk)


class KnownDepartments:
    """Those of today and of a period's closed months. They are read once, and only if a name is looked up."""

    def __init__(self, months: set[date], closed: set[date]) -> None:
        self.months, self._closed = months, closed

    @cached_property
    def stored(self) -> list[tuple[date, str, int | None]]:
        sheets = ClosedSheet.objects.filter(month__in=self._closed)
        return list(sheets.values_list("month", "department_path", "department_key").distinct())

    @cached_property
    def paths_then(self) -> dict[date, list[str]]:
        return {
            month: directory.with_parents(path for of, path, _key in self.stored if of == month)
            for month in self._closed
        }

    @cached_property
    def paths_today(self) -> list[str]:
        return list(Department.objects.values_list("path", flat=True))


class NamedDepartment:
    """A department with those under it, by its name today or in a closed month of the period.

    A closed month that knows the name gives those who were under it then. Any other follows it through a renaming.
    """

    def __init__(self, reference: str, known: KnownDepartments) -> None:
        then, today = known.paths_then, known.paths_today
        for paths in (then.get(month, today) for month in sorted(known.months, reverse=True)):
            try:
                self.path = directory.find_path(reference, paths)
                break
            except PortalError as refusal:
                if refusal.kind != "not_found":
                    raise
        else:
            self.path = directory.find_path(reference, today)
        self._known_in = {month for month, paths in then.items() if self.path in paths}
        self.keys = set(directory.departments_under(self.path).values_list("pk", flat=True)) or {
            key for _month, path, key in known.stored if key and self._is_above(path)
        }

    def _is_above(self, path: str) -> bool:
        return f"{path}/".startswith(f"{self.path}/")

    def holds(self, month: date, path: str, key: int | None) -> bool:
        return self._is_above(path) if month in self._known_in else key in self.keys
