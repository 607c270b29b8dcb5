"""Which flow a request takes, and how it passes its steps."""

from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from attendance.models import Request
from attendance.requests import approval, filing
from officeportal.company.models import Employee
from officeportal.notifications.models import Notification
from tests.attendance.helpers import (
    MONDAY,
    SATURDAY,
    TUESDAY,
    adjust,
    admin_url,
    ask,
    balance,
    cancel,
    decide,
    month,
    part,
    refused,
)
from tests.attendance.requests.flows import approvers, flow, news
from tests.support.attendance import amend, group, join, record
from tests.support.people import call, hire

FRIDAY = "2026-11-13"


def waiting_for(user):
    return [each["requestId"] for each in call(user, "listRequests", toDecide=True)["items"]]


def now_of(request, user):
    return call(user, "listRequests", requestIds=[request["requestId"]])["items"][0]


def test_it_takes_the_nearest_department_then_its_own_type_then_the_longest(line):
    junior = hire("E10088", "赵六", "研发部/平台组", line.manager)
    stranger = hire("E30001", "钱七", "研发部二")
    flow("leave", "hr")
    flow("leave", "manager", "hr", over=3)
    flow("annual", line.wang)
    flow("leave", line.li, over=1, department="研发部")
    flow("leave", line.boss, over=2.5, department="研发部/平台组")
    flow("overtime", "manager2", over=1)
    cases = [
        (stranger, ("sick", MONDAY), ["HR"]),
        (line.wang, ("sick", MONDAY, "2026-11-11"), ["HR"]),
        (line.wang, ("sick", MONDAY, "2026-11-12 09:01"), ["郑总", "HR"]),
        (stranger, ("annual", MONDAY, FRIDAY), ["王芳"]),
        (junior, ("annual", MONDAY), ["王芳"]),
        (junior, ("annual", FRIDAY, "2026-11-16"), ["李四"]),
        (junior, ("annual", MONDAY, "2026-11-11"), ["郑总"]),
        (junior, ("offsite", MONDAY, FRIDAY), ["陈明"]),
        (junior, ("overtime", f"{SATURDAY} 09:00", f"{SATURDAY} 18:00"), ["陈明"]),
        (junior, ("overtime", f"{SATURDAY} 09:00", f"{SATURDAY} 18:01"), ["吴总"]),
    ]
    for user, arguments, expected in cases:
        asked = ask(user, *arguments)
        assert approvers(asked) == expected, arguments
        cancel(user, asked)


def test_it_counts_days_that_are_not_scheduled_yet_towards_the_length(line):
    join(line.zhang, group("门店"))
    flow("leave", "manager", "hr", over=3)
    assert approvers(ask(line.zhang, "sick", MONDAY, FRIDAY)) == ["陈明", "HR"]


def test_it_counts_free_days_towards_the_length_of_a_trip(line):
    join(line.zhang, group("外勤组", "free"))
    flow("offsite", "manager", "hr", over=3)
    assert approvers(ask(line.zhang, "offsite", MONDAY, FRIDAY)) == ["陈明", "HR"]
    assert approvers(ask(line.zhang, "offsite", "2026-11-16", "2026-11-18")) == ["陈明"]


def test_it_tells_each_approver_in_turn_and_then_the_requester_and_cc(line, now):
    flow("leave", "manager", line.wang, "hr", cc=[line.li, line.zhang])
    asked = ask(line.zhang, "annual", MONDAY, FRIDAY, reason="Wedding")
    everyone = line.manager, line.director, line.wang, line.boss, line.hr
    for step, (user, name) in enumerate([(line.manager, "陈明"), (line.wang, "王芳"), (line.hr, "刘敏")], 1):
        assert news() == [(name, "requestAwaiting")]
        assert [each for each in everyone if waiting_for(each)] == [user]
        assert part(now_of(asked, user), ["status", "step"]) == {"status": "pending", "step": step}
        assert (month(line.zhang)["leaveDays"], balance(line.zhang)["pending"]) == (0, 5)
        now(f"2026-12-15 1{step}:00")
        [decided] = decide(user, asked, comment=f"ok {step}")["items"]
    assert [(each["approver"], each["status"], each["decidedAt"], each["comment"]) for each in decided["steps"]] == [
        ("陈明", "approved", "2026-12-15 11:00", "ok 1"),
        ("王芳", "approved", "2026-12-15 12:00", "ok 2"),
        ("HR", "approved", "2026-12-15 13:00", "ok 3"),
    ]
    assert (decided["status"], decided["decidedBy"], month(line.zhang)["leaveDays"]) == ("approved", "刘敏", 5)
    [copy] = call(line.li, "listNotifications")["items"]
    assert "Annual leave for 张三, Approved" in copy["text"]
    assert [word for word in ("Wedding", "ok 3", "/requests/") if word in copy["text"] + copy["url"]] == []
    assert news() == [("张三", "requestDecided"), ("李四", "requestCopied")]
    assert call(line.li, "listRequests", everyone=True)["total"] == 0


