"""The roster's groups, transfers and rehires."""

from datetime import date

import pytest
import time_machine

from attendance.closing import closing
from attendance.models import GroupMembership
from officeportal.company.models import Employee
from officeportal.company.transfers import timeline_of
from tests.imports.files import load, reasons, xlsx
from tests.support.attendance import OPERATOR, group

pytestmark = pytest.mark.django_db
HEADER = "工号,姓名,部门,入职日期,离职日期,考勤组,生效日期,岗位\n"
FIRST = "A1,赵一,车间,2026-01-05,2026-03-31,甲班,,普工\n"
SECOND = "A1,赵一,仓库,2026-09-01,,乙班,,仓管\n"


@pytest.fixture(autouse=True)
def _groups(db):
    with time_machine.travel("2026-11-10 12:00+08:00"):
        group("甲班", "08:00-20:00|rest")
        group("乙班", "free")
        yield


def zhao():
    return Employee.objects.get(code="A1")


def memberships():
    stored = GroupMembership.objects.values_list("start_date", "group__name")
    return {str(start or ""): name for start, name in stored}


def departments():
    timeline = timeline_of(zhao())
    return {"": timeline.first.path} | {str(day): each.path for day, each in timeline.moves.items()}


def changes_nothing(file):
    versions = Employee.history.count(), GroupMembership.history.count()
    result = load(file)
    after = Employee.history.count(), GroupMembership.history.count()
    return (result["created"], result["updated"], result["skipped"], after) == ({}, 0, [], versions)


def test_it_reads_the_new_columns():
    file = "工号,姓名,考勤组,岗位,员工类型,工作地点,转正日期\nA1,赵一,甲班,普工,正式,苏州,2026/4/5"

    assert (load(file)["notes"][0].startswith("Annual leave"), changes_nothing(file)) == (True, True)
    assert Employee.objects.values_list("position", "staff_type", "site", "probation_end").get() == (
        *("普工", "正式", "苏州", date(2026, 4, 5)),
    )
    assert load("employeeId,name,group\nA1,,乙班")["changes"] == ["赵一 (A1): group from 2026-11-10: 甲班 → 乙班"]
    assert memberships() == {"": "甲班", "2026-11-10": "乙班"}
    load("employeeId,name,group\nA1,,未加入考勤组")
    assert memberships() == {"": "甲班", "2026-11-10": None}


def test_it_stores_the_rest_of_a_row_with_an_unknown_group_or_a_word_for_a_date():
    result = load("工号,姓名,考勤组,转正日期\nA1,赵一,丙班,\nA2,钱二,,已转正")

    assert (result["created"], memberships()) == ({"employees": 2}, {})
    assert reasons(result)[2].startswith(
        "The group was not set, though the rest of the row was: Attendance group “丙班” was not found."
    )
    assert reasons(result)[3].startswith("probationEnd (转正日期) was not set")


def test_it_says_whose_usual_shift_a_group_overrides():
    notes = load("工号,姓名,考勤组,班次\nA1,赵一,甲班,07:00-15:00\nA2,钱二,,07:00-15:00")["notes"]

    assert notes[0].endswith("in place of the usual one: 赵一 (A1).")


def test_it_still_doubts_a_list_that_has_these_columns():
    assert "鞋码" in load("工号,姓名,岗位,工作地点,上衣,裤子,鞋码\nA1,赵一,普工,苏州,L,L,42")["error"]


@pytest.mark.parametrize("is_new", [True, False])
def test_it_takes_successive_departments_and_groups_in_any_order(is_new):
    if not is_new:
        load("工号,姓名,部门,考勤组\nA1,赵一,车间,甲班")
    file = (
        HEADER + "A1,赵一,质检,,,甲班,2026-12-01,质检员\nA1,赵一,车间,,,甲班,,普工\nA1,赵一,仓库,,,乙班,2026-10-16,仓管"
    )

    assert load(file)["skipped"] == []

    assert departments() == {"": "车间", "2026-10-16": "仓库", "2026-12-01": "质检"}
    assert memberships() == {"": "甲班", "2026-10-16": "乙班", "2026-12-01": "甲班"}
    assert (zhao().department.path, zhao().position) == ("仓库", "仓管")
    assert (changes_nothing(file), load(file)["differences"]) == (True, [])


