"""The month's report as a workbook that payroll can use as it is."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime
from fractions import Fraction
from typing import IO, Any

import xlsxwriter
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from attendance import wording
from attendance.leave.types import leave_names
from attendance.models import LeaveType
from attendance.reports.months import Report
from attendance.reports.sheets import sheets
from attendance.rules.figures import OVERTIME_LIMIT_HOURS, Figures, hours, rounded
from attendance.rules.minutes import moment_of
from attendance.rules.results import Day
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import last_of_month

Cell = str | int | Fraction | date | None
# A title and a width.
Column = tuple[str, int]

# Their days must fit in Excel's 1,048,576 rows.
_MOST_PEOPLE = 33_000


def write_workbook(report: Report, file: IO[bytes]) -> None:
    if len(report.rows) > _MOST_PEOPLE:
        raise PortalError(
            _("A workbook holds at most %(count)d people. Download one for each department.") % {"count": _MOST_PEOPLE}
        )
    names = leave_names()
    # Used or not, so that payroll's formulas find the same columns every month.
    shown = {*LeaveType.objects.filter(is_active=True).values_list("pk", flat=True), *report.totals.leave_by_type}
    with xlsxwriter.Workbook(file, {"constant_memory": True, "remove_timezone": True}) as workbook:
        figures = _figure_columns({pk: names[pk] for pk in sorted(shown)})
        _write_sheet(
            workbook,
            pgettext("sheet", "Summary"),
            [*_person_columns(), (_("Month"), 10), *((title, 12) for title in figures), (_("Month closed"), 10)],
            (
                [
                    *_person_cells(person),
                    f"{report.month:%Y-%m}",
                    *(read(each) for read in figures.values()),
                    _("Yes") if report.closed else _("No"),
                ]
                for person, each in report.rows
            ),
        )
        days = sheets([person for person, _figures in report.rows], report.month, last_of_month(report.month))
        _write_sheet(
            workbook,
            pgettext("sheet", "Day by day"),
            [*_person_columns(), *_day_columns()],
            ([*_person_cells(person), *_day_cells(day, names)] for person, own in days for day in own),
        )


def _person_columns() -> list[Column]:
    return [(_("Employee ID"), 12), (pgettext("person", "Name"), 12), (_("Department"), 18)]


def _person_cells(person: Employee) -> list[Cell]:
    return [person.code, person.name, person.department_path]


def _figure_columns(leave: dict[int, str]) -> dict[str, Callable[[Figures], Cell]]:
    def leave_days(leave_type: int) -> Callable[[Figures], Cell]:
        return lambda figures: figures.leave_by_type.get(leave_type, 0)

    return {
        _("Work days"): lambda figures: figures.work_days,
        _("Actual days"): lambda figures: figures.actual_days,
        _("Absent days"): lambda figures: figures.absent_days,
        _("Leave days"): lambda figures: figures.leave_days,
        **{_("%(type)s (days)") % {"type": name}: leave_days(pk) for pk, name in leave.items()},
        _("Times late"): lambda figures: figures.late_times,
        _("Minutes late"): lambda figures: figures.late_minutes,
        _("Times left early"): lambda figures: figures.early_leave_times,
        _("Minutes left early"): lambda figures: figures.early_leave_minutes,
        _("Missing punches"): lambda figures: figures.missing_punches,
        _("Overtime hours"): lambda figures: figures.overtime_hours,
        _("Paid workday overtime (hours)"): lambda figures: hours(figures.paid_overtime_minutes.get("workday", 0)),
        _("Paid rest-day overtime (hours)"): lambda figures: hours(figures.paid_overtime_minutes.get("restDay", 0)),
        _("Paid holiday overtime (hours)"): lambda figures: hours(figures.paid_overtime_minutes.get("holiday", 0)),
        _("Overtime taken as time off (hours)"): lambda figures: figures.time_off_hours,
        _("Over %(limit)d overtime hours") % {"limit": OVERTIME_LIMIT_HOURS}: (
            lambda figures: _("Yes") if figures.over_overtime_limit else None
        ),
    }


def _day_columns() -> list[Column]:
    return [
        (_("Date"), 12),
        (_("Shift"), 24),
        (pgettext("punch", "In"), 17),
        (pgettext("punch", "Out"), 17),
        (pgettext("day", "Result"), 16),
        (_("Actual days"), 10),
        (_("Absent days"), 10),
        (_("Leave days"), 10),
        (_("Minutes late"), 10),
        (_("Minutes left early"), 10),
        (_("Missing punches"), 10),
        (_("Overtime hours"), 10),
        (pgettext("day", "Explanation"), 70),
    ]


def _day_cells(day: Day, names: dict[int, str]) -> list[Cell]:
    leave = day.leave_days if day.leave else 0
    return [
        day.date,
        day.shift,
        *(None if minute is None else moment_of(minute) for minute in (day.punch_in, day.punch_out)),
        ", ".join(str(wording.STATUS_NAMES[status]) for status in day.statuses),
        1 - leave if day.attended else 0,
        1 - leave if day.absent else 0,
        leave,
        day.late_minutes,
        day.early_minutes,
        day.missing_punches,
        hours(day.overtime_minutes) if day.overtime else 0,
        wording.reason_for(day, names),
    ]


def _write_sheet(workbook: Any, name: str, columns: Sequence[Column], rows: Iterable[Sequence[Cell]]) -> None:
    sheet = workbook.add_worksheet(name)
    heading = workbook.add_format({"bold": True, "text_wrap": True, "valign": "vcenter", "bg_color": "#E8EEF7"})
    date_formats = {
        date: workbook.add_format({"num_format": "yyyy-mm-dd"}),
        datetime: workbook.add_format({"num_format": "yyyy-mm-dd hh:mm"}),
    }
    sheet.freeze_panes(1, 2)
    for column, (title, width) in enumerate(columns):
        sheet.set_column(column, column, width)
        sheet.write_string(0, column, title, heading)
    row = 0
    for row, cells in enumerate(rows, 1):
        for column, cell in enumerate(cells):
            # Never the general `write`, which turns text that starts with “=” into a formula.
            if isinstance(cell, str):
                sheet.write_string(row, column, cell)
            elif isinstance(cell, date):
                sheet.write_datetime(row, column, cell, date_formats[type(cell)])
            elif cell is not None:
                sheet.write_number(row, column, cell if isinstance(cell, int) else rounded(cell))
    sheet.autofilter(0, 0, row, len(columns) - 1)
