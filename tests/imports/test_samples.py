"""Real exports, which are kept outside the repository."""

from collections import Counter

import openpyxl
import pytest

from attendance.models import Shift
from officeportal.company.models import Employee
from tests.imports.files import load, rota
from tests.support.needs import outside_file
from tests.support.people import call

DAY_DAY_NIGHT = ["08:00-20:00", "08:00-20:00", "20:00-08:00"]


def our_counts(people, month):
    items = call(people.hr, "attendanceReport", month=month)["items"]
    return {item["employeeId"]: (item["lateTimes"], item["earlyLeaveTimes"]) for item in items}


def test_it_stores_a_real_clock_log_once(db):
    log = outside_file("samples/1_attlog.dat").read_bytes()

    first, again = load(log, create_missing=True), load(log, create_missing=True)

    assert (first["created"], len(first["skipped"])) == ({"employees": 104, "punches": 10_585}, 357 + 1)
    assert (again["created"], again["unchanged"]) == ({}, 10_585)


def test_it_agrees_with_dingtalks_late_and_early_counts(people):
    path = outside_file("samples/dingtalk_month.xlsx")
    totals = openpyxl.load_workbook(path)["月度汇总"].iter_rows(min_row=5, values_only=True)
    theirs = {row[3] or row[5]: (int(row[9] or 0), int(row[14] or 0)) for row in totals}

    assert load(path.read_bytes())["skipped"] == []

    ours = our_counts(people, "2026-05")
    assert ({code: ours[code] for code in theirs}, len(theirs)) == (theirs, 12)


def test_it_agrees_with_wecom_once_the_flexible_hours_are_set(people):
    path = outside_file("samples/wecom_month.xlsx")
    late, early = Counter(), Counter()
    for row in openpyxl.load_workbook(path).worksheets[0].iter_rows(min_row=5, values_only=True):
        late[row[2]] += row[16] != "--"
        early[row[2]] += row[18] != "--"

    result = load(path.read_bytes())

    Shift.objects.update(flex_minutes=60)
    ours, listed_twice = our_counts(people, "2026-02"), 2
    assert (result["skipped"], result["created"]["punches"]) == ([], 459 - 93 - listed_twice)
    assert sum(ours[code] == (late[code], early[code]) for code in late) >= 12


def test_it_reads_a_team_leaders_rota(db):
    load("工号,姓名\n11,赵一\n12,钱二\n15,孙三\n21,李四")
    Shift.objects.bulk_create([Shift(name="白班", hours="08:00-20:00"), Shift(name="夜班", hours="20:00-08:00")])

    result = load(outside_file("samples/rota_grid.xlsx").read_bytes())

    assert (result["created"], result["skipped"]) == ({"rota": 120}, [])
    assert rota()[:3] == [("11", f"2026-11-0{day}", hours) for day, hours in enumerate(DAY_DAY_NIGHT, 1)]


@pytest.mark.parametrize(("name", "count"), [("clock_report", 409), ("clock_cards", 368), ("clock_swipes", 85)])
def test_it_reads_a_clocks_report_and_takes_it_for_no_rota(db, name, count):
    Shift.objects.create(name="1", hours="08:00-17:00")
    report = outside_file(f"samples/{name}.xls").read_bytes()

    first, again = load(report), load(report)

    assert (first["created"], first["skipped"]) == ({"employees": 4, "departments": 2, "punches": count}, [])
    assert (again["created"], rota()) == ({}, [])


def test_it_counts_the_approved_hours_of_dingtalks_overtime(people):
    result = load(outside_file("samples/dingtalk_overtime.xlsx").read_bytes(), create_missing=True)

    Employee.objects.update(exempt=True)
    items = call(people.hr, "attendanceReport", month="2026-05")["items"]
    hours = {item["employeeId"]: item["overtimeHours"] for item in items if item["overtimeHours"]}
    assert (result["skipped"], hours) == ([], {"11": 2.5, "12": 11.5, "15": 4.5})
