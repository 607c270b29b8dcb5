"""The groups and the days of free hours that an export brings."""

from datetime import date

import pytest

from attendance.closing import closing
from attendance.models import AttendanceGroup, GroupMembership, RotaEntry
from attendance.scheduling import groups
from officeportal.company.models import Employee
from officeportal.imports.models import ImportedExport
from tests.imports.exports import ZHAO, dingtalk, wecom
from tests.imports.files import load
from tests.support.attendance import OPERATOR, group, join
from tests.support.people import call, hire

pytestmark = pytest.mark.django_db
DAY, QIAN = "常日班 08:30-18:00", ("钱二", "D2", "0701")
WEEK = "常日班|常日班|常日班|常日班|常日班|rest|rest"


def may(working=DAY, resting="休息", person=ZHAO):
    """With its holiday, and its make-up Saturday."""
    off = {1, 2, 3, 4, 5, 10, 16, 17, 23, 24, 30, 31}
    return [(f"2026-05-{day:02}", resting if day in off else working, None, person) for day in range(1, 32)]


def export(days, group="甲组", **changes):
    """`changes` are the groups from a day of the month on, as in d16="乙组"."""

    def group_on(day):
        return [group, *(name for start, name in changes.items() if start[1:] <= day[-2:])][-1]

    return dingtalk(days, as_text=True, group_on=group_on)


def memberships():
    stored = GroupMembership.objects.filter(employee__code="D1").values_list("start_date", "group__name")
    return {str(start or ""): name for start, name in stored}


def patterns():
    return dict(AttendanceGroup.objects.values_list("name", "pattern"))


def test_it_gives_a_steady_group_its_week_and_so_the_next_month(people):
    newcomer = [(day, shift if day >= "2026-05-18" else None, *rest) for day, shift, *rest in may(person=QIAN)]

    first, again = (load(export(may() + newcomer)) for _ in range(2))

    assert (first["created"]["groups"], first["created"]["memberships"], first["changes"]) == (1, 2, [])
    assert (patterns(), memberships()) == ({"甲组": WEEK}, {"2026-05-01": "甲组"})
    assert (again["created"], again["updated"], again["differences"]) == ({}, 0, [])
    june = call(people.hr, "checkAttendance", employeeId="D1", month="2026-06")
    assert (june["workDays"], june["unscheduledDays"]) == (21, 0)


@pytest.mark.parametrize(
    ("days", "pattern"),
    [
        (may(None, "自由工时"), "free"),
        (may("自由工时", "自由工时"), "free"),
        (may("自由工时"), "free|free|free|free|free|rest|rest"),
        (may(DAY, DAY), ""),
        (may() + may("夜班 20:00-次日08:00", person=QIAN), ""),
        (may() + may("休息", person=QIAN), ""),
        (may("A|B 08:00-17:00"), ""),
    ],
)
def test_it_gives_a_pattern_only_where_it_is_plain_and_names_the_others(days, pattern):
    notes = load(export(days))["notes"]

    assert patterns() == {"甲组": pattern}
    assert any("have no pattern" in note and note.endswith("甲组.") for note in notes) == (not pattern)


def test_it_gives_no_pattern_that_would_move_the_months_overtime(people):
    hire("D1", "赵一")
    days = may()
    days[15] = ("2026-05-16", "休息", "加班05-16 09:00到05-16 18:00 8小时", ZHAO)

    load(dingtalk(days, [("2026-05-16", f"2026-05-16 {clock}", "正常") for clock in ("09:00", "18:00")]))

    month = call(people.hr, "checkAttendance", employeeId="D1", month="2026-05")
    assert (patterns(), month["overtimeHours"]) == ({"默认考勤组": ""}, 8)


def test_it_follows_changes_by_date_and_no_older_export():
    june = [(f"2026-06-0{day}", DAY, None) for day in (1, 2)]
    load(export(may(), "未加入考勤组", d06="甲组", d18="乙组"))

    moved = load(export(june, None))
    stored = memberships()
    older = load(export(may(), "丙组"))

    assert moved["changes"] == ["赵一 (D1): group from 2026-06-01: 乙组 → no group"]
    assert stored == {"2026-05-06": "甲组", "2026-05-18": "乙组", "2026-06-01": None}
    assert (older["created"], older["updated"], memberships()) == ({}, 0, stored)


def test_it_takes_a_newer_export_of_the_same_days_and_not_the_first_again():
    first = export(may(), d18="乙组")
    for file in (first, export(may(), "丙组"), first):
        load(file)

    assert set(memberships().values()) == {"丙组"}


@pytest.mark.parametrize("edit", ["joined before", "moved", "deleted"])
def test_it_undoes_no_membership_that_hr_has_set(edit):
    user, own = hire("D1", "赵一"), group("自定")
    if edit == "joined before":
        join(user, own)
    load(export(may()))
    if edit == "moved":
        join(user, own, "2026-05-20")
    if edit == "deleted":
        groups.delete_membership(OPERATOR, GroupMembership.objects.get())
    stored = memberships()

    result = load(export([("2026-06-01", DAY, None)]))

    assert memberships() == stored
    assert result["differences"][0].endswith(f"has {'—' if edit == 'deleted' else '自定'}, and the file has 甲组.")


def test_it_changes_no_group_and_brings_none_back():
    renamed, deleted = group("甲组", "free"), group("乙组")
    renamed.name = "办公室"
    groups.save_group(OPERATOR, renamed)
    groups.delete_group(OPERATOR, deleted)

    result = load(export(may(), d18="乙组"))

    assert (patterns(), memberships()) == ({"办公室": "free"}, {"2026-05-01": "办公室"})
    assert result["differences"] == ["The group “乙组” was deleted in the portal, so nobody was put in it."]


def test_it_puts_nobody_in_a_group_in_a_closed_month():
    load(export(may(), None))
    closing.close_month(OPERATOR, date(2026, 5, 1))

    assert (load(export(may()))["skipped"], patterns()) == ([], {})


def test_it_mends_once_the_free_days_that_an_earlier_release_stored_as_rest(people):
    days = [("2026-05-06", "自由工时", None), ("2026-05-07", "自由工时", None)]
    file = dingtalk(days, [("2026-05-06", f"2026-05-06 {clock}", "正常") for clock in ("10:00", "14:30")])
    load(file)
    RotaEntry.objects.update(is_free=False)
    ImportedExport.objects.update(kept_free_days=False)
    load("工号,日期,班次\nD1,2026-05-07,09:00-10:00")

    assert load(file)["changes"] == ["赵一 (D1) 2026-05-06: Rest day → Free hours"]
    assert call(people.hr, "checkAttendance", employeeId="D1", month="2026-05")["workedHours"] == 4.5

    load(dingtalk([("2026-05-06", "休息", None)]))
    assert load(file)["updated"] == 0


def test_it_takes_wecoms_rule_for_a_group():
    load(wecom([("2026-05-06", "09:00-12:00、13:00-18:00", None)], as_text=True))

    assert patterns() == {"弹性": "弹性|弹性|弹性|弹性|弹性|rest|rest"}


def test_it_ends_no_rehire_for_an_export_of_the_earlier_employment():
    load("工号,姓名,入职日期,离职日期\nD1,赵一,2026-01-05,2026-05-31\nD1,赵一,2026-09-01,")

    load(export(may(person=("赵一（离职）", "D1", "0700"))))

    assert Employee.objects.get().end_date is None
