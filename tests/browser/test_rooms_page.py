from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from tests.support.people import call
from tests.support.rooms import make_rooms

pytestmark = pytest.mark.any_database


@pytest.fixture
def day(people):
    make_rooms()
    return str(timezone.localdate() + timedelta(days=2))


def booked(user):
    return [(each["roomId"], each["startTime"], each["endTime"]) for each in call(user, "listBookings")["items"]]


def test_it_books_a_free_slot_then_changes_and_cancels_it(people, day, visit):
    page = visit(people.zhang, f"/rooms/?date={day}")
    dialog = page.get_by_role("dialog")
    page.locator(".cell", has_text="Book A301 from 14:30").click()
    expect(dialog.get_by_label("Subject")).to_be_focused()
    page.keyboard.type("Review")
    page.keyboard.press("Enter")
    expect(page.locator(".taken.mine")).to_contain_text("Review")
    assert booked(people.zhang) == [("A301", "14:30", "15:30")]

    page.get_by_role("link", name="Change", exact=True).click()
    dialog.get_by_label("End time").fill("16:00")
    dialog.get_by_role("button", name="Save the change").click()
    expect(page.get_by_role("status")).to_contain_text("14:30–16:00")

    page.get_by_role("link", name="Cancel", exact=True).click()
    dialog.get_by_role("button", name="Cancel the booking").click()
    expect(page.get_by_role("status")).to_have_text("1 booking cancelled")
    assert booked(people.zhang) == []


def test_it_offers_another_room_when_the_slot_was_taken_meanwhile(people, day, visit):
    page = visit(people.zhang, f"/rooms/?date={day}")
    page.locator(".cell", has_text="Book A101 from 08:00").press("Enter")
    call(people.wang, "bookMeetingRoom", roomId="A101", date=day, startTime="08:00", endTime="09:00")
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("button", name="Book", exact=True).click()
    expect(dialog.get_by_role("alert")).to_contain_text("08:00")
    dialog.get_by_role("button", name="A301 · 08:00–09:00").click()
    expect(page.get_by_role("status")).to_contain_text("Booked A301")
    assert booked(people.zhang) == [("A301", "08:00", "09:00")]
