from datetime import date

import pytest

from attendance.models import AttendanceGroup, Shift
from officeportal.imports.report import count_rows
from tests.imports.files import load, reasons

pytestmark = pytest.mark.django_db
SHIFTS = """班次名称,时间段,每段打卡,宽限分钟,弹性分钟
白,8:00-20:00,,5分钟,
夜,20:00-次日08:00,否,,
三段,"08:00-12:00,13:00-17:00,18:00-20:00",是,,30
"""
GROUPS = """考勤组,周期,周期起始日,节假日休息,加班计算,综合工时,严重迟到分钟,旷工迟到分钟
甲班,白｜白|夜|夜|休|休,2026/11/1,否,按打卡,季,30,240
兼职,自由工时,,是,,,,
排班,,,,,,,
"""


def test_it_adds_shifts_and_groups_and_then_nothing():
    first = [load(file) for file in (SHIFTS, GROUPS)]
    again = [load(file) for file in (SHIFTS, GROUPS)]

    assert [(each["layout"], each["created"]) for each in first] == [
        ("shifts", {"shifts": 3}),
        ("groups", {"groups": 3}),
    ]
    assert [(each["created"], each["updated"], each["unchanged"]) for each in again] == [({}, 0, 3)] * 2
    assert (AttendanceGroup.history.count(), Shift.history.filter(name="白").count()) == (3, 1)
    assert Shift.objects.values_list("hours", "every_span", "grace_minutes", "flex_minutes").get(name="三段") == (
        *("08:00-12:00,13:00-17:00,18:00-20:00", True, 0, 30),
    )
    assert AttendanceGroup.objects.values_list().get(name="甲班")[2:11] == (
        *("白|白|夜|夜|rest|rest", date(2026, 11, 1), False, "punches", "quarter", 30, 240, None, None),
    )


def test_it_updates_by_name_and_keeps_what_is_blank():
    load(SHIFTS)
    load(GROUPS)

    shifts = load("shift,hours,grace\n白,,10")
    groups = load("group,pattern,overtime,hoursCycle,correctionsPerMonth,correctionDays\n甲班,,approval,no,3,7")

    assert shifts["changes"] == ["白 08:00-20:00: grace (minutes): 5 → 10"]
    assert groups["changes"] == [
        "甲班: overtime counts: punches → approval; hours are totalled: quarter → —; "
        "punch corrections a month: — → 3; days to file a correction: — → 7"
    ]
    assert groups["notes"] == []


def test_it_sets_keeps_and_lifts_the_limits_on_corrections():
    def after(cells):
        skipped = load(f"考勤组,每月补卡次数,补卡期限\n甲班,{cells}")["skipped"]
        return AttendanceGroup.objects.values_list("corrections_per_month", "correction_days").get(), len(skipped)

    assert after("3次,30天内") == ((3, 30), 0)
    assert after(",0") == ((3, 0), 0)
    assert after("5,48小时") == after("1.5,") == after("-1,") == ((3, 0), 1)
    assert after("不限,no limit") == ((None, None), 0)


def test_it_leaves_nothing_of_a_refused_row():
    load(SHIFTS)
    load(GROUPS)

    result = load(
        "group,pattern,followsHolidays,hoursCycle\n"
        "甲班,07:00-15:00|中,yes\n乙班,夜|06:00-14:00\n丙班,白,,week\n丁班,10:00-14:00|rest\n丁班,11:00-15:00"
    )

    assert [reason[:36] for reason in reasons(result).values()] == [
        "Shift “中” was not found. Give a shif",
        "In the pattern of “乙班”, 夜 20:00-08:0",
        "“week” is not one of: month/月, quart",
        "It contradicts row 5, which was used",
    ]
    assert result["created"] == {"shifts": 1, "groups": 1}
    assert not AttendanceGroup.objects.get(name="甲班").follows_holidays


def test_it_refuses_a_shift_that_cannot_be_worked():
    load(SHIFTS)
    load(GROUPS)

    result = load(
        "班次,时间段\n新,\n休,09:00-10:00\n错,08:00-14:00、13:00-18:00\n夜,20:00-21:00、22:00-09:00\n白,07:00-07:30"
    )

    assert [reason[:22] for reason in reasons(result).values()] == [
        "hours (时间段) is empty.",
        "A shift in a pattern c",
        "The spans of “08:00-14",
    ]
    assert "would overlap" in load("班次,时间段\n白,21:00-20:30")["error"]


@pytest.mark.parametrize(
    ("content", "layout"),
    [
        ("考勤组\n甲班\n乙班", "groups"),
        ("考勤组\n考勤组,周期\n甲班,free", "groups"),
        ("group,correctionDays\n甲班,3", "groups"),
        ("考勤组,人数,出勤率\n甲班,12,0.9", None),
        ("考勤组\n工号,姓名,考勤组\nA1,赵一,", "roster"),
        ("工号,姓名,班次,时间段\nA1,赵一,,", "roster"),
    ],
)
def test_it_tells_them_from_other_tables(content, layout):
    assert load(content)["layout"] == layout


def test_it_shows_a_run_from_before_groups():
    counts = {"shifts": 1}

    assert count_rows(dict.fromkeys(("created", "updatedByKind", "unchangedByKind"), counts)) == [("Shifts", 1, 1, 1)]
