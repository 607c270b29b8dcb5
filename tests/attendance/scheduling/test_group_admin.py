from datetime import date

import pytest
from django.contrib.messages import get_messages
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from attendance.models import AttendanceGroup, GroupMembership, Shift
from attendance.rules.groups import read_day
from attendance.scheduling.patterns import day_name
from tests.attendance.helpers import add, admin_url, change, close, month, said
from tests.pages.reading import Page
from tests.support.attendance import amend, group, join, plan, shift
from tests.support.people import hire

OFFICE, DAY, NIGHT = "09:00-12:00,13:00-18:00", "08:00-20:00", "20:00-08:00"
PREVIEW = "/admin/attendance/attendancegroup/preview/"


def preview(hr, when="2026-11", **form):
    return Page(hr.post(PREVIEW, {"preview_month": when, **form}).json()["html"])


def join_all(hr, group, start="", **whom):
    return said(hr.post(admin_url(GroupMembership, "task"), {"group": group, "start_date": start, **whom}))


@pytest.mark.parametrize(
    ("point", "hours", "start", "when", "figures"),
    [
        ("five", OFFICE, "", "2026-10", ["18", "144"]),
        ("six", OFFICE, "", "2026-11", ["25", "200"]),
        ("alternating", OFFICE, "2026-11-02", "2026-11", ["23", "184"]),
        ("alternating", OFFICE, "2026-11-02", "2026-10", ["19", "152"]),
        ("two-two-two", DAY, "2026-11-01", "2026-11", ["20", "240"]),
        ("one-one", DAY, "2026-10-01", "2026-10", ["16", "192"]),
        ("free", DAY, "", "2026-10", ["0", "0", "31"]),
        ("rota", DAY, "", "2026-10", ["0", "0"]),
    ],
)
def test_it_previews_a_starting_point_as_the_month_will_count(hr, people, point, hours, start, when, figures):
    form = {"starting_point": point, "day_shift": shift(hours).pk, "night_shift": shift(NIGHT).pk}
    form |= {"pattern_start": start, "name": "甲", "overtime": "approval"}
    page = preview(hr, when, **form)
    assert (page.texts("dd"), page.texts(".warning")) == (figures, [])

    add(hr, AttendanceGroup, **form)
    join(people.li, AttendanceGroup.objects.get())
    assert [str(month(people.li, when)[name]) for name in ("workDays", "scheduledHours")] == figures[:2]


def test_it_stores_nothing_in_a_preview(hr):
    group("甲")
    tables = [Shift.objects, Shift.history, AttendanceGroup.objects, AttendanceGroup.history]
    before = [table.count() for table in tables]
    page = preview(hr, name="甲", pattern="7:00-15:00|休", pattern_start="2026-11-02")
    assert page.texts("td.rest, td.shift")[:2] == ["1 Rest day", "2 07:00-15:00"]
    assert page.texts(".warning") == ["Saving also adds these shifts: 07:00-15:00."]
    assert [table.count() for table in tables] == before


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"pattern": "<u>早班|休"}, "Shift “<u>早班” was not found"),
        ({"pattern": "休||休"}, "Day 2 of the pattern is empty"),
        ({"pattern": f"{NIGHT}|07:00-15:00"}, "would overlap"),
        ({"starting_point": "six"}, "Choose the shift"),
    ],
)
def test_it_gives_the_same_cause_in_the_preview_and_on_saving(hr, form, cause):
    assert cause in preview(hr, **form).texts(".refusal")[0]
    assert cause in add(hr, AttendanceGroup, name="甲", overtime="approval", **form)
    assert (AttendanceGroup.objects.count(), Shift.objects.count()) == (0, 1)


def test_it_previews_for_hr_only(hr, people):
    people.manager.is_staff = True
    people.manager.save()
    hr.force_login(people.manager)
    assert hr.post(PREVIEW).status_code == 403


