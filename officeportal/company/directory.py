"""Finds people and departments by what someone typed. Everyone may look up names, IDs and departments."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from officeportal.company import access
from officeportal.company.models import Department, Employee
from officeportal.core.errors import Ambiguity, PortalError
from officeportal.core.notation import plain

_MOST_CANDIDATES = 10


def own_employee(actor: User) -> Employee:
    employee = access.employee_of(actor)
    if employee is None:
        raise PortalError(_("Your sign-in has no employee record. Name an employee by ID or name."))
    return employee


def find_employee(reference: str) -> Employee:
    """The one person with this ID or, failing that, this name."""
    people = Employee.objects.select_related("department")
    spellings = {reference.strip(), plain(reference)}
    for field in ("code", "name"):
        matching = Q(*((f"{field}__iexact", spelling) for spelling in spellings), _connector=Q.OR)
        if matches := list(people.filter(matching)[:_MOST_CANDIDATES]):
            break
    else:
        raise PortalError(
            _("Employee “%(reference)s” was not found. Check the ID or the name.") % {"reference": reference},
            "not_found",
        )
    if len(matches) > 1:
        labels = {match.code: f"{match.code} {match.name} {match.department_path}".strip() for match in matches}
        raise PortalError(
            _("More than one person is called “%(reference)s”: %(candidates)s. Give the employee ID.")
            % {
                "reference": reference,
                "candidates": ", ".join(f"{match.code} {match.department_path}".strip() for match in matches),
            },
            details={
                "candidates": [
                    {"employeeId": match.code, "name": match.name, "department": match.department_path}
                    for match in matches
                ]
            },
            ambiguity=Ambiguity("employee", reference, labels),
        )
    return matches[0]


def find_employees(references: Sequence[str]) -> list[Employee]:
    """Each once, in two queries. `find_employee` takes the few that are spelt otherwise, or words their refusal."""
    people = Employee.objects.select_related("department")
    matches: dict[str, list[Employee]] = defaultdict(list)
    for person in people.filter(name__in=references):
        matches[person.name].append(person)
    matches |= {person.code: [person] for person in people.filter(code__in=references)}
    found = (matches[each][0] if len(matches[each]) == 1 else find_employee(each) for each in references)
    return list(dict.fromkeys(found))


def visible_employee(actor: User, reference: str | None) -> Employee:
    """The person named, by default the actor, if the actor may see their records."""
    employee = find_employee(reference) if reference else own_employee(actor)
    access.require_visible(actor, employee)
    return employee


def find_department(reference: str) -> Department:
    return Department.objects.get(path=find_path(reference, list(Department.objects.values_list("path", flat=True))))


def with_parents(paths: Iterable[str | None]) -> list[str]:
    levels = [path.split("/") for path in paths if path]
    return sorted({"/".join(names[: depth + 1]) for names in levels for depth in range(len(names))})


def find_path(reference: str, paths: Collection[str]) -> str:
    """The one of these full names that is the reference or, failing that, ends with it."""
    wanted = plain(reference).strip("/").casefold()
    matches = [path for path in paths if path.casefold() == wanted]
    matches = matches or [path for path in paths if path.casefold().endswith(f"/{wanted}")]
    if len(matches) == 1:
        return matches[0]
    if matches:
        message = _("More than one department is called “%(reference)s”: %(candidates)s. Give its full name.")
    else:
        message = _("Department “%(reference)s” was not found. Departments include: %(candidates)s.")
    candidates = ", ".join((matches or [path for path in paths if "/" not in path])[:_MOST_CANDIDATES])
    raise PortalError(
        message % {"reference": reference, "candidates": candidates},
        "invalid" if matches else "not_found",
        ambiguity=Ambiguity("department", reference, {path: path for path in matches}) if matches else None,
    )


def departments_under(path: str) -> QuerySet[Department]:
    """Itself included."""
    return Department.objects.filter(Q(path=path) | Q(path__startswith=f"{path}/"))


def in_department(people: QuerySet[Employee], reference: str | None) -> QuerySet[Employee]:
    """Narrows people to a department and its sub-departments, if one is named."""
    return people.filter(department__in=departments_under(find_department(reference).path)) if reference else people


def _rehired_after(day: date) -> QuerySet[Employee]:
    """Their earlier periods are JSON, which the two databases cannot search alike. They are few."""
    rehired = Employee.objects.filter(hire_date__gt=day).exclude(earlier_employment=[])
    return rehired.order_by().only("hire_date", "end_date", "earlier_employment")


def employed_between(people: QuerySet[Employee], first: date, last: date) -> QuerySet[Employee]:
    """Narrows people to those employed on any of these days, in their present employment or an earlier one."""
    earlier = [person.pk for person in _rehired_after(first) if person.is_employed_between(first, last)]
    return people.filter(~Q(hire_date__gt=last) & ~Q(end_date__lt=first) | Q(pk__in=earlier))


def without_leavers(people: QuerySet[Employee]) -> QuerySet[Employee]:
    """Someone who is rehired is a leaver until the new hire date."""
    today = timezone.localdate()
    away = [person.pk for person in _rehired_after(today) if person.has_left]
    return people.exclude(end_date__lt=today).exclude(pk__in=away)


def visible_people(actor: User, *, employee: str | None, department: str | None, everyone: bool) -> QuerySet[Employee]:
    """Whom a read is about: one person (by default the actor), or all whom the actor may see."""
    if employee or not (department or everyone):
        people = Employee.objects.filter(pk=visible_employee(actor, employee).pk)
    else:
        people = access.visible_employees(actor)
    people = in_department(people, department).select_related("department")
    if department and not employee and not people.exists():
        require_hr_for_empty(actor, department)
    return people


def require_hr_for_empty(actor: User, department: str) -> None:
    """To anyone else, an empty list would read as if the department had nobody."""
    if not access.is_hr(actor):
        raise PortalError(
            _("You do not have permission to see the records of anyone in “%(department)s”.")
            % {"department": department},
            "forbidden",
        )


def mentions(word: str) -> Q:
    """The people whose ID, name or department holds the word."""
    return Q(code__icontains=word) | Q(name__icontains=word) | Q(department__path__icontains=word)


def matching(people: QuerySet[Employee], query: str | None) -> QuerySet[Employee]:
    return people.filter(*map(mentions, plain(query or "").split()))


def search_employees(actor: User, *, query: str | None, department: str | None) -> QuerySet[Employee]:
    """People whose ID, name or department holds every word of the query. Only HR finds leavers."""
    people = in_department(Employee.objects.select_related("department"), department)
    if not access.is_hr(actor):
        people = without_leavers(people)
    return matching(people, query)
