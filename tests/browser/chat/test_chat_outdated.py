"""Cards whose booking or request has changed since they were drawn."""

from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.people import call
from tests.support.stand_ins.model_server import calls, calls_all, says

pytestmark = pytest.mark.any_database
MARK = "Changed since"


def confirm(chat, message):
    chat.ask(message)
    chat.ask("yes")


def now_and_after_a_reload(chat):
    yield
    chat.page.reload()
    yield


@pytest.mark.parametrize(
    ("tool", "change"), [("cancelBooking", {}), ("updateBooking", {"startTime": "16:00", "endTime": "17:00"})]
)
def test_it_marks_each_older_card_of_a_booking(people, chat, model, slot, tool, change):
    call(people.zhang, "bookMeetingRoom", **slot | {"startTime": "10:00", "endTime": "11:00"}, subject="Stays")
    reads = calls_all(("listBookings", {}), ("queryRoomSchedule", {"roomId": "A101", "date": slot["date"]}))
    chat = chat(calls("bookMeetingRoom", **slot, subject="Goes"), reads, says("Booked."))
    confirm(chat, "Book")
    booking = call(people.zhang, "listBookings")["items"][1]["bookingId"]
    model.script(calls(tool, bookingId=booking, **change), says("Done."))
    earlier = chat.page.locator(".turn").nth(1)
    expect(earlier.locator(".timeline")).to_be_visible()

    confirm(chat, "Alter that one")

    for _ in now_and_after_a_reload(chat):
        expect(earlier.locator(".entry", has_text="Goes")).to_contain_text([MARK] * 3)
        # Only its title is left, which leads to the meeting as it is now.
        expect(earlier.locator(".entry", has_text="Goes").locator("a, button")).to_have_text(["Goes"] * 3)
        expect(earlier.locator(".entry", has_text="Stays").locator(".actions")).to_have_count(2)
        expect(earlier.locator(".timeline")).to_be_hidden()
        expect(chat.page.get_by_text(MARK)).to_have_count(3)


def test_it_marks_a_meeting_of_a_series_that_was_changed_elsewhere(people, chat, slot):
    until = str(date.fromisoformat(slot["date"]) + timedelta(weeks=8))
    chat = chat(calls("bookMeetingRoom", **slot, repeat="weekly", repeatUntil=until), says("Booked."))
    confirm(chat, "Book")
    last = call(people.zhang, "listBookings")["items"][-1]["bookingId"]
    call(people.zhang, "updateBooking", bookingId=last, startTime="16:00", endTime="17:00")

    chat.page.reload()

    expect(chat.page.locator(".card summary", has_text="meetings in all")).to_contain_text(MARK)
    expect(chat.page.locator(".changed")).to_have_count(1)
    chat.page.get_by_role("link", name="Cancel", exact=True).click()
    chat.page.locator("#dialog form button:not([type=button])").click()
    expect(chat.page.locator(".entry")).to_contain_text(MARK)


@pytest.mark.parametrize(
    ("tool", "role", "status"), [("decideRequests", "manager", "Approved"), ("cancelRequest", "zhang", "Cancelled")]
)
def test_it_marks_each_older_card_of_a_request(people, chat, tool, role, status):
    first, second = (
        call(people.zhang, "submitRequest", type="personal", start=day)["requestId"]
        for day in ("2025-03-10", "2025-03-11")
    )
    whose = {"employeeId": "E10086"}
    reads = calls_all(("listRequests", whose), ("checkAttendance", whose | {"month": "2025-03"}))
    change = {"requestIds": [first], "approve": True} if role == "manager" else {"requestId": first}
    chat = chat(reads, says("Two."), calls(tool, **change), says("Done."), user=getattr(people, role))
    chat.ask("List")
    earlier = chat.page.locator(".turn").first

    confirm(chat, "Settle the first")

    for _ in now_and_after_a_reload(chat):
        expect(earlier.locator(f"[data-request='{first}']")).to_contain_text(f"{status} {MARK}")
        expect(earlier.locator(f"[data-request='{first}']").locator("a, button, summary")).to_have_count(0)
        expect(earlier.locator(f"[data-request='{second}'] .actions")).to_have_count(1)
        expect(earlier.locator("[data-tool=checkAttendance]").get_by_text(MARK)).to_have_count(1)
        expect(chat.page.get_by_text(MARK)).to_have_count(2)
