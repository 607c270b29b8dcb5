"""Cancelling a request or its end, and what closing a month leaves of one."""

from datetime import date
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from attendance.closing.closing import reopen_month
from attendance.models import Request
from tests.attendance.helpers import MONDAY, SATURDAY, ask, balance, cancel, close, day, decide, month, part, refused
from tests.attendance.requests.flows import flow, news
from tests.support.attendance import OPERATOR, group, join, plan, punch, record, work
from tests.support.people import call


def back(user, request, day, **more):
    return call(user, "cancelRequest", requestId=request["requestId"], fromDate=day, **more)


def approved(user, *arguments, **more):
    return decide(OPERATOR, ask(user, *arguments, **more))["items"][0]


def test_it_keeps_the_approval_beside_the_withdrawal(people):
    asked = ask(people.zhang, "annual", "2026-12-21")
    decide(people.manager, asked, comment="Enjoy")
    gone = call(people.zhang, "cancelRequest", requestId=asked["requestId"], comment="Plans changed")
    assert (gone["status"], gone["decidedBy"], gone["comment"]) == ("cancelled", "陈明", "Enjoy")
    assert [(step["decidedBy"], step["status"], step["comment"]) for step in gone["steps"]] == [
        ("陈明", "approved", "Enjoy")
    ]
    assert gone["cancellations"] == [
        {"by": "张三", "at": "2026-12-15 10:00", "fromDate": None, "comment": "Plans changed"}
    ]
    assert cancel(people.zhang, asked)["cancellations"] == gone["cancellations"]


def test_it_gives_back_the_rest_to_someone_who_is_back_early(line):
    flow("leave", "manager", cc=[line.li])
    leave = approved(line.zhang, "annual", "2026-12-14", "2026-12-18")
    news()
    shown = call(line.zhang, "listRequests")["items"][0]
    assert (shown["canCancel"], shown["earliestFromDate"], shown["latestFromDate"]) == (
        False,
        "2026-12-16",
        "2026-12-18",
    )
    with refused("already started.* You may give back its days from 2026-12-16 on"):
        back(line.zhang, leave, "2026-12-15")
    for _again in range(2):
        shorter = back(line.zhang, leave, "2026-12-17", comment="Needed at work")
    assert part(shorter, ["status", "end", "days"]) == {"status": "approved", "end": "2026-12-16", "days": 3}
    assert (balance(line.zhang)["left"], len(shorter["cancellations"]), news()) == (2, 1, [("李四", "requestCopied")])
    assert back(line.manager, leave, "2026-12-15")["days"] == 1
    assert "cancelled from 2026-12-15 on" in call(line.zhang, "listNotifications")["items"][0]["text"]
    assert back(line.manager, leave, "2026-12-14")["status"] == "cancelled"


def test_it_mends_a_day_that_was_worked_on_leave(worker):
    leave = approved(worker, "annual", "2026-11-05", MONDAY)
    punch(worker, f"{MONDAY} 08:55", f"{MONDAY} 18:05")
    assert "workedOnLeave" in day(worker)["statuses"]
    back(OPERATOR, leave, MONDAY)
    assert (day(worker)["statuses"], month(worker)["leaveDays"]) == (["normal"], 2)


@pytest.mark.parametrize(
    ("hours", "arguments", "more", "day", "left"),
    [
        (None, ("maternity", "2026-11-01", "2026-11-30"), {}, "2026-11-16", ("days", 15)),
        (None, ("sick", f"{MONDAY} 16:00", "2026-11-12 11:00"), {}, "2026-11-11", ("hours", 10)),
        (None, ("sick", f"{MONDAY} 17:00", "2026-11-20 18:00"), {"daily": True}, SATURDAY, ("hours", 5)),
        (None, ("annual", MONDAY, "2026-11-20"), {"daily": True, "half": "am"}, "2026-11-12", ("days", 1.5)),
        (None, ("offsite", MONDAY, "2026-11-20"), {}, "2026-11-11", ("days", 2)),
        ("20:00-08:00", ("annual", MONDAY, "2026-11-13"), {}, "2026-11-11", ("hours", 24)),
        ("20:00-08:00", ("sick", "2026-11-10 05:00", "2026-11-12"), {}, "2026-11-10", ("hours", 3)),
        ("20:00-08:00", ("sick", "2026-11-10 02:00", f"{SATURDAY} 03:00"), {"daily": True}, "2026-11-11", ("hours", 2)),
    ],
)
def test_it_keeps_exactly_the_days_before(worker, hours, arguments, more, day, left):
    if hours:
        work(worker, hours)
    assert back(OPERATOR, approved(worker, *arguments, **more), day)[left[0]] == left[1]


def test_it_refuses_a_return_after_the_end_or_inside_a_closed_month(worker):
    leave = approved(worker, "annual", "2026-11-30", "2026-12-06")
    with refused("no day from 2026-12-05 on"):
        back(OPERATOR, leave, "2026-12-05")
    close()
    with refused("2026-11 is closed"):
        back(OPERATOR, leave, "2026-11-30")
    assert (back(OPERATOR, leave, "2026-12-01")["days"], balance(worker)["left"]) == (1, 4)


