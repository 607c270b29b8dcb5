"""Whom a read is about.

An open month knows people by their department on their last day in it, and a closed one by the ID, name and department
that they had when it was closed.
"""

from datetime import date

from django.contrib.auth.models import User
from django.db.models import QuerySet

from attendance.closing.guards import closed_months
from attendance.models import ClosedSheet
from officeportal.company import access, directory, transfers
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import months_between, plain


def _paths_in(sheets: QuerySet[ClosedSheet]) -> list[str]:
    return directory.with_parents(sheets.values_list("department_path", flat=True).distinct())


def department_paths(actor: User, month: date) -> list[str]:
    """The month's departments that hold someone whom the actor may see, and those above them."""
    visible = access.visible_employees(actor)
    if month in closed_months():
        return _paths_in(ClosedSheet.objects.filter(month=month, employee__in=visible))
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
        wanted = _Department(department, sheets) if department else None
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

    def _load_open(self, months: set[date], wanted: "_Department | None") -> None:
        people = self._people.values()
        timelines = transfers.load_timelines(people)
        for month in sorted(months):
            self._by_month[month] = {
                person.pk: person
                for person in transfers.as_in_month(people, month, timelines)
                if not wanted or wanted.holds(person.department_path, person.department_id)
            }

    def _load_closed(self, sheets: QuerySet[ClosedSheet], wanted: "_Department | None") -> None:
        for sheet in sheets.order_by("code").iterator():
            person = self._people.get(sheet.employee_id)
            if person and (not wanted or wanted.holds(sheet.department_path, sheet.department_key)):
                self._by_month.setdefault(sheet.month, {})[person.pk] = sheet.as_then(person)

    @property
    def people(self) -> list[Employee]:
        """By ID. Within one month, they are as it knows them."""
        known = {key: person for members in self._by_month.values() for key, person in members.items()}
        return [known[key] for key in self._people if key in known] if len(self._by_month) > 1 else list(known.values())

    def on(self, person: Employee, day: date) -> Employee | None:
        """None if they are not among those asked for in that day's month."""
        return self._by_month.get(day.replace(day=1), {}).get(person.pk)


class _Department:
    """One that closed months know by that name or, since it may have been renamed, today's."""

    def __init__(self, reference: str, sheets: QuerySet[ClosedSheet]) -> None:
        self.keys: set[int] = set()
        try:
            self._path = directory.find_path(reference, _paths_in(sheets))
        except PortalError as refusal:
            if refusal.kind != "not_found":
                raise
            self._path = directory.find_department(reference).path
            self.keys = set(directory.departments_under(self._path).values_list("pk", flat=True))

    def holds(self, path: str, key: int | None) -> bool:
        return key in self.keys or f"{path}/".startswith(f"{self._path}/")
