"""A closed month moves by no way in."""

from datetime import date

import pytest

from attendance.closing import closing
from attendance.leave.types import save_leave_type
from attendance.models import ClosedMonth, Policy, Punch, Request, RotaEntry, Shift, ShiftAssignment
from officeportal.company import workcalendar
from officeportal.company.models import CalendarOverride
from tests.attendance.helpers import (
    MONDAY,
    MONTH,
    SATURDAY,
    TUESDAY,
    act,
    add,
    admin_url,
    ask,
    balance,
    cancel,
    change,
    close,
    day,
    delete,
    leave_type,
    month,
    part,
    refused,
    said,
)
from tests.support.attendance import OPERATOR, amend, plan, punch, record, set_policy, shift, work
from tests.support.people import call, hire

CLOSED = "2026-11 is closed"


def results():
    """All that the tools say of the month."""
    report = call(OPERATOR, "attendanceReport", month=MONTH)
    days = call(OPERATOR, "listAttendanceDays", everyone=True, startDate="2026-11-01", endDate="2026-11-30", limit=500)
    return report["items"], [each | {"closed": None} for each in days["items"]]


@pytest.fixture
def zhang(people):
    """He has one of every kind of fact in November, which is closed, and the test must leave it as it was."""
    user = people.zhang
    work(user, "09:00-18:00", "2026-11-02")
    plan(user, {"2026-11-11": "10:00-19:00"})
    workcalendar.save_override(OPERATOR, CalendarOverride(date=date(2026, 11, 20), is_working=False))
    punch(user, f"{MONDAY} 09:10", f"{MONDAY} 20:10", "2026-11-30 09:00", "2026-12-01 01:00")
    record(user, "overtime", f"{MONDAY} 18:00", f"{MONDAY} 21:00", compensation="timeOff")
    record(user, "annual", f"{TUESDAY} 09:00", f"{TUESDAY} 12:00")
    before = results()
    close()
    yield user
    assert results() == before


def test_it_closes_a_finished_month_for_hr_and_says_what_is_in_it(people):
    punch(people.zhang, f"{MONDAY} 09:00")
    with refused("Only HR"):
        call(people.manager, "closeMonth", month=MONTH)
    with refused("2026-12 is not over"):
        close("2026-12")
    closed = call(people.hr, "closeMonth", month="2026年11月")
    expected = {"month": MONTH, "employees": 5, "absentDays": 104, "missingPunches": 1, "alreadyClosed": False}
    assert part(closed, expected) == expected
    assert close() == closed | {"alreadyClosed": True}
    assert (month(people.zhang)["closed"], month(people.zhang, "2026-10")["closed"]) == (True, False)


def test_it_waits_for_the_last_night_shift(worker, now):
    plan(worker, {"2026-11-30": "20:00-08:00"})
    now("2026-12-01 07:59")
    with refused(r"周一 \(W1\) is still working"):
        close()
    now("2026-12-01 08:00")
    assert close()["closed"]


def test_it_closes_over_pending_requests_only_by_force(worker):
    inside = [ask(worker, "sick", MONDAY)["requestId"], ask(worker, "correction", "2026-12-01 02:00")["requestId"]]
    ask(worker, "sick", "2026-12-01")
    with refused(rf"2 pending requests \({', '.join(inside)}\)"):
        close()
    assert close(force=True)["rejectedRequests"] == inside
    assert [(each["status"], each["comment"]) for each in call(worker, "listRequests")["items"]] == [
        ("pending", ""),
        *[("rejected", "Rejected because 2026-11 was closed while it was pending.")] * 2,
    ]


def test_it_refuses_tools_and_bulk_writes(zhang):
    for write in (
        lambda: ask(zhang, "sick", "2026-11-30", "2026-12-02"),
        lambda: ask(zhang, "offsite", SATURDAY),
        lambda: ask(zhang, "correction", "2026-12-01 04:59"),
        lambda: ask(zhang, "overtime", "2026-12-01 02:00", "2026-12-01 04:00"),
        lambda: cancel(OPERATOR, {"requestId": Request.objects.first().pk}),
        lambda: punch(zhang, f"{TUESDAY} 13:00"),
        lambda: punch(zhang, "2026-11-01 05:00"),
        lambda: punch(zhang, "2026-12-01 04:59"),
        lambda: record(zhang, "sick", "2026-11-12"),
        lambda: record(zhang, "annual", f"{TUESDAY} 09:00", f"{TUESDAY} 12:00", "cancelled"),
        lambda: plan(zhang, {TUESDAY: "rest"}),
        lambda: work(zhang, "08:00-17:00", "2026-11-30"),
    ):
        with refused(CLOSED):
            write()
    assert punch(zhang, f"{MONDAY} 09:10", "2026-11-01 04:59", "2026-12-01 05:00") == ["unchanged", *["created"] * 2]
    assert work(zhang, "08:00-17:00", "2026-12-01") == "created"


