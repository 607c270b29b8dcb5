"""A month's figures, for one person or for many."""

from dataclasses import dataclass
from datetime import date
from typing import Literal
from urllib.parse import urlencode

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from pydantic.alias_generators import to_snake

from attendance.closing.guards import closed_months
from attendance.models import ClosedSheet
from attendance.reports.members import Members, todays_reference
from attendance.reports.sheets import month_figures, open_months
from attendance.rules.figures import SINCE_VERSION_1, Figures, rounded
from attendance.rules.minutes import ONE_DAY
from attendance.rules.results import Day
from officeportal.company import directory, transfers
from officeportal.company.models import Employee
from officeportal.core.addresses import absolute_url
from officeportal.core.database.heavy import taking_turns
from officeportal.core.errors import PortalError
from officeportal.core.notation import last_of_month

FigureName = Literal[
    "workDays",
    "actualDays",
    "lateTimes",
    "lateMinutes",
    "earlyLeaveTimes",
    "earlyLeaveMinutes",
    "missingPunches",
    "absentDays",
    "leaveDays",
    "overtimeHours",
    "timeOffHours",
    "workedHours",
    "scheduledHours",
    "standardDays",
    "seriousLateTimes",
    "corrections",
    "offsiteDays",
    "nightShifts",
    "unscheduledDays",
]


def this_month() -> date:
    return timezone.localdate().replace(day=1)


def last_month() -> date:
    return (this_month() - ONE_DAY).replace(day=1)


def download_url(month: date, **filters: object) -> str:
    return link_to("payroll-sheet", {"month": f"{month:%Y-%m}", **filters})


def link_to(download: str, query: dict[str, object]) -> str:
    """It names the language, since a script that follows the link sends none."""
    given = {name: value for name, value in (query | {"language": get_language()}).items() if value is not None}
    return absolute_url(f"{reverse(download)}?{urlencode(given, doseq=True)}")


@dataclass(frozen=True)
class PersonalMonth:
    employee: Employee
    month: date
    days: list[Day]
    figures: Figures
    closed: bool


def personal_month(actor: User, reference: str | None, month: date) -> PersonalMonth:
    closed = {month} & closed_months()
    employee = directory.visible_employee(actor, todays_reference(reference, closed))
    if not closed:
        [employee] = transfers.as_in_month([employee], month)
        for _person, days, figures in open_months([employee], month):
            return PersonalMonth(employee, month, days, figures, closed=False)
    elif sheet := ClosedSheet.objects.filter(employee=employee, month=month).first():
        return PersonalMonth(sheet.as_then(employee), month, sheet.days, sheet.figures, closed=True)
    return PersonalMonth(employee, month, [], Figures(), bool(closed))


@dataclass(frozen=True)
class Report:
    month: date
    rows: list[tuple[Employee, Figures]]
    closed: bool

    @property
    def totals(self) -> Figures:
        return Figures.total([figures for _person, figures in self.rows])


def month_report(
    actor: User,
    month: date,
    *,
    department: str | None = None,
    sort_by: FigureName | None = None,
    at_least: float | None = None,
) -> Report:
    """Everyone whom the actor may see and for whom some day of the month counts, by ID unless sorted."""
    if at_least is not None and sort_by is None:
        raise PortalError(_("atLeast needs sortBy, which names the figure that it applies to."))
    members = Members(actor, month, month, department=department)
    people = members.people
    with taking_turns(actor, len(people) * last_of_month(month).day):
        rows = month_figures(people, month)
    if sort_by:
        attribute = to_snake(sort_by)
        if attribute in SINCE_VERSION_1 and any(figures.without_hours for _person, figures in rows):
            message = _("%(month)s was closed before %(figure)s was counted. Sort it by another figure.")
            raise PortalError(message % {"month": f"{month:%Y-%m}", "figure": sort_by})
        rows.sort(key=lambda row: getattr(row[1], attribute), reverse=True)
        if at_least is not None:
            rows = [row for row in rows if rounded(getattr(row[1], attribute)) >= at_least]
    return Report(month, rows, bool(members.closed))
