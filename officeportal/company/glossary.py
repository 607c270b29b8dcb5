"""The company's own names, for code that must recognise them in a sentence and may not import their apps."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from officeportal.company import directory
from officeportal.company.models import Department, Employee


class Term(NamedTuple):
    kind: str
    # What a tool takes for it.
    value: str
    names: tuple[str, ...]
    department: str = ""


Source = Callable[[], Iterable[Term]]
_SOURCES: list[Source] = []


def source(function: Source) -> Source:
    """Adds an app's names. Anyone who can sign in may learn that they exist."""
    _SOURCES.append(function)
    return function


def terms(*, with_leavers: bool) -> list[Term]:
    people = Employee.objects.all() if with_leavers else directory.without_leavers(Employee.objects.all())
    rows = people.order_by("code").values_list("code", "name", "department__path")
    paths = Department.objects.values_list("path", flat=True)
    return [
        *(Term("person", code, (name, code), path or "") for code, name, path in rows),
        *(Term("department", path, (path, path.rpartition("/")[2])) for path in paths),
        *(term for each in _SOURCES for term in each()),
    ]