def test_it_lets_no_old_roster_undo_a_transfer():
    old = "工号,姓名,部门,考勤组\nA1,赵一,车间,甲班"
    load(old)

    moved = load("工号,姓名,部门,考勤组,生效日期\nA1,,仓库,乙班,2026-10-16")

    assert moved["changes"] == ["赵一 (A1): transfer on 2026-10-16: 车间 → 仓库; group from 2026-10-16: 甲班 → 乙班"]
    assert changes_nothing(old)
    assert [line.endswith("give an effective date.") for line in load(old)["differences"]] == [True, True]


def test_it_refuses_a_transfer_into_a_closed_month():
    load("工号,姓名,部门\nA1,赵一,车间")
    closing.close_month(OPERATOR, date(2026, 10, 1))

    assert "2026-10, which is closed" in load("工号,姓名,部门,生效日期\nA1,,仓库,2026-10-16")["error"]
    assert departments() == {"": "车间"}


@pytest.mark.parametrize(
    "files",
    [[FIRST, SECOND], [SECOND + FIRST], [FIRST, FIRST + SECOND], [FIRST.replace("2026-03-31", ""), FIRST + SECOND]],
)
def test_it_rehires_and_lets_no_old_roster_undo_it(files):
    assert [load(HEADER + file)["skipped"] for file in files] == [[]] * len(files)

    assert zhao().periods == [(date(2026, 1, 5), date(2026, 3, 31)), (date(2026, 9, 1), date.max)]
    assert (departments(), memberships()["2026-09-01"]) == ({"": "车间", "2026-09-01": "仓库"}, "乙班")
    assert [changes_nothing(HEADER + file) for file in (*files, FIRST, FIRST + SECOND)] == [True] * (len(files) + 2)
    assert zhao().position == "仓管"
    assert load(HEADER + FIRST)["differences"] == [
        "赵一 (A1), hire date: the portal has 2026-09-01, and the file has 2026-01-05."
    ]


def test_it_takes_a_rehire_that_is_still_to_come_once():
    load(HEADER + FIRST)
    file = HEADER + "A1,赵一,仓库,2026-12-01,2026-03-31,乙班,,"

    assert "rehired after 2026-01-05 – 2026-03-31" in load(file)["changes"][0]
    assert (changes_nothing(file), load(file)["differences"], zhao().end_date) == (True, [], None)


@pytest.mark.parametrize("second", [SECOND.replace("赵一", "钱二"), SECOND.replace("09-01", "03-01")])
def test_it_takes_no_other_person_or_overlapping_period_for_a_rehire(second):
    assert reasons(load(HEADER + FIRST + second)) == {3: "It contradicts row 2, which was used instead."}


def test_it_stores_a_workbooks_sheets_in_the_order_that_they_need():
    result = load(
        xlsx(
            排班=[["姓名", "2026-11-01"], ["赵一", "夜"]],
            人员=[["工号", "姓名", "考勤组"], ["A1", "赵一", "丙班"]],
            考勤组=[["考勤组", "周期"], ["丙班", "白|休"]],
            班次=[["班次名称", "时间段"], ["白", "08:00-20:00"], ["夜", "20:00-08:00"]],
        )
    )

    assert (result["skipped"], memberships()) == ([], {"": "丙班"})
    assert result["created"] == {"employees": 1, "shifts": 2, "groups": 1, "rota": 1}


def test_it_needs_no_more_queries_for_more_people(django_assert_max_num_queries):
    people = range(200)
    load("工号,姓名,部门\n" + "".join(f"P{each},人{each},车间\n" for each in people))
    rows = "".join(f"P{each},,仓库,甲班,2026-10-01\nP{each},,质检,乙班,2026-11-01\n" for each in people)

    with django_assert_max_num_queries(160):
        assert load(f"工号,姓名,部门,考勤组,生效日期\n{rows}")["updated"] == 200
