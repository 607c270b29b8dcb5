from datetime import date

import pytest

from attendance.leave.types import ensure_leave_type, save_leave_type
from attendance.models import Request
from attendance.requests import importing
from tests.attendance.helpers import MONDAY, SATURDAY, TUESDAY, ask, cancel, day, decide, leave_type, part, refused
from tests.support.attendance import OPERATOR, amend, draft, plan, record
from tests.support.people import call, hire

NEXT_WEEK = "2026-12-21"


def listed(user, **filters):
    return [each["requestId"] for each in call(user, "listRequests", **filters)["items"]]


def statuses():
    return list(Request.objects.order_by("pk").values_list("status", flat=True))


@pytest.mark.parametrize(
    ("arguments", "more", "expected"),
    [
        (("年假", MONDAY), {}, ("annual", 1, 8)),
        (("Annual Leave", "2026-11-13", "2026-11-16"), {}, ("annual", 2, 16)),
        (("annual", MONDAY), {"half": "pm"}, ("annual", 0.5, 5)),
        (("annual", MONDAY, MONDAY), {"half": "am"}, ("annual", 0.5, 3)),
        (("sick", MONDAY), {"half": "am"}, ("sick", 0.38, 3)),
        (("事假", f"{MONDAY} 16:00"), {}, ("personal", 0.25, 2)),
        (("personal", MONDAY, f"{TUESDAY} 11:00"), {}, ("personal", 1.25, 10)),
        (("产假", "2026-11-01", "2026-11-30"), {}, ("maternity", 30, 168)),
        (("出差", MONDAY, TUESDAY), {}, ("offsite", 2, 16)),
        (("offsite", SATURDAY), {}, ("offsite", 0, 0)),
        (("加班", f"{SATURDAY} 9:00", f"{SATURDAY} 18:00"), {}, ("overtime", None, 8)),
        (("overtime", f"{MONDAY} 18:00", f"{MONDAY} 24:00"), {}, ("overtime", None, 6)),
        (("补卡", f"{MONDAY} 09:00"), {}, ("correction", None, None)),
    ],
)
def test_it_gives_a_request_its_length(worker, arguments, more, expected):
    asked = ask(worker, *arguments, **more)
    assert (asked["type"], asked["days"], asked["hours"]) == expected
    assert (asked["status"], asked["approver"]) == ("pending", "HR")


def test_it_reads_a_bare_date_as_the_shift_that_starts_on_it(worker):
    plan(worker, {MONDAY: "20:00-08:00", TUESDAY: "20:00-08:00"})
    decide(OPERATOR, ask(worker, "annual", MONDAY, half="pm"), ask(worker, "sick", "2026-11-11 05:00"))
    assert part(day(worker), ["dueOut", "leaveDays"]) == {"dueOut": f"{TUESDAY} 02:00", "leaveDays": 0.5}
    assert [day(worker, when)["leaveDays"] for when in (TUESDAY, "2026-11-11")] == [0.25, 0]


@pytest.mark.parametrize(
    ("arguments", "more", "cause"),
    [
        (("holiday", MONDAY), {}, r"not a type of request. Use one of: annual \(Annual leave\)"),
        (("sick", "2026-02-30"), {}, "does not exist"),
        (("sick", TUESDAY, MONDAY), {}, "end must be after"),
        (("sick", f"{MONDAY} 15:00", f"{MONDAY} 14:00"), {}, "end must be after"),
        (("sick", SATURDAY), {}, "no working time"),
        (("sick", f"{MONDAY} 12:00", f"{MONDAY} 13:00"), {}, "no working time"),
        (("sick", MONDAY, TUESDAY), {"half": "am"}, "one date"),
        (("sick", f"{MONDAY} 00:00"), {"half": "pm"}, "no time"),
        (("sick", MONDAY), {"compensation": "pay"}, "Only overtime"),
        (("sick", "2019-12-31"), {}, "outside the employment"),
        (("sick", "1950-01-01", "2199-12-31"), {}, "at most 731 days"),
        (("overtime", SATURDAY), {}, "needs a start time and an end time"),
        (("overtime", f"{MONDAY} 18:00"), {}, "needs a start time and an end time"),
        (("overtime", f"{MONDAY} 21:00", f"{MONDAY} 19:00"), {}, "end must be after the start. If it ends the next"),
        (("correction", MONDAY), {}, "needs the time"),
        (("correction", f"{MONDAY} 09:00", f"{MONDAY} 18:00"), {}, "one punch"),
        (("correction", "2026-12-15 10:01"), {}, "future"),
    ],
)
def test_it_refuses_what_cannot_be_meant(worker, arguments, more, cause):
    with refused(cause):
        ask(worker, *arguments, **more)
    assert statuses() == []


