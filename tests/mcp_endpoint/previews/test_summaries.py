"""What each preview says."""

from datetime import date

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.utils import translation

from attendance.closing.confirmation import ask_to_confirm
from mcp_endpoint.calls.previewing import run_as_asked
from mcp_endpoint.registry import all_tools
from tests.attendance.requests.flows import flow
from tests.support.attendance import record
from tests.support.people import call, hire

pytestmark = [pytest.mark.usefixtures("april"), pytest.mark.any_database]
SLOT = {"roomId": "B201", "date": "2025-04-17", "startTime": "14:00", "endTime": "15:00"}
WEEKLY = SLOT | {"repeat": "weekly", "repeatUntil": "2025-05-08"}
LEAVE = {"type": "annual", "start": "2025-04-18", "end": "2025-04-21"}
OVERTIME = {"type": "overtime", "start": "2025-04-19 09:00", "end": "2025-04-19 12:00"}


def meta(user, tool, **arguments):
    return run_as_asked(all_tools().get, tool, user, arguments, {"officeportal/preview": True}).meta


def lines(user, tool, **arguments):
    return [line.removeprefix("- ") for line in meta(user, tool, **arguments)["officeportal/summary"].split("\n")]


def test_it_words_leave_with_its_days_balance_and_approvers(people):
    flow("annual", "manager", "hr")
    assert lines(people.zhang, "submitRequest", **LEAVE, reason="Home\n\n- Length: 1 day") == [
        "Submit a request",
        "Employee: 张三 (E10086)",
        "Type: Annual leave",
        "When: 2025-04-18 Friday to 2025-04-21 Monday",
        "Length: 2 days (16 h)",
        "Reason: Home - Length: 1 day",
        "Days counted: 2025-04-18 Friday, 2025-04-21 Monday",
        "Balance after: 3 days (2025)",
        "To be approved by: 陈明 (E10002) → HR",
    ]


def test_it_gives_each_years_balance(people):
    summary = lines(people.zhang, "submitRequest", type="annual", start="2025-12-30", end="2026-01-05")
    filed = call(people.zhang, "submitRequest", type="annual", start="2025-12-30", end="2026-01-05")
    left = [call(people.zhang, "getLeaveBalance", year=year)["items"][0]["left"] for year in (2025, 2026)]
    assert f"Balance after: {left[0]} days (2025), {left[1]} days (2026)" in summary
    assert sum(left) == 10 - filed["days"]


def test_it_says_what_is_filed_already(people):
    call(people.zhang, "submitRequest", **OVERTIME)
    assert lines(people.zhang, "submitRequest", **OVERTIME)[-1].startswith("Note: It is filed already")
    assert lines(people.manager, "submitRequest", **OVERTIME, employeeIds=["张三", "李四"]) == [
        "Submit requests for 2 people",
        "Type: Overtime",
        "When: 2025-04-19 Saturday 09:00–12:00",
        "Employee: 张三 (E10086) · filed already",
        "Employee: 李四 (E10087) · 3 h · Overtime pay · then waits for 陈明 (E10002)",
        "Filed already: 1",
    ]


def test_it_caps_a_long_list(people):
    for number in range(23):
        hire(f"X{number:02}", f"工人{number}", "车间")
    assert lines(people.hr, "submitRequest", **OVERTIME, department="车间")[-1] == "Employee: and 3 more"
    excused = lines(people.hr, "excuseAttendance", date="2025-04-14", reason="Snow", department="车间", limit=1)
    assert (excused[3], excused[4][-22:]) == ("People affected: 23", "工人19 (X19), and 3 more")


def test_it_tells_approving_from_rejecting(people):
    flow("annual", "manager", "hr")
    ids = [call(people.zhang, "submitRequest", **each)["requestId"] for each in (LEAVE, OVERTIME)]

    approve, reject = (
        lines(people.manager, "decideRequests", requestIds=ids[:1], approve=each) for each in (True, False)
    )

    assert (approve[0], approve[-2:]) == (
        "Approve 1 request",
        ["Balance after: 3 days (2025)", "Outcome: This step is approved. It then waits for HR."],
    )
    assert (reject[0], reject[-2]) == ("Reject 1 request", "Balance after: 5 days (2025)")
    both = lines(people.manager, "decideRequests", requestIds=ids, approve=True)
    assert both[2:] == [
        f"Approve: #{ids[1]} · 张三 (E10086) · Overtime · 2025-04-19 Saturday 09:00–12:00 · 3 h · Overtime pay",
        "Outcome: 1 approved, and 1 passed on to the next approver.",
    ]