def test_it_refuses_every_write_in_the_admin(zhang, hr):
    employee, other_shift = zhang.employee, shift("08:00-17:00").pk
    punch(zhang, "2026-12-02 09:00")
    inside, outside = Punch.objects.earliest("time"), Punch.objects.latest("time")
    leave, policy = Request.objects.get(kind="leave"), Policy.current()
    rows = [inside, RotaEntry.objects.get(), ShiftAssignment.objects.get(), CalendarOverride.objects.get()]
    answers = [
        add(hr, Punch, employee=employee.pk, time_0=TUESDAY, time_1="13:00"),
        add(hr, RotaEntry, employee=employee.pk, date=TUESDAY),
        add(hr, ShiftAssignment, employee=employee.pk, shift=other_shift, start_date=TUESDAY),
        add(hr, CalendarOverride, date=TUESDAY),
        add(hr, Request, employee=employee.pk, kind="offsite", start_date=MONDAY),
        change(hr, inside, time_0="2026-12-03"),
        change(hr, outside, time_0=TUESDAY),
        change(hr, rows[1], date="2026-12-03"),
        change(hr, rows[2], start_date="2026-12-03"),
        change(hr, rows[3], date="2026-12-03"),
        change(hr, leave, end_time="18:00"),
        change(hr, leave, leave_type=leave_type("marriage").pk),
        change(hr, Request.objects.get(kind="overtime"), compensation="pay"),
        change(hr, employee, hire_date=TUESDAY),
        change(hr, employee, end_date="2026-11-29"),
        change(hr, policy, attendance_start=TUESDAY),
        *(delete(hr, row) for row in rows),
        *(act(hr, "delete_selected", row) for row in rows),
        act(hr, "delete_selected", outside, inside),
        act(hr, "cancel", leave),
    ]
    assert [(number, answer) for number, answer in enumerate(answers) if CLOSED not in answer] == []
    assert Punch.objects.filter(pk=outside.pk).exists()


def test_it_keeps_its_results_when_shifts_people_and_settings_change(zhang, hr):
    balances = balance(zhang), balance(zhang, "inLieu")
    for row in Shift.objects.all():
        assert "changed successfully" in change(hr, row, hours="06:00-11:00", grace_minutes=30)
    set_policy(overtime_step=60, default_shift_id=shift("07:00-15:00").pk, attendance_start=date(2026, 11, 1))
    amend(zhang, exempt=True, end_date=date(2026, 11, 30))
    amend(zhang, end_date=None)
    hire("E0", "新人")
    assert (balance(zhang), balance(zhang, "inLieu")) == balances
    annual = leave_type("annual")
    annual.balance, annual.unit = "none", "hours"
    save_leave_type(OPERATOR, annual)


def test_it_keeps_a_punch_in_one_month_when_the_next_days_shift_moves(zhang):
    plan(zhang, {"2026-12-01": "02:00-10:00"})
    days = call(zhang, "listAttendanceDays", startDate="2026-11-30", endDate="2026-12-01")["items"]
    assert [(each["closed"], len(each["punches"])) for each in days] == [(True, 2), (False, 0)]


def test_it_lets_leave_that_runs_on_from_a_closed_month_be_changed_after_it(people, hr):
    record(people.zhang, "annual", "2026-11-26", "2026-12-01")
    close()
    leave = Request.objects.get()
    assert "changed successfully" in change(hr, leave, end_date="2026-12-02")
    assert "has 2 days left" in change(hr, leave, end_date="2026-12-03")
    assert "changed successfully" in change(hr, leave, end_date="2026-11-30")
    assert CLOSED in change(hr, leave, end_date="2026-11-27")
    assert balance(people.zhang)["used"] == 3


def test_it_keeps_leave_in_a_closed_month_that_a_changed_shift_no_longer_meets(people, hr):
    record(people.zhang, "personal", f"{MONDAY} 16:00", f"{MONDAY} 18:00")
    close()
    change(hr, Policy.current().default_shift, hours="06:00-14:00")
    moved = {"start_date": "2026-12-07", "end_date": "2026-12-07", "start_time": "10:00"}
    assert CLOSED in change(hr, Request.objects.get(), **moved)


def test_it_closes_and_reopens_in_the_admin_and_records_who_did(people, hr):
    def close_in_admin(when):
        return said(hr.post(admin_url(ClosedMonth, "task"), {"month": when}))

    assert "not a month" in close_in_admin("soon")
    assert close_in_admin(MONTH) == "2026-11 is closed. Absent days: 105. Missing punches: 0."
    closed = ClosedMonth.objects.get()
    with refused("Only HR"):
        closing.reopen_month(people.manager, closed.month)
    assert hr.post(admin_url(ClosedMonth, "delete", closed.pk), {"post": "yes"}).status_code == 403
    assert hr.post(admin_url(ClosedMonth, "change", closed.pk), {}).status_code == 403

    assert act(hr, "reopen", closed) == "2026-11 is open again."
    record(people.zhang, "sick", MONDAY)
    assert part(day(people.zhang), ["status", "closed"]) == {"status": "leave", "closed": False}
    assert close()["absentDays"] == 104
    assert list(closed.history.order_by("history_id").values_list("is_closed", "history_user__username")) == [
        (True, "hr"),
        (False, "hr"),
        (True, None),
    ]
