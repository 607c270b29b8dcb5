from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from meetingrooms.models import Room
from tests.meetingrooms.helpers import close
from tests.support.clients.browsing import PHONE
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


def test_it_invites_to_a_series_and_an_invitee_declines_from_the_notice(people, day, visit):
    page = visit(people.zhang, f"/rooms/week/?room=A301&date={day}", width=PHONE)
    page.get_by_role("link", name="Book a room").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Invitees").fill("王芳，李")
    dialog.get_by_role("button", name="李四 E10087").click()
    expect(dialog.get_by_label("Invitees")).to_have_value("王芳， 李四 (E10087), ")
    dialog.get_by_label("Repeat", exact=True).select_option("weekly")
    for weekday in ("Tue", "Thu"):
        dialog.get_by_label(weekday, exact=True).check()
    dialog.get_by_label("Repeat until").fill(str(timezone.localdate() + timedelta(days=30)))
    dialog.get_by_role("button", name="Book", exact=True).click()
    expect(page.get_by_role("status").first).to_contain_text("meetings in all")
    expect(page.locator(".listed").first).to_contain_text("09:00–10:00")
    assert "/rooms/week/?room=A301" in page.url

    invitee = visit(people.li, "/notifications/", width=PHONE)
    invitee.get_by_role("link", name="Invitation").click()
    expect(invitee.locator(".entry")).to_contain_text("Every Tuesday, Thursday")
    with invitee.expect_download() as download:
        invitee.get_by_role("link", name="whole series").click()
    assert download.value.path().read_text().count("BEGIN:VEVENT") == len(booked(people.wang)) > 1
    invitee.get_by_role("link", name="Decline").click()
    invitee.get_by_label("All that are still to come").check()
    invitee.get_by_role("button", name="Decline").click()
    expect(invitee.get_by_role("link", name="Attend after all")).to_be_visible()
    assert booked(people.li) == []


def test_it_keeps_the_filters_through_actions_and_a_change_of_language(people, day, visit):
    page = visit(people.zhang, f"/rooms/?date={day}&seats=10&equipment=projector")
    page.locator(".cell", has_text="Book A301 from 14:30").click()
    expect(page.get_by_role("dialog").get_by_label("Number of people")).to_have_value("10")
    page.get_by_role("dialog").get_by_role("button", name="Book", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("Booked A301")
    page.get_by_role("button", name="Make an address").click()
    expect(page.get_by_role("status")).to_contain_text("The address is ready")
    page.get_by_role("button", name="中文").click()
    expect(page.locator("[name=equipment]")).to_have_value("投影仪")
    expect(page.locator("[name=seats]")).to_have_value("10")
    expect(page.locator(".timeline .room")).to_have_count(2)


def test_it_shows_a_closure_a_refusal_and_a_failure_in_view_on_a_phone(people, day, visit):
    close(Room.objects.get(code="A101"), f"{day} 09:00", f"{day} 09:30", reason="Painting")
    page = visit(people.hr, f"/rooms/?date={day}", width=PHONE, expected="ERR_INTERNET_DISCONNECTED|htmx:")
    page.set_viewport_size({"width": PHONE, "height": 560})
    expect(page.locator("p", has_text="09:00–09:30 Closed Painting")).to_be_visible()
    page.get_by_role("link", name="Book a room").first.click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("button", name="Book", exact=True).click()
    expect(dialog.get_by_role("alert")).to_be_in_viewport(ratio=0.99)
    expect(dialog.locator(".alternatives")).to_be_in_viewport(ratio=0.99)
    page.context.set_offline(True)
    dialog.get_by_role("button", name="Book", exact=True).click()
    expect(page.locator("#toast:popover-open")).to_contain_text("cannot be reached")
