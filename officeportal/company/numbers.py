"""Whose an employee ID or a clock number is, as files and time clocks write it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from django.db.models import CharField, Func, Q, Value
from django.db.models.functions import Upper

from officeportal.company.models import Employee

# A clock's number is someone's clock number, else their ID.
ON_A_CLOCK = ("clock_id", "code")


def unpadded(code: str) -> str:
    return code.lstrip("0") or "0" if code.isdigit() else code


class Numbers:
    """Spreadsheets and clocks drop leading zeros, so 123 finds 00123 and the reverse, if nothing matches exactly."""

    def __init__(self, people: Iterable[Employee]) -> None:
        self._exact: dict[tuple[str, str], Employee] = {}
        self._loose: defaultdict[tuple[str, str], list[Employee]] = defaultdict(list)
        for employee in people:
            self.add(employee)
            for field in ON_A_CLOCK:
                if (value := getattr(employee, field)).isdigit():
                    self._loose[field, unpadded(value)].append(employee)

    def add(self, employee: Employee) -> None:
        for field in ON_A_CLOCK:
            if value := getattr(employee, field):
                self._exact[field, value.upper()] = employee

    def exactly(self, value: str, field: str = "code") -> Employee | None:
        return self._exact.get((field, value.upper()))

    def but_for_zeros(self, value: str, field: str = "code") -> list[Employee]:
        return self._loose.get((field, unpadded(value)), []) if value.isdigit() else []

    def matches(self, value: str, fields: Sequence[str]) -> list[Employee]:
        for field in fields:
            if employee := self.exactly(value, field):
                return [employee]
        return next(filter(None, (self.but_for_zeros(value, field) for field in fields)), [])


def holders_of(numbers: Collection[str]) -> dict[str, list[Employee]]:
    """For each number from a clock, those whom it fits. Only the likely people are loaded."""
    stems = {number.upper().lstrip("0") for number in numbers}
    stemmed = {
        f"{field}_stem": Func(Upper(field), Value("0"), function="LTRIM", output_field=CharField())
        for field in ON_A_CLOCK
    }
    likely = Q(*((f"{name}__in", stems) for name in stemmed), _connector=Q.OR)
    known = Numbers(Employee.objects.alias(**stemmed).filter(likely).order_by())
    return {number: known.matches(number, ON_A_CLOCK) for number in numbers}
