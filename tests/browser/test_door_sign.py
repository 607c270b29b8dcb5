import pytest
import zxingcpp
from playwright.sync_api import expect

from meetingrooms.models import Booking, Room, Sign
from tests.support.clients.browsing import PHONE, sideways_overflow
from tests.support.people import call
from tests.support.rooms import book_under_way

pytestmark = pytest.mark.any_database

_GREY_PIXELS = """(image) => {
  const context = new OffscreenCanvas(300, 300).getContext("2d");
  context.drawImage(image, 0, 0, 300, 300);
  return [...context.getImageData(0, 0, 300, 300).data].filter((_value, index) => index % 4 === 0);
}"""


def scan(tablet):
    pixels = bytes(tablet.locator("figure img").evaluate(_GREY_PIXELS))
    return zxingcpp.read_barcode(memoryview(pixels).cast("B", (300, 300))).text


@pytest.fixture
def meeting(people):
    booking_id = book_under_way(people.zhang, subject="Secret", private=True)
    call(people.zhang, "updateBooking", bookingId=booking_id, invitees=["李四"])
    return booking_id


@pytest.fixture
def tablet(meeting, visit):
    page = visit(None, "/healthz", expected="404|ERR_INTERNET_DISCONNECTED")
    page.clock.install()
    page.goto(f"/rooms/signs/{Sign.objects.create(room=Room.objects.get(), language='en').secret}")
    return page


def wait_until(tablet, selector, text):
    """Lets the sign's own timers run, a refresh at a time."""
    for _refresh in range(100):
        if text in " ".join(tablet.locator(f"{selector}:visible").all_inner_texts()):
            return
        tablet.clock.run_for(5_000)
        tablet.wait_for_timeout(200)
    pytest.fail(f"The sign never showed “{text}”.")


def test_it_checks_in_and_books_from_the_code_and_follows_by_itself(people, meeting, tablet, visit):
    expect(tablet.locator(".now")).to_contain_text("Check-in needed")
    address = scan(tablet)
    assert Sign.objects.get().secret not in address
    phone = visit(people.li, address, width=PHONE)
    phone.get_by_role("button", name="Check in").click()
    expect(phone.get_by_role("status")).to_contain_text("Checked in. C1 is yours")
    assert (phone.url, sideways_overflow(phone)) == (address, 0)
    wait_until(tablet, ".now", "Checked in")
    assert "Secret" not in tablet.content()

    call(people.zhang, "cancelBooking", bookingId=meeting)
    wait_until(tablet, ".now", "Free until 24:00")
    phone.reload()
    phone.get_by_role("link", name="Book it now").click()
    phone.get_by_role("dialog").get_by_role("button", name="Book", exact=True).click()
    expect(phone.get_by_role("status")).to_contain_text("Booked C1")
    assert Booking.objects.live().get(organizer=people.li).checked_in_at


def test_it_says_when_it_has_lost_contact_and_when_it_is_revoked(tablet):
    tablet.context.set_offline(True)
    wait_until(tablet, ".lost", "No contact with the portal")
    expect(tablet.locator(".now")).to_be_hidden()
    tablet.context.set_offline(False)
    wait_until(tablet, ".now", "In use")
    Sign.objects.all().delete()
    wait_until(tablet, ".now", "no longer works")
    assert "C1" not in tablet.locator("body").inner_text()
