"""The month's report as a workbook that payroll can use as it is."""

from collections.abc import Callable, Iterator
from typing import IO

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from attendance import wording
from attendance.leave.types import leave_types_in
from attendance.reports.months import Report
from attendance.reports.sheets import sheets
from attendance.reports.xlsx import Cell as Cell
from attendance.reports.xlsx import Column as Column
from attendance.reports.xlsx import Worksheet, write_tables
from attendance.rules.figures import OVERTIME_LIMIT_HOURS, Figures, hours
from attendance.rules.minutes import moment_of
from attendance.rules.results import Day, Status
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import last_of_month

# Their days must fit in Excel's 1,048,576 rows.
_MOST_PEOPLE = 33_000


def write_workbook(report: Report, file: IO[bytes]) -> None:
    if len(report.rows) > _MOST_PEOPLE:
        raise PortalError(
            _("A workbook holds at most %(count)d people. Download one for each department.") % {"count": _MOST_PEOPLE}
        )
    leave_types = leave_types_in(report.month)
    names = {key: each.name for key, each in leave_types.items()}
    # Used or not, so that payroll's formulas find the same columns every month.
    shown = {key for key, each in leave_types.items() if each.is_active} | report.totals.leave_by_type.keys()
    figures = _figure_columns({pk: names[pk] for pk in sorted(shown)})
    closed = _("Yes") if report.closed else _("No")
    summary = Worksheet(
        pgettext("sheet", "Summary"),
        [*_person_columns(), (_("Month"), 10), *((title, 12) for title in figures), (_("Month closed"), 10)],
        (
            [*_person_cells(person), f"{report.month:%Y-%m}", *(read(each) for read in figures.values()), closed]
            for person, each in report.rows
        ),
    )
    daily = Worksheet(pgettext("sheet", "Day by day"), [*_person_columns(), *_day_columns()], _day_rows(report, names))
    write_tables([summary, daily], file)


def _day_rows(report: Report, names: dict[int, str]) -> Iterator[list[Cell]]:
    statuses = {status: str(name) for status, name in wording.STATUS_NAMES.items()}
    for person, days in sheets([person for person, _figures in report.rows], report.month, last_of_month(report.month)):
        whose = _person_cells(person)
        for day in days:
            yield whose + _day_cells(day, names, statuses)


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


def _day_cells(day: Day, names: dict[int, str], statuses: dict[Status, str]) -> list[Cell]:
    leave = day.leave_days if day.leave else 0
    return [
        day.date,
        day.shift,
        *(None if minute is None else moment_of(minute) for minute in (day.punch_in, day.punch_out)),
        ", ".join(map(statuses.__getitem__, day.statuses)),
        1 - leave if day.attended else 0,
        1 - leave if day.absent else 0,
        leave,
        day.late_minutes,
        day.early_minutes,
        day.missing_punches,
        hours(day.overtime_minutes) if day.overtime else 0,
        wording.reason_for(day, names),
    ]
