"""The names of rooms and of their equipment."""

from collections.abc import Iterator

from meetingrooms import equipment
from meetingrooms.models import Room
from officeportal.company.glossary import Term, source


@source
def terms() -> Iterator[Term]:
    yield from (Term("equipment", names[0], names) for names in equipment.known_names())
    for code, name, items in Room.objects.filter(is_active=True).values_list("code", "name", "equipment"):
        yield Term("room", code, (name, code))
        yield from (Term("equipment", item, (item,)) for item in equipment.split(items))
