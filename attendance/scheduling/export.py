"""A month's rota as a workbook, in the layout that the import reads."""

from typing import IO

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from attendance.reports.xlsx import Worksheet, write_tables
from attendance.rules.groups import NoShift, read_day
from attendance.rules.shifts import ShiftRule
from attendance.scheduling.grid import RotaDay, RotaMonth
from officeportal.core.notation import dates_between


def write_rota(month: RotaMonth, file: IO[bytes]) -> None:
    dates = dates_between(month.first, month.last)
    words = {None: pgettext("rota file", "rest"), NoShift.FREE: pgettext("rota file", "free")}

    def cell(day: RotaDay | None) -> str | None:
        if day is None:
            return None
        if isinstance(day.plan, ShiftRule):
            # A shift that is called “off” would come back as a rest day.
            return day.plan.name if isinstance(read_day(day.plan.name), str) else day.plan.hours
        return words.get(day.plan)

    columns = [(_("Employee ID"), 12), (pgettext("person", "Name"), 12), (_("Department"), 20)]
    columns += [(str(day), 13) for day in dates]
    rows = (
        [person.code, person.name, person.department_path, *(cell(days.get(day)) for day in dates)]
        for person, days in month.lines(month.people)
    )
    write_tables([Worksheet(f"{month.first:%Y-%m}", columns, rows)], file)