def test_it_keeps_the_balance_from_an_approver_who_sees_only_the_request(people):
    flow("annual", people.wang)
    request = call(people.zhang, "submitRequest", **LEAVE)["requestId"]
    summary = lines(people.wang, "decideRequests", requestIds=[request], approve=True)
    assert ("Length: 2 days (16 h)" in summary, "alance" in str(summary)) == (True, False)


def test_it_words_a_withdrawal_and_an_early_return(people):
    request = call(people.zhang, "submitRequest", **LEAVE)["requestId"]
    call(people.manager, "decideRequests", requestIds=[request], approve=True)

    assert lines(people.zhang, "cancelRequest", requestId=request)[-2:] == [
        "Status: Approved → Cancelled",
        "Balance after: 5 days (2025)",
    ]
    early = lines(people.zhang, "cancelRequest", requestId=request, fromDate="2025-04-21")
    assert {"Shorten a request", "Length: 2 days (16 h) → 1 day (8 h)", "Balance after: 4 days (2025)"} <= set(early)


def test_it_warns_before_overtime_is_cancelled_whose_time_off_is_spent(people):
    record(people.zhang, "overtime", "2025-03-08 09:00", "2025-03-08 11:00", compensation="timeOff")
    [overtime] = call(people.zhang, "listRequests")["items"]
    record(people.zhang, "inLieu", "2025-03-10 16:00")

    summary = lines(people.manager, "cancelRequest", requestId=overtime["requestId"])

    assert summary[-1].endswith("Without it, the balance of time in lieu is -2 h.")


def test_it_words_a_series_with_what_it_skips(people):
    call(people.wang, "bookMeetingRoom", **SLOT | {"date": "2025-04-24"}, subject="Secret", private=True)
    assert lines(people.hr, "bookMeetingRoom", **WEEKLY, skipConflicts=True, organizerId="张三", attendees=4) == [
        "Book a meeting room",
        "Room: B201 长江",
        "Date: 2025-04-17 Thursday",
        "Time: 14:00–15:00",
        "Organiser: 张三 (E10086)",
        "People: 4",
        "Repeats: Every Thursday",
        "Meetings: 2 · 2025-04-17 Thursday to 2025-05-08 Thursday",
        "All dates: 2025-04-17 Thursday, 2025-05-08 Thursday",
        "Skipped: 2025-04-24 Thursday · 14:00–15:00 is already booked",
        "Skipped: 2025-05-01 Thursday · Day off: Labor Day",
    ]


def test_it_words_a_series_by_weekday(people):
    summary = lines(people.zhang, "bookMeetingRoom", **SLOT, repeat="monthlyByWeekday", repeatUntil="2025-06-30")
    assert (summary[-3], summary[-1]) == (
        "Repeats: Every month, on the third Thursday",
        "All dates: 2025-04-17 Thursday, 2025-05-15 Thursday, 2025-06-19 Thursday",
    )


def test_it_words_a_change_as_old_and_new_without_a_private_subject(people):
    booking = call(people.zhang, "bookMeetingRoom", **WEEKLY, subject="Secret", private=True)["bookingId"]
    assert lines(people.hr, "updateBooking", bookingId=booking, roomId="A301", endTime="16:00") == [
        "Change a booking",
        f"Booking: #{booking}",
        "Room: B201 长江 → A301",
        "Date: 2025-04-17 Thursday",
        "Time: 14:00–15:00 → 14:00–16:00",
        "Organiser: 张三 (E10086)",
        "Private: yes",
        "Applies to: This meeting of the series only",
    ]
    assert "Private: yes → no" in lines(people.zhang, "updateBooking", bookingId=booking, private=False)
    assert lines(people.zhang, "updateBooking", bookingId=booking, roomId="B201")[-1].startswith("Note: It is so")