def test_it_ends_at_a_rejection(line):
    flow("leave", "manager", line.wang, "hr", cc=[line.li])
    asked = ask(line.zhang, "sick", MONDAY)
    decide(line.manager, asked)
    news()
    [ended] = decide(line.wang, asked, approve=False, comment="Busy")["items"]
    assert [step["status"] for step in ended["steps"]] == ["approved", "rejected", "skipped"]
    assert (ended["status"], ended["comment"], ended["step"]) == ("rejected", "Busy", None)
    assert news() == [("张三", "requestDecided"), ("李四", "requestCopied")]
    with refused("already settled"):
        decide(line.hr, asked)


def test_it_lets_only_its_approver_someone_above_them_or_hr_decide_a_step(line):
    flow("leave", "manager", line.wang, line.li, "hr")
    asked = ask(line.zhang, "sick", MONDAY)
    for user, cause in ((line.wang, "waits for 陈明"), (line.boss, "not found"), (line.zhang, "own request")):
        with refused(cause):
            decide(user, asked)
    decide(line.director, asked)
    with refused("waits for 王芳"):
        decide(line.manager, asked, approve=False)
    decide(line.boss, asked)
    decide(line.manager, asked)
    with refused("waits for HR"):
        decide(line.director, asked)
    [done] = decide(line.hr, asked)["items"]
    assert [(step["approver"], step["decidedBy"], step["inPlace"]) for step in done["steps"]] == [
        ("陈明", "吴总", True),
        ("王芳", "郑总", True),
        ("李四", "陈明", True),
        ("HR", "刘敏", False),
    ]


@pytest.mark.parametrize(
    ("steps", "decider", "after"),
    [
        (("manager", "manager2", "hr"), "director", ["approved", "approved", "pending"]),
        (("manager", "manager2", "hr"), "hr", ["approved", "pending", "pending"]),
        (("manager", "hr", "manager5"), "hr", ["approved", "approved", "approved"]),
        (("manager", "hr", "manager"), "manager", ["approved", "pending", "pending"]),
        (("manager", "hr"), "admin", ["approved", "pending"]),
    ],
)
def test_it_settles_one_step_and_the_same_persons_own_that_follow_directly(line, steps, decider, after):
    flow("leave", *steps)
    [decided] = decide(getattr(line, decider), ask(line.zhang, "sick", MONDAY))["items"]
    assert [step["status"] for step in decided["steps"]] == after


def test_it_decides_no_other_step_than_the_one_that_was_seen(line):
    flow("leave", "manager", "manager2")
    asked = ask(line.zhang, "sick", MONDAY)
    decide(line.hr, asked, step=1)
    with refused("moved on to step 2"):
        decide(line.hr, asked, step=1)
    assert now_of(asked, line.hr)["status"] == "pending"


def test_it_shows_a_named_approver_that_request_and_nothing_else(line):
    flow("annual", "manager", line.wang)
    flow("overtime", line.wang)
    ask(line.zhang, "sick", TUESDAY)
    asked = ask(line.zhang, "annual", MONDAY)
    evening = ask(line.zhang, "overtime", f"{FRIDAY} 18:00", f"{FRIDAY} 20:00")
    seen = call(line.wang, "listRequests", everyone=True)["items"]
    assert [(each["requestId"], each["creditReason"]) for each in seen] == [
        (evening["requestId"], None),
        (asked["requestId"], None),
    ]
    assert "absence" in evening["creditReason"]
    for tool in ("listRequests", "checkAttendance", "getLeaveBalance", "listAttendanceDays"):
        with refused("permission"):
            call(line.wang, tool, employeeId="E10086")
    cancel(line.zhang, evening)
    for request in (asked, evening):
        with refused("Only its owner"):
            cancel(line.wang, request)
    decide(line.manager, asked)
    adjust(line.zhang, -4.5)
    with refused(r"^The balance no longer covers request \d+. Reject it"):
        decide(line.wang, asked)
    with refused("has 0.5 days left"):
        decide(line.hr, asked)


def test_it_passes_up_a_step_that_has_nobody_only_the_requester_or_a_leaver(line):
    flow("leave", line.zhang, line.wang, "manager2", "manager3")
    amend(line.wang, end_date=date(2026, 12, 1))
    assert approvers(ask(line.zhang, "sick", MONDAY)) == ["陈明", "郑总", "吴总", "HR"]
    flow("offsite", "hr")
    assert approvers(ask(line.hr, "offsite", MONDAY)) == ["HR"]
    assert news()[-1] == ("", "requestAwaiting")
    amend(line.hr, manager=line.director.employee)
    assert approvers(ask(line.hr, "offsite", TUESDAY)) == ["吴总"]


