"""Invents punches and requests. Chance is seeded by person and date, so a day always comes out the same."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cache
from random import Random

from attendance.requests.drafts import Draft
from attendance.rules.minutes import HOUR, minute_at, moment_of
from attendance.rules.shifts import DatedShift, ShiftRule
from officeportal.company.models import Employee
from officeportal.demo.people import CAST, OFFICE_HOURS, DemoPerson

SHOWCASE_MONTH = date(2025, 3, 1)
# What stands out in 张三's showcase month, by day. His other days in it are ordinary.
_SHOWCASE = {4: "late", 11: "overtime", 14: "late", 15: "weekend", 21: "annual"}
_CHANCES = {
    "ordinary": 870,
    "late": 40,
    "overtime": 35,
    "early": 8,
    "forgot": 8,
    "corrected": 8,
    "annual": 7,
    "sick": 6,
    "errand": 8,
    "offsite": 8,
    "absent": 2,
}


@dataclass
class InventedRecords:
    punches: list[tuple[int, datetime]] = field(default_factory=list)
    requests: list[tuple[Draft, str]] = field(default_factory=list)


@cache
def _rule_of(hours: str) -> ShiftRule:
    return ShiftRule(hours, hours)


def _kind_of_day(person: DemoPerson, day: date, is_working: bool, luck: Random) -> str:
    if person.code == "E10086" and day.replace(day=1) == SHOWCASE_MONTH:
        return _SHOWCASE.get(day.day, "ordinary" if is_working else "rest")
    if not is_working:
        is_in_office = person.hours == OFFICE_HOURS and not person.group
        return "weekend" if is_in_office and day.weekday() == 5 and luck.random() < 0.04 else "rest"
    [kind] = luck.choices(list(_CHANCES), list(_CHANCES.values()))
    # Visitors get to spend their annual leave themselves.
    return "ordinary" if kind == "annual" and person in CAST else kind


def add_day(
    facts: InventedRecords,
    person: DemoPerson,
    employee: Employee,
    day: date,
    is_working: bool,
    shift: DatedShift | None = None,
) -> None:
    """With no shift, the day goes by the person's own hours."""
    luck = Random(f"{person.code} {day}")
    shift = shift or _rule_of(person.hours).on(day)
    start, length = moment_of(shift.start), (shift.end - shift.start) / HOUR

    def at(hours: float) -> datetime:
        return start + timedelta(hours=hours)

    def request(kind: str, first: date | datetime, last: datetime | None, reason: str, pay: str | None = None) -> None:
        facts.requests.append((Draft(employee, kind, first, last, reason=reason, compensation=pay), "approved"))

    # In hours from the shift's start.
    arrival, departure = -luck.uniform(0.03, 0.4), length + luck.uniform(0.02, 0.6)
    punches = [arrival, departure]
    match _kind_of_day(person, day, is_working, luck):
        case "late":
            punches = [luck.uniform(0.05, 0.6), departure]
        case "early":
            punches = [arrival, length - luck.uniform(0.2, 0.8)]
        case "forgot":
            punches = [arrival]
        case "corrected":
            punches = [arrival]
            request("correction", at(length), None, "忘记打卡")
        case "overtime":
            punches = [arrival, departure + 3]
            request("overtime", at(length + 0.5), at(length + 3), "赶项目进度", "pay")
        case "weekend":
            punches = [arrival + 1, departure - 1]
            request("overtime", at(1), at(length - 1), "周末值班", luck.choice(["pay", "timeOff"]))
        case "errand":
            punches = [arrival + 2, departure]
            request("personal", at(0), at(2), "办理证件")
        case "annual" | "sick" | "offsite" as kind:
            punches = []
            request(kind, day, None, {"annual": "休假", "sick": "感冒", "offsite": "拜访客户"}[kind])
        case "absent" | "rest":
            punches = []
    for out, back in shift.breaks if punches and shift.rule.every_span else ():
        punches += [(out - shift.start + luck.uniform(1, 9)) / HOUR, (back - shift.start - luck.uniform(1, 9)) / HOUR]
    facts.punches += [(employee.pk, at(hours).replace(microsecond=0)) for hours in punches]


def add_free_day(facts: InventedRecords, person: DemoPerson, employee: Employee, day: date) -> None:
    """A few hours, on about three days a week."""
    luck = Random(f"{person.code} {day}")
    if luck.random() < 0.4:
        arrival = minute_at(day, luck.randrange(9 * HOUR, 13 * HOUR))
        stay = luck.randrange(3 * HOUR, 4 * HOUR)
        facts.punches += [(employee.pk, moment_of(minute)) for minute in (arrival, arrival + stay)]
