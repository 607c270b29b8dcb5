"""Requests whose times apply to each scheduled day."""

import pytest

from tests.attendance.helpers import MONDAY, SATURDAY, TUESDAY, ask, balance, day, decide, month, part, refused
from tests.support.attendance import OPERATOR, group, join, plan, punch, work
from tests.support.people import call

FOUR_WEEKS = "2026-11-02 17:00", "2026-11-27 18:00"


def test_it_takes_an_hour_of_each_of_twenty_working_days(worker):
    asked = ask(worker, "personal", *FOUR_WEEKS, daily=True)
    assert part(asked, ["hours", "days", "period"]) == {
        "hours": 20,
        "days": 2.5,
        "period": "2026-11-02 to 2026-11-27, each day 17:00–18:00",
    }
    decide(OPERATOR, asked)
    punch(worker, f"{MONDAY} 09:00", f"{MONDAY} 17:00")
    assert part(day(worker), ["dueOut", "earlyLeaveMinutes"]) == {"dueOut": f"{MONDAY} 17:00", "earlyLeaveMinutes": 0}
    assert month(worker)["leaveHoursByType"] == {"personal": 20}
    assert [len(day(worker, when)["requests"]) for when in (MONDAY, SATURDAY)] == [1, 0]


def test_it_is_one_stretch_without_daily(worker):
    assert ask(worker, "personal", *FOUR_WEEKS)["hours"] == 153


def test_it_counts_each_month_its_own_days(worker):
    decide(OPERATOR, ask(worker, "personal", "2026-01-05 17:00", "2026-12-31 18:00", daily=True))
    assert [month(worker, when)["leaveHoursByType"]["personal"] for when in ("2026-11", "2026-12")] == [21, 23]


def test_it_takes_a_half_of_each_day_from_the_balance(worker):
    asked = ask(worker, "annual", "2026-11-12", "2026-11-17", half="pm", daily=True)
    assert (asked["days"], asked["half"], balance(worker)["left"]) == (2, "pm", 3)
    assert ask(worker, "sick", "2026-11-13", half="am")["status"] == "pending"


def test_it_clashes_only_where_its_hours_lie(worker):
    asked = ask(worker, "personal", *FOUR_WEEKS, daily=True)
    ask(worker, "sick", f"{MONDAY} 09:00", f"{MONDAY} 17:00")
    ask(worker, "personal", "2026-11-10 09:00", "2026-11-20 10:00", daily=True)
    for clash in (("sick", f"{TUESDAY} 17:30", f"{TUESDAY} 18:00"), ("personal", *FOUR_WEEKS)):
        with refused("overlaps other leave"):
            ask(worker, *clash)
    assert ask(worker, "personal", *FOUR_WEEKS, daily=True)["requestId"] == asked["requestId"]


def test_it_follows_a_later_change_of_the_rota(worker):
    decide(OPERATOR, ask(worker, "personal", *FOUR_WEEKS, daily=True))
    plan(worker, {MONDAY: "rest", TUESDAY: "rest", SATURDAY: "10:00-17:30"})
    assert call(worker, "listRequests")["items"][0]["hours"] == month(worker)["leaveHoursByType"]["personal"] == 18.5


def test_it_runs_past_midnight_on_nights(worker):
    work(worker, "20:00-08:00")
    asked = ask(worker, "personal", "2026-11-12 23:00", "2026-11-17 01:00", daily=True)
    assert (asked["hours"], asked["period"]) == (6, "2026-11-12 to 2026-11-16, each day 23:00–01:00")
    # The night from Friday has Saturday's small hours, and Monday's are in no shift.
    assert ask(worker, "sick", f"{SATURDAY} 03:00", "2026-11-17 04:00", daily=True)["hours"] == 2


def test_it_gives_overtime_on_days_with_work(worker):
    asked = ask(worker, "overtime", "2026-11-13 18:00", "2026-11-16 20:00", daily=True)
    for when in ("2026-11-13", SATURDAY, "2026-11-16"):
        punch(worker, f"{when} 09:00", f"{when} 21:00")
    [approved] = decide(OPERATOR, asked)["items"]
    assert (approved["askedHours"], approved["creditedHours"]) == (4, 4)
    assert month(worker)["overtime"] == {"workday": 4, "restDay": 0, "holiday": 0}


def test_it_has_no_length_until_its_days_are_scheduled(worker):
    join(worker, group("门店"))
    assert ask(worker, "personal", *FOUR_WEEKS, daily=True)["hours"] is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("sick", f"{MONDAY} 17:00", TUESDAY), "give both times"),
        (("sick", f"{MONDAY} 09:00", f"{TUESDAY} 09:00"), "must differ"),
        (("sick", f"{MONDAY} 18:00", "2026-11-27 17:00"), "at most 12 hours"),
        (("sick", f"{MONDAY} 19:00", f"{TUESDAY} 20:00"), "no working time"),
        (("overtime", f"{SATURDAY} 09:00", "2026-11-15 12:00"), "no scheduled day"),
    ],
)
def test_it_refuses_what_cannot_be_meant(worker, arguments, cause):
    with refused(cause):
        ask(worker, *arguments, daily=True)


def test_it_is_the_plain_request_where_daily_changes_nothing(worker):
    for arguments in (("sick", MONDAY, TUESDAY), ("sick", "2026-11-11 17:00", "2026-11-11 18:00")):
        assert ask(worker, *arguments)["requestId"] == ask(worker, *arguments, daily=True)["requestId"]