def test_it_takes_the_same_request_twice_as_one(worker):
    first = ask(worker, "annual", MONDAY)
    again = ask(worker, "年假", f"{MONDAY} 09:00", f"{MONDAY} 18:00")
    assert (again["requestId"], again["repeated"], first["repeated"]) == (first["requestId"], True, False)
    evening = "overtime", f"{MONDAY} 18:00", f"{MONDAY} 20:00"
    assert ask(worker, *evening, compensation="timeOff")["requestId"] == ask(worker, *evening)["requestId"]
    with refused("another compensation"):
        ask(worker, *evening, compensation="pay")


def test_it_keeps_live_leave_apart(worker):
    morning = ask(worker, "annual", f"{MONDAY} 09:00", f"{MONDAY} 10:00")
    for clash in (("sick", "2026-11-06", TUESDAY), ("marriage", f"{MONDAY} 11:00", f"{MONDAY} 12:00")):
        with refused(f"overlaps other leave: #{morning['requestId']} Annual leave"):
            ask(worker, *clash)
    decide(OPERATOR, morning, ask(worker, "sick", MONDAY, half="pm"), approve=False)
    assert ask(worker, "annual", MONDAY)["status"] == "pending"


def test_it_lets_only_those_above_someone_decide(people):
    junior = hire("E10088", "赵六", manager=people.zhang)
    asked = ask(junior, "sick", MONDAY)
    assert (asked["approver"], asked["approverId"]) == ("张三", "E10086")
    for user, cause in ((junior, "own request"), (people.li, "not found"), (people.wang, "not found")):
        with refused(cause):
            decide(user, asked)
    with refused("own request"):
        decide(people.hr, ask(people.hr, "sick", MONDAY))
    assert day(junior)["status"] == "absent"

    [decided] = decide(people.manager, asked, comment="Get well")["items"]
    expected = {"status": "approved", "decidedBy": "陈明", "comment": "Get well"}
    assert part(decided, expected) == expected
    assert day(junior)["statuses"] == ["leave"]
    with refused("already settled"):
        decide(people.hr, asked, approve=False)


def test_it_decides_all_or_none(people):
    ours, theirs = ask(people.zhang, "sick", MONDAY), ask(people.wang, "sick", MONDAY)
    for other in (theirs, ask(people.manager, "sick", MONDAY), {"requestId": "x"}, {"requestId": "9" * 30}):
        with refused("not found|own request"):
            decide(people.manager, ours, other)
    assert statuses() == ["pending"] * 3
    assert decide(people.hr, ours, theirs, ours)["total"] == 2


def test_it_lets_people_cancel_their_own_until_it_starts(people, now):
    early, late = ask(people.zhang, "annual", NEXT_WEEK, half="am"), ask(people.zhang, "sick", NEXT_WEEK, half="pm")
    decide(people.manager, early, late)
    now(f"{NEXT_WEEK} 09:00")
    assert [each["canCancel"] for each in call(people.zhang, "listRequests")["items"]] == [True, False]
    with refused("already started"):
        cancel(people.zhang, early)
    with refused("not found"):
        cancel(people.li, late)
    assert cancel(people.zhang, late)["status"] == cancel(people.zhang, late)["status"] == "cancelled"
    assert cancel(people.manager, early)["status"] == "cancelled"
    assert day(people.zhang, NEXT_WEEK)["leaveDays"] == 0


