"""A year of closed months against one open month's report."""

from datetime import date
from statistics import median

import pytest
import time_machine
from django.db import connection

from attendance.models import ClosedMonth, ClosedSheet
from officeportal.company.models import Employee
from tests.benchmarks.test_attendance import MONTH, PEOPLE, add_people, copy_people, report, seconds
from tests.support.attendance import OPERATOR
from tests.support.people import call

YEAR = [date(2025, number, 1) for number in range(1, 13)]


def store_as_the_year_before():
    """March's own results for each month of it, copied inside the database: closing twelve would take minutes."""
    call(OPERATOR, "closeMonth", month="2026-03")
    table = ClosedSheet._meta.db_table
    columns = ", ".join(f'"{each.column}"' for each in ClosedSheet._meta.fields if each.name not in ("id", "month"))
    with connection.cursor() as cursor:
        for month in YEAR:
            copying = f"INSERT INTO {table} (month, {columns}) SELECT %s, {columns} FROM {table} WHERE month = %s"
            cursor.execute(copying, [month, MONTH[0]])
        ClosedSheet.objects.filter(month=MONTH[0]).delete()
        ClosedMonth.objects.all().delete()
        ClosedMonth.objects.bulk_create(ClosedMonth(month=month) for month in YEAR)
        cursor.execute("ANALYZE")


@pytest.mark.django_db
@time_machine.travel(date(2026, 4, 15))
def test_it_analyses_a_year_of_closed_months(figure):
    originals = add_people(1000)
    while Employee.objects.count() < PEOPLE:
        copy_people(originals)
    store_as_the_year_before()

    def year(name, grouping):
        asked = {"figure": name, "groupBy": grouping, "startDate": "2025-01-01", "endDate": "2025-12-31"}
        result = call(OPERATOR, "analyzeAttendance", **asked)
        assert (result["people"], result["overall"] > 0) == (PEOPLE, True)

    for asked in (("overtimeHours", "employee"), ("attendanceRate", "month")):
        # In turns, since a shared machine's speed drifts within a minute.
        rounds = [(seconds(lambda asked=asked: year(*asked), 1), seconds(lambda: report(PEOPLE), 1)) for _ in range(3)]
        taken, ratio = median(each for each, _month in rounds), median(each / month for each, month in rounds)
        figure(
            f"A year of closed months for {PEOPLE:,} people: {asked[0]} by {asked[1]}",
            f"{taken:.1f} s, {ratio:.1f} × one open month's report",
            "≤ 2 ×",
            ratio <= 2,
        )
