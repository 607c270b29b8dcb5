"""Whatever the company, analyzeAttendance gives the report's own values: every figure, by every grouping."""

import random
from collections import defaultdict
from datetime import date, timedelta
from fractions import Fraction

import pytest

from attendance.leave.types import leave_types_in
from attendance.reports.analysis.measures import MEASURES
from attendance.reports.facts import load_schedules
from attendance.reports.months import month_report
from attendance.rules.figures import Figures
from attendance.rules.minutes import moment_of
from mcp_endpoint.tools.attendance_results import TotalFigures, figure_fields
from officeportal.core.notation import dates_between, format_moment, last_of_month
from tests.attendance.helpers import close
from tests.support.attendance import OPERATOR, group, join, punch, record
from tests.support.people import call, hire

# October has statutory holidays.
MONTHS = [date(2026, 9, 1), date(2026, 10, 1), date(2026, 11, 1)]
DAYS = dates_between(MONTHS[0], last_of_month(MONTHS[-1]))
DEPARTMENTS = ["研发部", "研发部/后端组", "销售部", ""]
CYCLED = "车间"
ROTATION = "08:00-20:00|20:00-08:00|rest"


def make_company(chance):
    office = "|".join(["09:00-12:00,13:00-18:00"] * 6 + ["rest"])
    groups = [
        group("按打卡", office, overtime="punches", serious_late_minutes=20, absent_late_minutes=100),
        group("轮班", ROTATION),
        group("待排班"),
    ]
    staff = [hire(f"P{number}", f"员工{number}", DEPARTMENTS[number % 4]) for number in range(5)]
    for user, each in zip(staff, groups, strict=False):
        join(user, each, str(chance.choice(DAYS[:45])))
    staff += [hire("J", "新人", "销售部", hire_date=chance.choice(DAYS[30:])), hire("C", "工人", CYCLED)]
    staff += [hire("L", "离职", "研发部", end_date=chance.choice(DAYS[:60]))]
    staff += [hire("R", "返聘", "销售部", end_date=chance.choice(DAYS[:25]))]
    join(staff[6], group("综合工时", ROTATION, hours_cycle=chance.choice(["month", "quarter"])))
    call(OPERATOR, "saveEmployee", employeeId="R", hireDate=str(chance.choice(DAYS[62:])))
    call(OPERATOR, "saveEmployee", employeeId="P0", department="销售部", effectiveDate=str(chance.choice(DAYS[35:])))
    for user in staff:
        user.employee.refresh_from_db()
        live(user, chance)
    hire("X", "免打卡", "研发部", exempt=True)


def live(user, chance):
    schedule = load_schedules([user.employee], DAYS[0], DAYS[-1])[user.employee.pk]
    shifts = {day: shift for day in DAYS if user.employee.is_employed_on(day) and (shift := schedule.shift_on(day))}
    minutes = [
        minute + chance.choice([0, 0, 0, 7, 31, 130]) * sign
        for shift in shifts.values()
        for minute, sign in ((shift.start, 1), (shift.end, chance.choice([1, -1])))
        if chance.random() > 0.15
    ]
    punch(user, *(format_moment(moment_of(minute)) for minute in minutes))
    kinds = [("personal", 0, 60), ("sick", 0, 100), ("offsite", 30, 140), ("overtime", 720, 805), ("correction", 0, 0)]
    for day, (kind, start, end) in zip(chance.sample(sorted(shifts), min(5, len(shifts))), kinds, strict=False):
        start, end = (format_moment(moment_of(shifts[day].start + each)) for each in (start, end))
        more = {"compensation": chance.choice(["pay", "timeOff"])} if kind == "overtime" else {}
        if more:
            punch(user, end)
        record(user, kind, start, "" if kind == "correction" else end, **more)


def reported(rows, figure):
    """What the report's totals would show for these people's months."""
    total = Figures.total([figures for _month, _person, figures in rows])
    if figure == "headcount":
        return len({person.pk for _month, person, _figures in rows})
    if figure == "attendanceRate":
        return (
            pytest.approx(float(Fraction(total.actual_days, total.work_days)), abs=5.1e-5) if total.work_days else None
        )
    shown = TotalFigures(**figure_fields(total, leave_types_in(None))).model_dump(mode="json")
    return shown["overtime"]["holiday"] if figure == "holidayOvertimeHours" else shown[figure]


KEYS = {
    "employee": lambda month, person, figures: person.code,
    "department": lambda month, person, figures: person.department_path,
    "group": lambda month, person, figures: figures.group,
    "month": lambda month, person, figures: f"{month:%Y-%m}",
}


def analyse(figure, first, last, **more):
    return call(OPERATOR, "analyzeAttendance", figure=figure, startDate=str(first), endDate=str(last), **more)


def values(result):
    return {item["id"]: item["value"] for item in result["items"]}


@pytest.mark.django_db
@pytest.mark.parametrize("seed", [1, 2])
def test_it_equals_the_report(seed):
    chance = random.Random(seed)
    make_company(chance)
    for month in MONTHS[:seed]:
        close(f"{month:%Y-%m}")
    call(OPERATOR, "saveEmployee", employeeId="P1", name="改名")
    rows = [(month, *row) for month in MONTHS for row in month_report(OPERATOR, month).rows]
    for figure in MEASURES:
        assert reported(rows, figure) != 0, figure
        for grouping, key in KEYS.items():
            start = chance.randrange(3)
            months = MONTHS[start : chance.randint(start + 1, 3)]
            within, parts = [row for row in rows if row[0] in months], defaultdict(list)
            for row in within:
                parts[key(*row)].append(row)
            expected = {name: value for name, part in parts.items() if (value := reported(part, figure)) is not None}
            result = analyse(figure, months[0], last_of_month(months[-1]), groupBy=grouping)
            assert (values(result), result["overall"]) == (expected, reported(within, figure)), (figure, grouping)
            assert grouping == "month" or list(values(result).values()) == sorted(values(result).values())[::-1]
    uncycled = [row for row in rows if row[1].department_path != CYCLED]
    for figure in (name for name, measure in MEASURES.items() if not measure.monthly):
        check_days(figure, uncycled, chance)


def check_days(figure, rows, chance):
    """Days come to their months, and any stretch of days to its own."""
    by_day = analyse(figure, DAYS[0], DAYS[-1], groupBy="day", excludeDepartments=[CYCLED])
    assert by_day["overall"] == reported(rows, figure), figure
    first = chance.choice(DAYS[:-40])
    last = first + timedelta(chance.randrange(40))
    if figure not in ("headcount", "attendanceRate"):
        days = [value for day, value in values(by_day).items() if str(first) <= day <= str(last)]
        stretch = analyse(figure, first, last, excludeDepartments=[CYCLED])
        assert stretch["overall"] == pytest.approx(sum(days), abs=0.005 * (len(days) + 1)), figure
    if figure in ("lateMinutes", "earlyLeaveMinutes", "missingPunches"):
        listed = call(OPERATOR, "listAttendanceDays", everyone=True, startDate=str(first))["items"]
        assert values(by_day)[str(first)] == sum(day[figure] for day in listed if day["department"] != CYCLED)
