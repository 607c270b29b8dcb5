"""The names of shifts, groups and leave types."""

from collections.abc import Iterator

from attendance.models import AttendanceGroup, LeaveType, Shift
from officeportal.company.glossary import Term, source


@source
def terms() -> Iterator[Term]:
    yield from (Term("shift", name, (name,)) for name in Shift.objects.values_list("name", flat=True))
    yield from (Term("group", name, (name,)) for name in AttendanceGroup.objects.values_list("name", flat=True))
    for each in LeaveType.objects.all():
        yield Term("balanced" if each.has_balance else "type", each.code, (each.name_zh, each.name_en))