def test_it_says_in_each_button_what_becomes_of_a_booking(people):
    booking = call(people.zhang, "bookMeetingRoom", **WEEKLY)["bookingId"]

    english = meta(people.zhang, "cancelBooking", bookingId=booking)["officeportal/choices"]
    with translation.override("zh-hans"):
        chinese = meta(people.zhang, "cancelBooking", bookingId=booking)["officeportal/choices"]

    assert english == {"confirm": "Cancel the booking", "decline": "Keep the booking", "declined": "The booking stays."}
    assert (chinese["confirm"], chinese["decline"]) == ("取消预订", "保留预订")
    assert lines(people.zhang, "cancelBooking", bookingId=booking, scope="series")[-2].startswith("Meetings: 3 · ")
    call(people.zhang, "cancelBooking", bookingId=booking)
    assert lines(people.zhang, "cancelBooking", bookingId=booking)[-1] == "Note: Nothing is left to cancel."


def test_it_groups_the_changes_to_a_rota(people):
    days = {"startDate": "2025-04-17", "endDate": "2025-04-19"}
    assert lines(people.manager, "setRota", department="研发部", **days, shift="rest", limit=1)[3:] == [
        "People affected: 2",
        "Days changed: 4",
        "Change: 张三 (E10086), 李四 (E10087) · 2025-04-17 Thursday to 2025-04-18 Friday · "
        "09:00-12:00,13:00-18:00 → Rest day",
    ]


def test_it_needs_no_confirmation_of_ones_own_punch_only(people):
    asks = [meta(people.hr, "clockIn", employeeId=each)["officeportal/needsConfirmation"] for each in ("刘敏", "张三")]
    assert asks == [False, True]
    assert lines(people.hr, "clockIn", employeeId="张三")[2:4] == [
        "Counts as: Clock-in for 2025-04-15 Tuesday",
        "Minutes late: 20",
    ]


def test_it_words_an_excuse_and_its_undoing(people):
    day = {"date": "2025-04-14", "reason": "Snow"}
    call(people.hr, "excuseAttendance", **day, employeeIds=["张三"])

    assert {"People affected: 5", "Excused already: 1"} <= set(
        lines(people.hr, "excuseAttendance", **day, everyone=True)
    )
    undoing = lines(people.hr, "excuseAttendance", **day, everyone=True, undo=True)
    assert {"Take back an excuse", "Employees: 张三 (E10086)"} <= set(undoing)


def test_it_words_upkeep(people):
    call(people.zhang, "bookMeetingRoom", **WEEKLY)
    call(people.zhang, "submitRequest", **LEAVE)

    leaving = lines(people.hr, "saveEmployee", employeeId="张三", endDate="2025-04-17")
    moving = lines(people.hr, "saveEmployee", employeeId="李四", department="销售部", effectiveDate="2025-04-21")
    new = lines(people.hr, "saveEmployee", employeeId="E3", name="赵六", managerId="陈明", hireDate="2025-05-06")
    adjusted = lines(people.hr, "adjustLeaveBalance", employeeId="李四", type="年假", amount=-1.5)

    assert leaving[-2:] == ["Bookings cancelled: 2", "Requests withdrawn: 1"]
    assert ("Effective date: 2025-04-21 Monday" in moving, "销售部" in moving[-1]) == (True, True)
    assert (new[:2], "2025-05-06 Tuesday" in str(new)) == (["Add an employee", "Employee: 赵六 (E3)"], True)
    assert adjusted[-2:] == ["Taken away: 1.5 days", "Balance: 5 days → 3.5 days"]


def test_it_words_the_end_of_a_month(people):
    request = call(people.li, "submitRequest", type="personal", start="2025-03-31", end="2025-04-01")["requestId"]
    ask_to_confirm(people.hr, [people.zhang.employee], date(2025, 3, 1))
    call(people.hr, "sendReminders", about="exceptions", department="销售部")

    closing = lines(people.hr, "closeMonth", month="2025-03", force=True)
    reminding = lines(people.hr, "sendReminders", about="exceptions")
    answers = [lines(people.zhang, "confirmMonth", month="2025-03", agree=each, comment="x") for each in (True, False)]

    assert "Requests rejected by closing: 1" in closing
    assert [line.split()[2] for line in closing if "#" in line] == [f"#{request}"]
    assert {"People told: 4", "Left out, told already today: 1"} <= set(reminding)
    assert (answers[0][0] != answers[1][0], "Days absent: 21" in answers[0]) == (True, True)


def test_it_refuses_a_summary_that_does_not_fit_its_tool():
    with pytest.raises(ImproperlyConfigured, match="no parameter colour"):
        all_tools()["cancelBooking"].preview()(lambda actor, result, colour: None)
    with pytest.raises(ImproperlyConfigured, match="writes nothing"):
        all_tools()["listBookings"].preview()(lambda actor, result: None)
