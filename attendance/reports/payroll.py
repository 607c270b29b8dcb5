"""The month's report as a workbook that payroll can use as it is."""

from collections.abc import Callable, Iterator
from datetime import date
from functools import lru_cache
from typing import IO, NamedTuple

from django.utils.dates import WEEKDAYS_ABBR
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from attendance import wording
from attendance.closing.confirmation import STATE_NAMES, sign_offs
from attendance.leave.types import leave_types_in
from attendance.reports.months import Report
from attendance.reports.sheets import sheets
from attendance.reports.xlsx import Cell as Cell
from attendance.reports.xlsx import Column as Column
from attendance.reports.xlsx import Worksheet, write_tables
from attendance.rules.figures import OVERTIME_LIMIT_HOURS, Figures, hours, rounded
from attendance.rules.minutes import moment_of
from attendance.rules.results import Day, Status
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.core.notation import dates_between, last_of_month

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
    leave = {pk: names[pk] for pk in sorted(shown)}
    closed = _("Yes") if report.closed else _("No")
    # Version 1 ended with this one. What was added since follows it, so that every column keeps its place.
    figures = _figure_columns(leave) | {_("Month closed"): lambda figures: closed}
    later = _later_columns(leave)
    states = {state: str(name) for state, name in STATE_NAMES.items()}
    summary = Worksheet(
        pgettext("sheet", "Summary"),
        [*person_columns(), (_("Month"), 10), *((title, 12) for title in (*figures, *later, _("Staff confirmation")))],
        (
            [
                *person_cells(person),
                f"{report.month:%Y-%m}",
                *(read(each) for read in figures.values()),
                *(None if each.without_hours else read(each) for read in later.values()),
                states[sign_off.state],
            ]
            for (person, each), sign_off in zip(report.rows, sign_offs(report.rows, report.month), strict=True)
        ),
    )
    dates = dates_between(report.month, last_of_month(report.month))
    # Filled while the days are written, which saves working them out twice.
    grid_rows: list[list[Cell]] = []
    daily = Worksheet(
        pgettext("sheet", "Day by day"),
        [*person_columns(), *_day_columns()],
        _day_rows(report, dates, names, grid_rows),
    )
    day_columns = [(f"{day.day} {WEEKDAYS_ABBR[day.weekday()]}", 10) for day in dates]
    grid = Worksheet(pgettext("sheet", "Month grid"), [*person_columns(), *day_columns], grid_rows)
    write_tables([summary, daily, grid], file)


def _day_rows(
    report: Report, dates: list[date], names: dict[int, str], grid_rows: list[list[Cell]]
) -> Iterator[list[Cell]]:
    words = _Words({status: str(name) for status, name in wording.STATUS_NAMES.items()}, names, _("Free hours"))
    for person, days in sheets([person for person, _figures in report.rows], dates[0], dates[-1]):
        whose, results = person_cells(person), {}
        for day in days:
            statuses = day.statuses
            results[day.date] = words.in_grid(day, statuses)
            yield whose + _day_cells(day, statuses, words)
        grid_rows.append([*whose, *map(results.get, dates)])


class _Words(NamedTuple):
    statuses: dict[Status, str]
    leave: dict[int, str]
    free: str

    def in_grid(self, day: Day, statuses: list[Status]) -> str:
        """Leave is named by its type, with its days if it is not the whole shift."""
        if not day.leave:
            return ", ".join(map(self.statuses.__getitem__, statuses))
        leave = ", ".join(
            self.leave[each.leave_type] + ("" if each.days == 1 else f" {rounded(each.days):g}") for each in day.leave
        )
        return ", ".join(leave if status == "leave" else self.statuses[status] for status in statuses)


def person_columns() -> list[Column]:
    return [(_("Employee ID"), 12), (pgettext("person", "Name"), 12), (_("Department"), 18)]


def person_cells(person: Employee) -> list[Cell]:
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


def _later_columns(leave: dict[int, str]) -> dict[str, Callable[[Figures], Cell]]:
    def leave_hours(leave_type: int) -> Callable[[Figures], Cell]:
        return lambda figures: _hours(figures.leave_minutes_by_type.get(leave_type, 0))

    yes, no = _("Yes"), _("No")
    return {
        _("Attendance group"): lambda figures: figures.group or None,
        _("Standard days"): lambda figures: figures.standard_days,
        _("Scheduled hours"): lambda figures: figures.scheduled_hours,
        _("Hours worked"): lambda figures: figures.worked_hours,
        _("Times seriously late"): lambda figures: figures.serious_late_times,
        _("Punch corrections"): lambda figures: figures.corrections,
        _("Off-site days"): lambda figures: figures.offsite_days,
        _("Night shifts"): lambda figures: figures.night_shifts,
        _("Unscheduled days"): lambda figures: figures.unscheduled_days,
        _("Full attendance"): lambda figures: yes if figures.full_attendance else no,
        _("Cycle hours so far"): lambda figures: hours(figures.cycle.minutes) if figures.cycle else None,
        _("Cycle standard so far"): lambda figures: hours(figures.cycle.standard) if figures.cycle else None,
        **{_("%(type)s (hours)") % {"type": name}: leave_hours(pk) for pk, name in leave.items()},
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
        (_("Attendance group"), 14),
        (_("Scheduled hours"), 10),
        (_("Hours worked"), 10),
        (_("Cycle overtime (hours)"), 12),
    ]


def _day_cells(day: Day, statuses: list[Status], words: _Words) -> list[Cell]:
    is_whole = not (day.leave or day.absent_late_minutes)
    return [
        day.date,
        words.free if day.free else day.shift,
        *(None if minute is None else moment_of(minute) for minute in (day.punch_in, day.punch_out)),
        ", ".join(map(words.statuses.__getitem__, statuses)),
        *(
            (int(day.attended), int(day.absent), 0)
            if is_whole
            else map(rounded, (day.actual_days, day.absent_days, day.leave_days))
        ),
        day.late_minutes,
        day.early_minutes,
        day.missing_punches,
        _hours(day.overtime_minutes) if day.overtime else 0,
        wording.reason_for(day, words.leave),
        day.group or None,
        *((None, None) if day.worked_minutes is None else (_hours(day.scheduled_minutes), _hours(day.worked_minutes))),
        _hours(day.cycle_total.overtime_minutes) if day.cycle_total else None,
    ]


@lru_cache(maxsize=2048)
def _hours(minutes: int) -> float:
    """A float, since a fraction for each day would take longer to make and to hash than the day to work out."""
    return rounded(hours(minutes))