def test_it_lets_people_withdraw_what_is_pending_even_after_the_fact(worker):
    asked = ask(worker, "correction", f"{MONDAY} 09:00")
    assert asked["canCancel"]
    assert cancel(worker, asked)["status"] == "cancelled"


def test_it_files_for_others_only_below_the_caller(people):
    assert ask(people.manager, "sick", MONDAY, employeeId="张三")["employeeId"] == "E10086"
    with refused("permission"):
        ask(people.li, "sick", TUESDAY, employeeId="E10086")
    with refused("no employee record"):
        ask(people.admin, "sick", TUESDAY)


def test_it_lists_what_the_caller_may_see(people):
    own, sick, annual, other = (
        ask(user, *request)["requestId"]
        for user, *request in (
            (people.manager, "sick", MONDAY),
            (people.zhang, "sick", "2026-11-30", "2026-12-01"),
            (people.li, "annual", NEXT_WEEK),
            (people.wang, "offsite", MONDAY),
        )
    )
    assert listed(people.manager) == [own]
    assert listed(people.manager, toDecide=True) == [sick, annual]
    assert listed(people.zhang, toDecide=True) == listed(people.zhang, requestIds=[annual]) == []
    assert listed(people.zhang, everyone=True) == [sick]
    assert listed(people.admin) == [other, annual, sick, own]
    assert listed(people.hr, everyone=True, month="2026-12") == [annual, sick]
    assert listed(people.hr, everyone=True, type="请假", limit=1, offset=1) == [sick]
    decide(people.hr, {"requestId": sick})
    assert listed(people.hr, department="研发部", type="病假", status="pending") == [own]
    with refused("permission"):
        listed(people.li, employeeId="E10086")


def test_it_follows_someone_who_leaves(people):
    boss = hire("E1", "老板")
    amend(people.manager, manager_id=boss.employee.pk, end_date=date(2026, 12, 14))
    before, after = ask(people.zhang, "sick", NEXT_WEEK), ask(people.zhang, "sick", "2026-12-28")
    assert listed(boss, toDecide=True) == [before["requestId"], after["requestId"]]
    assert call(boss, "listRequests", toDecide=True)["items"][0]["approver"] == "老板"
    amend(people.zhang, end_date=date(2026, 12, 25))
    assert statuses() == ["pending", "cancelled"]
    with refused("outside the employment"):
        ask(people.zhang, "sick", "2026-12-25", "2026-12-28")


def test_it_takes_leave_types_from_the_admins_data(worker):
    study, is_new = ensure_leave_type(OPERATOR, "考试假")
    assert is_new
    assert ask(worker, "考试假", MONDAY)["typeName"] == "考试假"
    study.is_active = False
    save_leave_type(OPERATOR, study)
    with refused("no longer be requested"):
        ask(worker, "考试假", TUESDAY)
    assert ensure_leave_type(OPERATOR, "年休假") == (leave_type("annual"), False)


def test_it_records_history_once_and_takes_later_news_of_it(worker):
    def load(*states):
        return importing.record_requests(OPERATOR, [(draft(worker, "annual", MONDAY, "2026-11-27"), s) for s in states])

    assert load("rejected", "pending") == ["created", "created"]
    assert load("rejected", "pending") == ["unchanged", "unchanged"]
    assert load("approved") == ["updated"]
    assert sorted(statuses()) == ["approved", "rejected"]
    with refused("overlaps"):
        record(worker, "sick", TUESDAY)
    cancel(OPERATOR, {"requestId": Request.objects.get(status="approved").pk})
    assert load("approved") == load("pending") == ["unchanged"]
