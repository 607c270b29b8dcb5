"""Real exports, which are kept outside the repository."""

from collections import Counter

import openpyxl

from attendance.models import Shift
from tests.imports.files import load
from tests.support.needs import outside_file
from tests.support.people import call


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