def test_it_is_not_undone_by_the_same_file_again(worker):
    record(worker, "annual", MONDAY, "2026-11-13")
    back(OPERATOR, call(worker, "listRequests")["items"][0], "2026-11-11")
    assert (record(worker, "annual", MONDAY, "2026-11-13"), month(worker)["leaveDays"]) == ("unchanged", 2)


def periods(user):
    return [(each["period"], each["status"]) for each in call(user, "listRequests")["items"][::-1]]


def test_it_rejects_only_the_days_in_the_month_that_closes(line):
    flow("leave", "manager", line.wang)
    asked = ask(line.zhang, "annual", "2026-11-30", "2026-12-04")
    decide(line.manager, asked)
    [number] = close(force=True)["rejectedRequests"]
    assert periods(line.zhang) == [("2026-12-01 to 2026-12-04", "pending"), ("2026-11-30", "rejected")]
    [rejected] = call(line.zhang, "listRequests", requestIds=[number])["items"]
    assert f"still wait, as #{asked['requestId']}" in rejected["comment"]
    [awaiting] = call(line.wang, "listNotifications", unread=True)["items"]
    assert "2026-12-01 to 2026-12-04" in awaiting["text"]
    assert decide(line.wang, asked)["items"][0]["status"] == "approved"
    assert [month(line.zhang, when)["leaveDays"] for when in ("2026-11", "2026-12")] == [0, 4]


@pytest.mark.parametrize(
    ("arguments", "more", "expected"),
    [
        (
            ("sick", "2026-10-30 14:00", "2026-12-01 11:00"),
            {},
            ["2026-10-30 14:00 to 2026-10-31", "2026-12-01 to 2026-12-01 11:00", "2026-11-01 to 2026-11-30"],
        ),
        (
            ("sick", "2026-11-27 17:00", "2026-12-02 18:00"),
            {"daily": True},
            ["2026-12-01 to 2026-12-02, each day 17:00–18:00", "2026-11-27 to 2026-11-30, each day 17:00–18:00"],
        ),
        (("overtime", "2026-11-30 22:00", "2026-12-01 02:00"), {}, ["2026-11-30 22:00 to 2026-12-01 02:00"]),
    ],
)
def test_it_cuts_a_pending_request_at_both_edges_of_the_month(worker, arguments, more, expected):
    ask(worker, *arguments, **more)
    close(force=True)
    assert periods(worker) == [*((each, "pending") for each in expected[:-1]), (expected[-1], "rejected")]


def test_it_brings_back_the_approval_that_version_1_wrote_over(people):
    for start in ("2026-12-21", "2026-12-22"):
        record(people.zhang, "annual", start, status="pending")
    approved_first, never_decided = Request.objects.order_by("pk")
    for request, status, user in (
        (approved_first, "approved", people.manager),
        (approved_first, "cancelled", people.zhang),
        (never_decided, "cancelled", people.zhang),
    ):
        request.status, request.decided_by, request.decided_at = status, user, timezone.now()
        request.comment = "Enjoy" if request is approved_first else ""
        request.save()

    migration = import_module("attendance.migrations.0007_keep_both_decisions")
    migration.keep_both_decisions(apps, SimpleNamespace(connection=connection))

    assert [
        (
            [(step["approver"], step["status"], step["comment"]) for step in each["steps"]],
            [(cancellation["by"], cancellation["comment"]) for cancellation in each["cancellations"]],
        )
        for each in call(people.zhang, "listRequests")["items"]
    ] == [([], [("张三", "")]), ([("陈明", "approved", "Enjoy")], [("张三", "")])]


def test_it_closes_with_regard_to_days_that_are_not_scheduled(worker):
    join(worker, group("门店"))
    plan(worker, dict.fromkeys(["2026-12-01", "2026-12-02"], "09:00-18:00"))
    ask(worker, "personal", "2026-11-28", "2026-12-02")
    with refused("1 pending requests"):
        close()
    close(force=True)
    assert periods(worker) == [("2026-12-01 to 2026-12-02", "pending"), ("2026-11-28 to 2026-11-30", "rejected")]
    with refused("2026-11 is closed"):
        ask(worker, "offsite", "2026-11-20", "2026-12-01")


def test_it_says_so_when_a_file_approves_more_than_a_closing_has_left(worker):
    record(worker, "annual", "2026-11-30", "2026-12-04", status="pending")
    close(force=True)
    reopen_month(OPERATOR, date(2026, 11, 1))
    outcome = record(worker, "annual", "2026-11-30", "2026-12-04")
    assert "the portal has 2026-12-01 to 2026-12-04, and the file has 2026-11-30 to 2026-12-04" in outcome.note


@pytest.mark.parametrize(
    ("status", "comment", "cancellations"), [("rejected", "By an imported file.", 0), ("cancelled", "Enjoy", 1)]
)
def test_it_keeps_an_approval_that_a_file_overturns(people, status, comment, cancellations):
    decide(people.manager, ask(people.zhang, "annual", MONDAY), comment="Enjoy")
    record(people.zhang, "annual", MONDAY, status=status)
    [shown] = call(people.zhang, "listRequests")["items"]
    assert (shown["status"], shown["comment"], len(shown["cancellations"])) == (status, comment, cancellations)
    assert [(step["decidedBy"], step["status"]) for step in shown["steps"]] == [("陈明", "approved")]
