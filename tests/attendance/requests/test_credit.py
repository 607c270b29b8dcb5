"""What a request of overtime asks for, and what it is credited."""

import random

import pytest

from attendance.models import Request
from tests.attendance.helpers import MONDAY, SATURDAY, TUESDAY, act, ask, balance, cancel, close, decide, month
from tests.support.attendance import OPERATOR, group, join, punch, record, set_policy, work
from tests.support.people import call


def listed(user):
    return call(user, "listRequests", type="overtime", limit=500)["items"][::-1]


def credit(request):
    return request["askedHours"], request["creditedHours"], request["creditReason"]


@pytest.mark.parametrize(
    ("times", "out", "expected"),
    [
        (("18:00", "22:00"), "18:14", (4, 0.23, "3.77 h is before the clock-in or after the clock-out.")),
        (("16:00", "20:00"), "20:30", (4, 2, "2 h is inside the shift or a break.")),
        (("18:00", "20:00"), "20:00", (2, 2, None)),
        (("18:00", "20:00"), None, (2, 0, "2 h is on a day of absence.")),
    ],
)
def test_it_says_what_is_credited_and_why_before_and_after_approval(worker, times, out, expected):
    if out:
        punch(worker, f"{MONDAY} 09:00", f"{MONDAY} {out}")
    asked = ask(worker, "overtime", *(f"{MONDAY} {time}" for time in times))
    assert credit(asked) == credit(decide(OPERATOR, asked)["items"][0]) == expected
    assert month(worker)["overtimeHours"] == expected[1]


def test_it_credits_nothing_before_it_begins_and_warns_of_hours_inside_the_shift(worker, now):
    asked = ask(worker, "overtime", "2026-12-15 17:00", "2026-12-15 21:00")
    assert (credit(asked), asked["hours"]) == ((4, None, None), 3)
    assert asked["warnings"] == ["Of the 4 h asked for, 1 h is inside the shift or a break, and is never overtime."]
    punch(worker, "2026-12-15 09:00")
    now("2026-12-15 19:00")
    assert listed(worker)[0]["creditedHours"] == 1
    assert "2 h is still to come. It counts as approved" in listed(worker)[0]["creditReason"]


def test_it_shares_out_a_day_among_imported_requests_that_overlap(worker):
    set_policy(overtime_step=60)
    punch(worker, f"{MONDAY} 09:00", f"{MONDAY} 21:30")
    record(worker, "overtime", f"{MONDAY} 19:00", f"{MONDAY} 21:30")
    record(worker, "overtime", f"{MONDAY} 18:00", f"{MONDAY} 20:00")
    assert list(map(credit, listed(worker))) == [
        (2.5, 1, "1 h counts under another request. 0.5 h goes to the company's minimum and rounding."),
        (2, 2, None),
    ]


def test_it_keeps_what_a_closed_month_credited(worker):
    punch(worker, f"{MONDAY} 09:00", f"{MONDAY} 18:50")
    record(worker, "overtime", f"{MONDAY} 18:00", f"{MONDAY} 20:00")
    close()
    set_policy(overtime_minimum=60)
    assert listed(worker)[0]["creditedHours"] == month(worker)["overtimeHours"] == 0.83


@pytest.mark.parametrize("seed", range(4))
def test_it_credits_a_months_requests_exactly_the_months_overtime(worker, seed):
    chance = random.Random(seed)
    work(worker, chance.choice(["09:00-12:00,13:00-18:00", "14:00-23:00"]), flex_minutes=30)
    set_policy(overtime_minimum=chance.choice([0, 60]), overtime_step=chance.choice([15, 30]))
    for number in range(2, 28):
        times = [f"2026-11-{number:02} {chance.randint(6, 23):02}:{chance.choice([0, 15, 45]):02}" for _ in range(6)]
        punch(worker, *set(times[: chance.choice([0, 1, 2, 2, 2])]))
        for start, end in (sorted(times[2:4]), sorted(times[4:])):
            if start < end:
                record(worker, "overtime", start, end)
    assert sum(each["creditedHours"] for each in listed(worker)) == month(worker)["overtimeHours"] > 0


def test_it_credits_what_goes_to_a_cycle(worker):
    join(worker, group("车间", "09:00-18:00", hours_cycle="month"))
    punch(worker, f"{MONDAY} 09:00", f"{MONDAY} 19:00")
    record(worker, "overtime", f"{MONDAY} 18:00", f"{MONDAY} 20:00")
    assert listed(worker)[0]["creditedHours"] == 1


def test_it_warns_before_overtime_is_withdrawn_whose_time_off_is_spent(people, hr):
    punch(people.zhang, f"{SATURDAY} 09:00", f"{SATURDAY} 11:00", f"{MONDAY} 09:00", f"{MONDAY} 18:14")
    earned = [
        ask(people.zhang, "overtime", start, end, compensation="timeOff")
        for start, end in ((f"{SATURDAY} 09:00", f"{SATURDAY} 11:00"), (f"{MONDAY} 18:00", f"{MONDAY} 22:00"))
    ]
    decide(people.manager, *earned)
    decide(people.manager, ask(people.zhang, "inLieu", f"{TUESDAY} 16:00"))
    warnings = [each["cancelWarning"] for each in call(people.manager, "listRequests", employeeId="E10086")["items"]]
    assert warnings == [
        None,
        None,
        "Its time off is already spent or asked for. Without it, the balance of time in lieu is -1.77 h.",
    ]
    assert cancel(people.manager, earned[0])["warnings"] == ["The balance of time in lieu is now -1.77 h."]
    assert balance(people.zhang, "inLieu")["left"] == -1.77
    record(people.li, "overtime", f"{SATURDAY} 09:00", f"{SATURDAY} 11:00", compensation="timeOff")
    record(people.li, "inLieu", f"{TUESDAY} 16:00")
    overtime = Request.objects.get(employee=people.li.employee, kind="overtime")
    assert "is -2 h. Nothing was cancelled" in act(hr, "cancel", overtime)