def test_it_passes_on_the_step_of_an_approver_who_leaves_meanwhile(line, now):
    flow("leave", line.wang, line.boss, line.li)
    asked = ask(line.zhang, "sick", MONDAY)
    amend(line.wang, end_date=date(2026, 12, 15))
    assert news() == [("王芳", "requestAwaiting")]
    now("2026-12-16 00:01")
    assert (waiting_for(line.boss), now_of(asked, line.zhang)["approver"]) == ([asked["requestId"]], "郑总")
    for _night in range(2):
        approval.pass_on_each_night.function()
    assert news() == [("郑总", "requestAwaiting")]
    amend(line.boss, end_date=date(2026, 12, 15))
    assert (news(), waiting_for(line.hr)) == ([("刘敏", "requestAwaiting")], [asked["requestId"]])
    assert [step["status"] for step in decide(line.hr, asked)["items"][0]["steps"]] == ["approved"] * 2 + ["pending"]


def test_it_keeps_its_steps_when_the_flow_or_the_manager_changes(line):
    single = ask(line.zhang, "sick", TUESDAY)
    made = flow("leave", "manager", "hr")
    asked = ask(line.zhang, "sick", MONDAY)
    made.delete()
    amend(line.zhang, manager=line.wang.employee)
    assert [approvers(now_of(each, line.zhang)) for each in (single, asked)] == [["王芳"], ["陈明", "HR"]]
    assert [waiting_for(user) for user in (line.wang, line.manager)] == [[single["requestId"]], [asked["requestId"]]]
    assert Notification.objects.filter(recipient=line.manager).count() == 1


def test_it_shows_a_former_manager_nothing_that_took_the_single_step(line):
    decide(line.manager, ask(line.zhang, "sick", MONDAY))
    amend(line.zhang, manager=line.wang.employee)
    assert call(line.manager, "listRequests", everyone=True)["total"] == 0


def test_it_gives_no_step_to_a_request_that_was_decided_elsewhere(line):
    flow("leave", "manager", "hr")
    record(line.zhang, "sick", MONDAY)
    record(line.zhang, "sick", TUESDAY, status="pending")
    assert list(map(approvers, call(line.zhang, "listRequests")["items"])) == [["陈明"], []]


def test_it_keeps_hr_from_amending_their_own_request_round_its_flow(line):
    flow("leave", line.wang, line.boss)
    flow("leave", line.wang, line.director, over=3)
    asked = ask(line.hr, "sick", MONDAY)
    request = Request.objects.get()
    request.end_date = date.fromisoformat(FRIDAY)
    with refused("needs other approvers"):
        filing.save_request(line.hr, request)
    request.end_date = date.fromisoformat(TUESDAY)
    filing.save_request(line.hr, request)
    decide(line.wang, asked)
    with refused("own request"):
        filing.save_request(line.hr, request)


def test_it_lists_more_requests_in_no_more_queries(line):
    flow("leave", "manager", line.wang, "hr")
    counts = []
    for number in (1, 2, 3):
        junior = hire(f"E3000{number}", f"新人{number}", "研发部", line.manager)
        decide(line.manager, ask(junior, "sick", MONDAY), ask(junior, "offsite", TUESDAY, FRIDAY))
        ask(junior, "overtime", f"{MONDAY} 18:00", f"{MONDAY} 20:00")
        with CaptureQueriesContext(connection) as queries:
            assert call(line.hr, "listRequests", everyone=True)["total"] == 3 * number
        counts.append(len(queries))
    assert counts == [counts[0]] * 3


def test_it_tells_the_next_manager_when_the_approver_of_a_single_step_leaves(line, now):
    ask(line.zhang, "sick", MONDAY)
    amend(line.manager, end_date=date(2026, 12, 14))
    amend(line.director, end_date=date(2026, 12, 15))
    assert Notification.objects.get().recipient == line.director
    now("2026-12-16 00:01")
    for _night in range(2):
        approval.pass_on_each_night.function()
    assert news() == [("刘敏", "requestAwaiting")]


def test_it_keeps_an_approver_on_record_from_being_deleted(line, hr):
    made = flow("leave", line.li)
    asked = ask(line.zhang, "sick", MONDAY)
    made.delete()
    answer = hr.post(admin_url(Employee, "delete", line.li.employee.pk), {"post": "yes"})
    assert f"Approval step: #{asked['requestId']}" in answer.text
    assert approvers(now_of(asked, line.zhang)) == ["李四"]
