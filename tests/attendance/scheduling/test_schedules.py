"""Shifts, rotas and the calendar."""

from datetime import date

import pytest

from attendance.models import RotaEntry, ShiftAssignment
from attendance.scheduling import rota, shifts
from officeportal.company import workcalendar
from officeportal.company.models import CalendarOverride
from officeportal.core.errors import PortalError
from tests.attendance.helpers import MONDAY, SATURDAY, TUESDAY, day, month, part, refused
from tests.support.attendance import OPERATOR, plan, record, rota_rows, set_policy, shift, work
from tests.support.people import call


def override(when, is_working):
    workcalendar.save_override(OPERATOR, CalendarOverride(date=date.fromisoformat(when), is_working=is_working))


@pytest.mark.parametrize(
    ("written", "hours"),
    [
        ("9:00~18:00", "09:00-18:00"),
        ("０９：００－１２：００，１３：００－１８：００", "09:00-12:00,13:00-18:00"),
        ("19:30-次日07:30", "19:30-07:30"),
        ("16:00 to 24:00", "16:00-00:00"),
        ("22:00-02:00 03:00-07:00", "22:00-02:00,03:00-07:00"),
    ],
)
def test_it_reads_hours_as_people_write_them(db, written, hours):
    assert shift(written).hours == hours
    assert shift(written) == shift(hours)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("早班", "was not found"),
        ("09:00-25:00", "not a shift's hours"),
        ("09:00-18:60", "not a shift's hours"),
        ("08:00-09:00,10:00-11:00,12:00-13:00,14:00-15:00", "not a shift's hours"),
        ("09:00-13:00,12:00-18:00", "overlap"),
    ],
)
def test_it_refuses_what_is_no_shift(db, written, cause):
    with refused(cause):
        shift(written)


def test_it_puts_the_rota_before_the_usual_shift_and_the_calendar(worker):
    work(worker, "08:00-17:00", TUESDAY)
    plan(worker, {"2026-11-11": "rest", SATURDAY: "10:00-16:00"})
    override("2026-11-12", is_working=False)
    override("2026-11-15", is_working=True)
    week = call(worker, "listAttendanceDays", startDate=MONDAY, endDate="2026-11-15")["items"]
    assert [each["shiftHours"] for each in week] == [
        *("09:00-12:00,13:00-18:00", "08:00-17:00", None, None, "08:00-17:00", "10:00-16:00", "08:00-17:00")
    ]
    assert month(worker)["workDays"] == 21


def test_it_lets_a_bare_date_follow_a_change_of_shift(worker):
    record(worker, "personal", MONDAY)
    plan(worker, {MONDAY: "19:30-07:30"})
    assert (day(worker)["leaveDays"], day(worker, TUESDAY)["leaveDays"]) == (1, 0)


def test_it_refuses_overlapping_shifts_however_they_come_about(worker):
    plan(worker, {MONDAY: "20:00-09:00", "2026-11-13": "22:00-10:00"})
    night = shift("20:00-09:00")
    night.hours = "20:00-09:01"
    entry = RotaEntry(employee=worker.employee, date=date(2026, 11, 10), shift=shift("08:00-17:00"))
    for write in (
        lambda: plan(worker, {TUESDAY: "08:59-17:00"}),
        lambda: rota.save_rota_entry(OPERATOR, entry),
        lambda: work(worker, "08:00-17:00"),
        lambda: rota.save_assignment(OPERATOR, ShiftAssignment(employee=worker.employee, shift=entry.shift)),
        lambda: shifts.save_shift(OPERATOR, night),
        lambda: set_policy(default_shift_id=entry.shift_id),
        lambda: override(SATURDAY, is_working=True),
    ):
        with refused("would overlap"):
            write()
    week = call(worker, "listAttendanceDays", startDate=MONDAY, endDate=SATURDAY)["items"]
    assert [(each["shiftHours"] or "")[:11] for each in week] == [
        *("20:00-09:00", "09:00-12:00", "09:00-12:00", "09:00-12:00", "22:00-10:00", "")
    ]


def test_it_judges_a_rota_as_a_whole_and_keeps_its_good_rows(worker):
    entries = {MONDAY: "22:00-10:00", TUESDAY: "rest", "2026-11-12": "22:00-10:00", "2026-11-13": "09:30-18:00"}
    rows = rota_rows(worker, entries | {"2026-11-11": "10:00-19:00"}) + rota_rows(worker, {TUESDAY: "10:00-19:00"})
    outcomes = rota.store_rota(OPERATOR, rows)
    assert [not isinstance(each, PortalError) for each in outcomes] == [True, True, False, False, True, False]
    assert plan(worker, {MONDAY: "22:00-10:00", TUESDAY: "10:00-19:00"}) == ["unchanged", "updated"]


def test_it_tells_holidays_and_make_up_days(worker):
    october = call(worker, "getWorkCalendar", startDate="2026-10-01", endDate="2026-10-31")
    assert october["workDays"] == 18
    assert [each["date"][-2:] for each in october["holidays"] if each["statutory"]] == ["01", "02", "03"]
    assert {"05", "06", "07"} < {each["date"][-2:] for each in october["holidays"]}
    assert [each["date"] for each in october["makeUpDays"]] == ["2026-10-10"]
    assert october["warnings"] == []
    assert part(call(worker, "getWorkCalendar"), ["startDate", "workDays"]) == {
        "startDate": "2026-12-01",
        "workDays": 23,
    }
    assert call(worker, "getWorkCalendar", startDate=SATURDAY)["workDays"] == 0


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("getWorkCalendar", {"startDate": "2060-03-01"}),
        ("listAttendanceDays", {"startDate": "2060-03-01"}),
        ("checkAttendance", {"month": "2060-03"}),
        ("attendanceReport", {"month": "2060-03"}),
    ],
)
def test_it_warns_of_a_year_that_is_not_published(worker, tool, arguments):
    [warning] = call(worker, tool, **arguments)["warnings"]
    assert "make-up working days of 2060 are not known" in warning
