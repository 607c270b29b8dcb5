"""The figures that can be analysed: each one's name and unit, and over which periods it has a meaning."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from operator import attrgetter
from typing import Literal

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise
from pydantic.alias_generators import to_snake

from attendance.reports.months import FigureName
from attendance.rules.figures import SINCE_VERSION_1, Figures, hours

MeasureName = Literal[FigureName, "attendanceRate", "fullAttendance", "holidayOvertimeHours", "headcount"]
Unit = Literal["days", "times", "minutes", "hours", "months", "personMonths", "people", "rate"]
Exact = int | Fraction

UNIT_NAMES: dict[Unit, StrOrPromise] = {
    "days": pgettext_lazy("unit", "days"),
    "times": pgettext_lazy("unit", "times"),
    "minutes": pgettext_lazy("unit", "minutes"),
    "hours": pgettext_lazy("unit", "hours"),
    "months": pgettext_lazy("unit", "months"),
    "personMonths": pgettext_lazy("unit", "person-months"),
    "people": pgettext_lazy("unit", "people"),
    "rate": pgettext_lazy("unit", "of work days"),
}


@dataclass(frozen=True)
class Measure:
    title: StrOrPromise
    unit: Unit
    # Coming days have it too.
    known_ahead: bool = False
    # It is a fact of a whole month.
    monthly: bool = False


MEASURES: dict[MeasureName, Measure] = {
    "workDays": Measure(_("Work days"), "days", known_ahead=True),
    "actualDays": Measure(_("Days attended"), "days"),
    "lateTimes": Measure(_("Times late"), "times"),
    "lateMinutes": Measure(_("Minutes late"), "minutes"),
    "earlyLeaveTimes": Measure(_("Times left early"), "times"),
    "earlyLeaveMinutes": Measure(_("Minutes left early"), "minutes"),
    "missingPunches": Measure(_("Missing punches"), "times"),
    "absentDays": Measure(_("Days absent"), "days"),
    "leaveDays": Measure(_("Days of leave"), "days", known_ahead=True),
    "overtimeHours": Measure(_("Overtime hours"), "hours"),
    "timeOffHours": Measure(_("Overtime taken as time off"), "hours"),
    "workedHours": Measure(_("Hours worked"), "hours"),
    "scheduledHours": Measure(_("Scheduled hours"), "hours", known_ahead=True),
    "standardDays": Measure(_("Standard days"), "days", known_ahead=True, monthly=True),
    "seriousLateTimes": Measure(_("Times seriously late"), "times"),
    "corrections": Measure(_("Punch corrections"), "times"),
    "offsiteDays": Measure(_("Off-site days"), "days", known_ahead=True),
    "nightShifts": Measure(_("Night shifts"), "times"),
    "unscheduledDays": Measure(_("Unscheduled days"), "days", known_ahead=True),
    "attendanceRate": Measure(_("Attendance rate"), "rate"),
    "fullAttendance": Measure(_("Full attendance"), "months", monthly=True),
    "holidayOvertimeHours": Measure(_("Holiday overtime"), "hours"),
    "headcount": Measure(_("Headcount"), "people", known_ahead=True),
}


def is_since_version_1(name: MeasureName) -> bool:
    return to_snake(name) in SINCE_VERSION_1


def amount_reader(name: MeasureName, leave_type: int | None) -> Callable[[Figures], Exact]:
    """What one person's figures add to the sum. A rate's is its numerator, and heads are counted apart."""
    if leave_type is not None:
        return lambda figures: figures.leave_by_type.get(leave_type, 0)
    if name == "holidayOvertimeHours":
        return lambda figures: hours(figures.overtime_minutes.get("holiday", 0))
    if name == "headcount":
        return lambda figures: 0
    return attrgetter("actual_days" if name == "attendanceRate" else to_snake(name))