@pytest.mark.parametrize(
    ("pattern", "start", "warning"),
    [
        (f"{DAY}|休", "", "start date decides"),
        (f"{DAY}|" * 6 + "休|" + f"{DAY}|" * 5 + "休|休", "", "start date decides"),
        (f"{DAY}|" * 6 + "休", "2026-10-01", "falls on a Thursday"),
    ],
)
def test_it_warns_of_a_start_date_that_was_probably_not_meant(hr, pattern, start, warning):
    form = {"name": "甲", "pattern": pattern, "pattern_start": start, "overtime": "approval"}
    assert warning in preview(hr, **form).texts(".warning")[0]
    saved = hr.post(admin_url(AttendanceGroup, "add"), form)
    assert warning in str(next(iter(get_messages(saved.wsgi_request))))


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_it_reads_back_the_words_that_it_shows(language):
    with translation.override(language):
        assert [read_day(day_name(day)) for day in ("rest", "free")] == [read_day("rest"), read_day("free")]


def test_it_lists_each_pattern_with_its_people_today(hr, people):
    team, other = group("甲", f"{DAY}|{DAY}|{NIGHT}|休|休"), group("乙")
    url = admin_url(AttendanceGroup, "changelist")
    hr.get(url)
    with CaptureQueriesContext(connection) as few:
        hr.get(url)
    group("丙", "free")
    for user in (people.zhang, people.li, people.wang, people.manager):
        join(user, team)
    join(people.zhang, other, "2026-12-15")
    join(people.li, other, "2026-12-16")
    amend(people.wang, end_date=date(2026, 12, 14))
    with CaptureQueriesContext(connection) as more:
        page = Page(hr.get(url).text)
    rows = {row.th.text: row for row in page.select("#result_list tbody tr")}
    assert rows["甲"].select_one(".field-brief_pattern").text == f"{DAY} ×2 · {NIGHT} · rest ×2"
    links = {name: row.select_one(".field-people_today a") for name, row in rows.items()}
    assert {name: link.text for name, link in links.items()} == {"甲": "2", "乙": "1", "丙": "0"}
    assert Page(hr.get(links["甲"]["href"]).text).texts(".field-employee") == ["陈明 (E10002)", "李四 (E10087)"]
    assert len(more) == len(few)
    assert "changed successfully" in change(hr, team, follows_holidays="on")


def test_it_joins_a_department_with_its_sub_departments_from_a_date(hr, people):
    team = group("甲", "free")
    hire("S1", "小组", "研发部/一组")
    amend(people.li, end_date=date(2026, 10, 31))
    whom = {"department": people.li.employee.department_id, "people": [people.wang.employee.pk]}
    assert "Choose people" in join_all(hr, team.pk)
    assert "required" in join_all(hr, "", **whom)
    assert join_all(hr, team.pk, "2026-11-16", **whom) == "People whose group changed: 4. Already so on that date: 0."
    assert join_all(hr, team.pk, "2026-11-16", **whom) == "People whose group changed: 0. Already so on that date: 4."
    assert month(people.zhang)["workDays"] == 10
    assert set(GroupMembership.history.values_list("history_user__username", flat=True)) == {"hr"}
    join_all(hr, "none", "2026-11-23", people=[people.zhang.employee.pk])
    assert month(people.zhang)["workDays"] == 16


def test_it_says_whom_a_later_change_takes_out_again(hr, people):
    join(people.zhang, group("乙"), "2026-12-01")
    form = {"group": group("甲").pk, "department": people.li.employee.department_id}
    [warning, _done] = get_messages(hr.post(admin_url(GroupMembership, "task"), form).wsgi_request)
    assert str(warning).endswith("is stored: 张三 (E10086)")


def test_it_joins_nobody_if_anyone_is_refused_and_names_each(hr, people):
    team, department = group("甲", "07:00-15:00"), people.li.employee.department_id
    plan(people.li, {"2026-12-09": NIGHT})
    assert "李四 (E10087) on 2026-12-09 and 2026-12-10 would overlap" in join_all(hr, team.pk, department=department)
    close()
    refusal = join_all(hr, team.pk, "2026-11-30", department=department)
    assert "陈明 (E10002), 张三 (E10086), 李四 (E10087): 2026-11 is closed" in refusal
    assert "2026-11 is closed" in add(hr, GroupMembership, employee=people.wang.employee.pk, group=team.pk)
    assert (GroupMembership.objects.count(), GroupMembership.history.count()) == (0, 0)
