"""What an analysis is asked, and which questions have no answer."""

import operator
from dataclasses import dataclass
from datetime import date
from typing import Literal

from django.utils import timezone
from django.utils.translation import gettext as _

from attendance.reports.analysis.measures import MEASURES, Measure, MeasureName, Unit, is_since_version_1
from attendance.reports.days import date_range
from attendance.reports.months import this_month
from officeportal.core.errors import PortalError
from officeportal.core.notation import last_of_month

Grouping = Literal["employee", "department", "group", "month", "day"]

_MOST_YEARS = 2
_MOST_DEPARTMENTS = 50
_COMPARISONS = {"more_than": operator.gt, "at_least": operator.ge, "at_most": operator.le, "less_than": operator.lt}


@dataclass(frozen=True)
class AnalysisQuestion:
    """Named as the arguments of analyzeAttendance are."""

    figure: MeasureName
    start_date: date | None = None
    end_date: date | None = None
    group_by: Grouping = "employee"
    employee_id: str | None = None
    departments: tuple[str, ...] = ()
    exclude_departments: tuple[str, ...] = ()
    leave_type: str | None = None
    more_than: float | None = None
    at_least: float | None = None
    at_most: float | None = None
    less_than: float | None = None
    lowest_first: bool = False

    @property
    def measure(self) -> Measure:
        return MEASURES[self.figure]

    @property
    def unit(self) -> Unit:
        return "personMonths" if self.measure.unit == "months" and self.group_by != "employee" else self.measure.unit

    @property
    def is_trend(self) -> bool:
        return self.group_by in ("month", "day")

    @property
    def thresholds(self) -> dict[str, float]:
        return {name: limit for name in _COMPARISONS if (limit := getattr(self, name)) is not None}

    @property
    def source(self) -> "AnalysisQuestion":
        """All of it that decides what is read. Questions with the same source can share one reading."""
        reads_its_own_way = self.figure in ("attendanceRate", "overtimeHours") or is_since_version_1(self.figure)
        return AnalysisQuestion(
            self.figure if reads_its_own_way else "workDays",
            *self.period(),
            "day" if self.group_by == "day" else "month",
            self.employee_id,
            self.departments,
            self.exclude_departments,
        )

    def admits(self, value: float) -> bool:
        return all(_COMPARISONS[name](value, limit) for name, limit in self.thresholds.items())

    def period(self) -> tuple[date, date]:
        """A lone start runs to the end of this month, and a lone end from the first of its own."""
        first = self.start_date or (self.end_date or this_month()).replace(day=1)
        last = self.end_date or last_of_month(max(first, this_month()))
        if (last.year - _MOST_YEARS, last.month, last.day) >= (first.year, first.month, first.day):
            raise PortalError(_("Ask for at most %(count)d months at a time.") % {"count": 12 * _MOST_YEARS})
        date_range(first, last)
        if not self.measure.monthly:
            return first, last
        # Up to today, it is the month so far.
        if last == timezone.localdate():
            last = last_of_month(last)
        if self.group_by == "day" or first.day != 1 or last != last_of_month(last):
            message = _("“%(figure)s” is counted only for whole months. Ask for whole months, and not by day.")
            raise PortalError(message % {"figure": self.measure.title})
        return first, last

    def check(self) -> None:
        if self.leave_type and self.figure != "leaveDays":
            raise PortalError(_("A type of leave narrows only the figure leaveDays."), argument="leaveType")
        if len(self.departments) + len(self.exclude_departments) > _MOST_DEPARTMENTS:
            raise PortalError(_("Name at most %(count)d departments.") % {"count": _MOST_DEPARTMENTS})
        limits = list(self.thresholds.values())
        if self.unit == "rate" and not all(0 <= limit <= 1 for limit in limits):
            raise PortalError(_("A rate is between 0 and 1. For 95 percent, give 0.95."))
        has_floor = self.more_than is not None or self.at_least is not None
        has_ceiling = self.less_than is not None or self.at_most is not None
        if has_floor and has_ceiling and not any(self.admits((one + other) / 2) for one in limits for other in limits):
            raise PortalError(_("No value can meet all of these limits."))
