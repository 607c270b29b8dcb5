from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from attendance.models import Excuse
from officeportal.company import staff
from tests.attendance.helpers import MONDAY, SATURDAY, act, add, admin_url, close, day, delete, month, refused
from tests.pages.reading import Page
from tests.support.attendance import amend, group, join, plan, punch
from tests.support.people import call, hire


def excuse(actor, when=MONDAY, reason="大雪", **whom):
    return call(actor, "excuseAttendance", date=when, reason=reason, **whom)


def codes(result):
    return [item["employeeId"] for item in result["items"]]


def history():
    rows = Excuse.history.order_by("history_id")
    return list(rows.values_list("history_type", "history_user__username", "reason", "history_change_reason"))


def test_it_excuses_a_day_once_and_takes_it_back_with_each_step_in_the_history(people):
    punch(people.zhang, f"{MONDAY} 10:30")
    result = excuse(people.hr, employeeIds=["张三", "e10086"])
    whose = {"employeeId": "E10086", "name": "张三", "department": "研发部"}
    assert result["items"] == [whose | {"date": MONDAY, "reason": "大雪", "excusedBy": "刘敏"}]
    assert (day(people.zhang)["status"], month(people.zhang)["lateTimes"]) == ("excused", 0)
    assert excuse(people.admin, employeeIds=["E10086"]) == result | {"changed": 0}
    assert excuse(people.admin, reason="暴雪", employeeIds=["E10086"])["items"][0]["excusedBy"] == "admin"

    undone = [excuse(people.hr, reason="弄错了", everyone=True, undo=True)["total"] for _time in range(2)]

    assert (undone, month(people.zhang)["lateTimes"]) == ([1, 0], 1)
    assert history() == [("+", "hr", "大雪", None), ("~", "admin", "暴雪", None), ("-", "hr", "暴雪", "弄错了")]


def test_it_leaves_out_of_a_department_those_with_nothing_to_excuse_and_refuses_them_by_name(people):
    free, unscheduled = (hire(code, code, "研发部/一组") for code in ("F1", "U1"))
    join(free, group("兼职", "free"))
    join(unscheduled, group("排班"))
    plan(people.li, {MONDAY: "rest"})
    amend(people.zhang, end_date=date(2026, 11, 6))
    with refused(r"(?s)张三.*not employed on 2026-11-09.*李四.*no shift.*U1.*no shift"):
        excuse(people.hr, employeeIds=["E10002", "E10086", "E10087", "U1"])
    assert not Excuse.objects.exists()

    result = excuse(people.hr, department="研发部")

    assert (codes(result), result["leftOut"]) == (["E10002", "F1"], 2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "Say whose day"),
        ({"employeeIds": [], "undo": True}, "Say whose day"),
        ({"employeeIds": ["E10086"], "everyone": True}, "not both"),
        ({"employeeIds": ["E10086", "无名"]}, "“无名” was not found"),
        ({"employeeIds": ["张三"]}, "More than one person"),
        ({"department": "无"}, "was not found"),
        ({"everyone": True, "reason": " "}, "Give a reason"),
        ({"everyone": True, "when": SATURDAY}, "None of them has a shift"),
        ({"employeeIds": ["E10001", "E10086"]}, "your own day"),
        ({"department": "人事部"}, "your own day"),
    ],
)
def test_it_refuses_with_the_cause_and_stores_nothing(people, arguments, cause):
    hire("E3", "张三")
    with refused(cause):
        excuse(people.hr, **arguments)
    assert not Excuse.objects.exists()


def test_it_takes_a_department_as_it_was_on_the_day(people):
    zhang, wang = people.zhang.employee, people.wang.employee
    zhang.department, wang.department = wang.department, zhang.department
    for employee in (zhang, wang):
        staff.save_employee(people.hr, employee, date(2026, 11, 10))
    assert codes(excuse(people.hr, department="销售部")) == ["E20001"]
    assert codes(excuse(people.hr, "2026-11-10", department="销售部")) == ["E10086"]


def test_it_is_for_hr_only(people):
    for undo in (False, True):
        with refused("Only HR"):
            excuse(people.manager, employeeIds=["E10086"], undo=undo)


def test_it_excuses_tomorrow_for_everyone_with_hr_among_them(people):
    result = excuse(people.hr, "2026-12-16", everyone=True, limit=2)
    assert (codes(result), result["total"]) == (["E10001", "E10002"], 5)


def test_it_changes_nothing_in_a_closed_month(people, hr):
    excuse(people.hr, department="研发部")
    close()
    for undo in (False, True):
        with refused("2026-11 is closed"):
            excuse(people.hr, everyone=True, undo=undo)
    assert "is closed" in delete(hr, Excuse.objects.first())
    assert "is closed" in act(hr, "delete_selected", *Excuse.objects.all())
    assert Excuse.objects.count() == 3


def test_it_makes_no_more_queries_for_more_people(people):
    def queries(ids):
        with CaptureQueriesContext(connection) as made:
            for whom in ({"employeeIds": ids}, {"everyone": True, "reason": "台风"}, {"everyone": True, "undo": True}):
                excuse(people.hr, **whom)
        return len(made)

    few = queries(["E10086"])
    assert queries([hire(f"N{number}", "新人", f"{number}部").employee.code for number in range(6)]) == few


def test_it_has_a_screen_that_a_days_page_can_fill_in(people, hr):
    page = Page(hr.get(admin_url(Excuse, "add"), {"employee": "E10086", "date": MONDAY}).text)
    assert (page.texts("#id_people [selected]"), page.select_one("#id_date")["value"]) == (["张三 (E10086)"], MONDAY)
    form = {"date": MONDAY, "reason": "考勤机故障"}
    assert "Say whose day" in add(hr, Excuse, **form)
    assert add(hr, Excuse, people=[people.wang.employee.pk], **form) == "People excused on 2026-11-09: 1."
    assert add(hr, Excuse, department=people.li.employee.department_id, **form) == "People excused on 2026-11-09: 3."
    assert "考勤机故障" in day(people.li)["reason"]
    delete(hr, Excuse.objects.get(employee=people.li.employee))
    act(hr, "delete_selected", Excuse.objects.get(employee=people.wang.employee))
    assert [day(user)["status"] for user in (people.li, people.wang, people.zhang)] == ["absent", "absent", "excused"]
    assert add(hr, Excuse, everyone="on", undo="on", **form) == "Excuses taken back for 2026-11-09: 2."
    assert [row[:2] for row in history()] == [("+", "hr")] * 4 + [("-", "hr")] * 4
