"""Reminders reach those concerned, once a day."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from django.db import connection, connections
from django.test.utils import CaptureQueriesContext

from attendance.models import ApprovalFlow
from officeportal.notifications.models import Notification
from tests.attendance.helpers import MONDAY, MONTH, TUESDAY, ask, close, decide, month, refused
from tests.support.attendance import amend, punch, set_policy
from tests.support.people import call, hire

LAST_DAY = "2026-11-30"


def remind(user, about, **more):
    sent = call(user, "sendReminders", about=about, **more)
    return [each["name"] for each in sent["items"]], sent["alreadyTold"], sent["cannotSignIn"]


def notices(about):
    told = Notification.objects.filter(kind=f"{about}Reminder")
    return sorted(told.values_list("recipient__username", "path"))


def test_it_tells_those_with_an_exception_who_have_not_asked_for_its_fix(people):
    set_policy(attendance_start=date(2026, 11, 30))
    punch(people.hr, f"{LAST_DAY} 09:00", f"{LAST_DAY} 18:00")
    punch(people.manager, f"{LAST_DAY} 09:20", f"{LAST_DAY} 18:00")
    punch(people.zhang, f"{LAST_DAY} 09:00")
    ask(people.zhang, "correction", f"{LAST_DAY} 18:00")
    # Half of what an absent day needs.
    ask(people.li, "correction", f"{LAST_DAY} 09:00")
    ask(people.wang, "sick", LAST_DAY)
    assert remind(people.hr, "exceptions") == (["陈明", "李四"], 0, 0)
    assert notices("exceptions") == [(user, f"/attendance/?month={MONTH}") for user in ("E10002", "E10087")]


def test_it_tells_each_approver_of_the_months_requests_once(people):
    for user, when in ((people.zhang, MONDAY), (people.li, TUESDAY), (people.hr, MONDAY), (people.wang, "2026-12-01")):
        ask(user, "sick", when)
    assert remind(people.hr, "approvals", department="销售部") == ([], 0, 0)
    assert sorted(remind(people.hr, "approvals")[0]) == ["admin", "陈明"]
    assert notices("approvals") == [(user, "/requests/?view=decide") for user in ("E10002", "admin")]
    assert remind(people.hr, "approvals", month="2026-12") == (["刘敏"], 0, 0)


def test_it_tells_only_the_approver_whose_turn_it_is(people):
    ApprovalFlow.objects.create(steps=["manager", people.wang.employee.pk, "hr"])
    request = ask(people.zhang, "sick", MONDAY)
    for approver in (people.manager, people.wang, people.hr):
        assert remind(people.admin, "approvals") == ([approver.employee.name], 0, 0)
        decide(approver, request)


def test_it_asks_for_confirmation_and_then_tells_only_those_who_wait(people, now):
    amend(people.wang, end_date=date(2026, 11, 20))
    hire("E3", "新人", hire_date=date(2026, 12, 1))
    assert remind(people.hr, "confirmation", department="研发部") == (["陈明", "张三", "李四"], 0, 0)
    assert month(people.hr)["confirmation"] == "notAsked"
    assert remind(people.hr, "confirmation") == (["刘敏"], 3, 1)
    assert len(notices("confirmation")) == 4

    for user in (people.hr, people.zhang):
        call(user, "confirmMonth", month=MONTH, agree=True)
    call(people.li, "confirmMonth", month=MONTH, agree=False, comment="有误")
    punch(people.zhang, f"{MONDAY} 09:00")
    now("2026-12-15 23:59")
    assert remind(people.hr, "confirmation") == ([], 2, 1)
    now("2026-12-16 00:00")
    assert remind(people.hr, "confirmation") == (["陈明", "张三"], 0, 1)
    assert remind(people.admin, "confirmation") == ([], 2, 1)


def test_it_counts_each_subject_and_month_apart(people):
    for about, when in (("exceptions", MONTH), ("confirmation", MONTH), ("exceptions", "2026-10")):
        sent = call(people.hr, "sendReminders", about=about, month=when, limit=1)
        assert (sent["total"], len(sent["items"])) == (5, 1)
    assert Notification.objects.count() == 15


def test_it_refuses_others_an_unfinished_month_and_a_closed_one(people):
    with refused("Only HR"):
        remind(people.manager, "exceptions")
    with refused("2026-12 is not over"):
        remind(people.hr, "confirmation", month="2026-12")
    remind(people.hr, "confirmation")
    close()
    assert not Notification.objects.filter(is_read=False).exists()
    for about in ("exceptions", "approvals", "confirmation"):
        with refused("2026-11 is closed"):
            remind(people.hr, about)


def test_it_makes_no_more_queries_for_more_people(people):
    def queries(when):
        with CaptureQueriesContext(connection) as made:
            for about in ("exceptions", "confirmation"):
                remind(people.hr, about, month=when)
            call(people.hr, "attendanceReport", month=when)
        return len(made)

    queries("2026-09")
    few = queries("2026-10")
    for number in range(5):
        hire(f"N{number}", "新人", "研发部", people.manager)
    assert queries(MONTH) == few


@pytest.mark.django_db(transaction=True)
def test_it_tells_nobody_twice_under_calls_at_once(people):
    def send(_number):
        try:
            return len(remind(people.admin, "confirmation")[0])
        finally:
            connections.close_all()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(send, range(4))) == [0, 0, 0, 5]
    assert len(notices("confirmation")) == 5
