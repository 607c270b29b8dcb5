from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from assistant.models import PendingAction, Turn
from meetingrooms.models import Booking
from tests.support.browsing import DESK, PHONE, accessibility_faults, sideways_overflow
from tests.support.chat_page import ChatPage
from tests.support.model_server import calls, calls_all, says
from tests.support.people import call, hire
from tests.support.rooms import make_rooms


@pytest.fixture
def slot(people):
    make_rooms()
    day = timezone.localdate() + timedelta(days=2)
    return {"roomId": "A101", "date": str(day), "startTime": "14:00", "endTime": "15:00"}


def test_it_answers_a_suggestion_with_a_step_and_a_card(people, visit):
    chat = ChatPage(visit(people.zhang))
    expect(chat.page.locator(".footnote")).to_contain_text("built-in interpreter")
    expect(chat.button("Which requests are waiting for my approval?")).to_have_count(0)
    chat.button("How is my attendance this month?").press("Enter")
    expect(chat.page.locator(".call .card")).to_contain_text("张三")
    chat.finish()
    chat.page.locator(".step summary").press("Enter")
    expect(chat.page.locator(".step pre").last).to_be_visible()
    expect(chat.page.locator(".step pre").last).to_contain_text('"employeeId": "E10086"')


def test_it_keeps_a_confirmation_over_a_reload_and_acts_once(chat, slot):
    chat = chat(calls("bookMeetingRoom", **slot, subject="周会"), says("Booked."))
    expect(chat.page.locator(".footnote")).to_contain_text("Answered by scripted")
    chat.ask("Book it")
    chat.page.reload()
    expect(chat.page.locator(".action")).to_contain_text("周会")
    assert Booking.objects.count() == 0
    chat.button("Confirm").dblclick()
    expect(chat.answers).to_have_text(["Booked."])
    chat.finish()
    expect(chat.page.locator(".action .badge")).to_have_text("Confirmed")
    expect(chat.page.locator("#problem")).to_be_hidden()
    assert (Booking.objects.count(), Turn.objects.count()) == (1, 2)


def test_it_catches_up_when_another_tab_has_decided(chat, slot):
    first = chat(calls("bookMeetingRoom", **slot), says("Left alone."))
    first.ask("Book it")
    second = ChatPage(first.page.context.new_page())
    second.page.goto(first.page.url)
    expect(second.button("Confirm")).to_be_visible()
    second.button("Cancel").click()
    expect(second.page.locator(".action .badge")).to_have_text("Cancelled, nothing was done")
    second.finish()
    first.button("Confirm").click()
    expect(first.page.locator(".action .badge")).to_have_text("Cancelled, nothing was done")
    assert Booking.objects.count() == 0


def test_it_shows_that_a_confirmation_has_expired(chat, slot):
    chat = chat(calls("bookMeetingRoom", **slot), says("Too late."))
    chat.ask("Book it")
    PendingAction.objects.update(expires_at=timezone.now())
    chat.button("Confirm").click()
    expect(chat.page.locator(".action .badge")).to_have_text("Expired, ask again")
    assert Booking.objects.count() == 0


def test_it_approves_a_request_from_a_card(people, chat):
    start = timezone.localdate().replace(day=1) - timedelta(days=20)
    call(people.zhang, "submitRequest", type="personal", start=str(start), end=str(start + timedelta(days=12)))
    chat = chat(calls("listRequests", toDecide=True), says("One waits."), user=people.manager)
    chat.ask("What waits?")
    chat.page.locator(".call").get_by_role("button", name="Approve").click()
    expect(chat.page.locator(".call .card")).to_contain_text("Approved")
    assert [each["status"] for each in call(people.zhang, "listRequests")["items"]] == ["approved"]


def test_it_shows_markup_from_a_model_a_name_or_a_subject_as_text(chat, model, slot):
    # The model's server is ours and on loopback; the fixture fails the test if the page asks it for anything.
    image = f"{model.url}/p"
    markup = f"<img src={image}>"
    text = f"{markup} ![chart]({image}) [open](javascript:document.title='ran') <script>document.title='ran'</script>"
    author = hire("E30001", markup)
    call(author, "bookMeetingRoom", **slot, subject=text[:100])
    chat = chat(
        calls_all(("queryRoomSchedule", {"roomId": "A101", "date": slot["date"]}), ("findEmployees", {})),
        says(text),
        calls("bookMeetingRoom", **slot | {"roomId": "B201"}, subject=text[:100]),
        user=author,
    )
    chat.ask(text)
    chat.ask("Book another")
    for _ in ("as it streamed", "as it was stored"):
        for place in (".question", ".prose", ".call .card", ".action", ".conversation", ".account"):
            expect(chat.page.locator(place).first).to_contain_text(markup)
        expect(chat.page.locator("main img, aside .conversation img, main script, [href^=javascript]")).to_have_count(0)
        chat.page.reload()


@pytest.mark.parametrize(("language", "width", "theme"), [("zh-hans", PHONE, "light"), ("en", DESK, "dark")])
def test_it_is_accessible_and_fits_the_window(chat, slot, language, width, theme):
    table = "|" + " A wide heading |" * 9 + "\n|" + "---|" * 9 + "\n|" + " 1 |" * 9
    chat = chat(
        calls_all(("checkAttendance", {"month": "2025-03"}), ("checkAttendance", {"employeeId": "E20001"})),
        says(f"## Heading\n\n{table}\n\n[A link](/rooms/) and {'unbroken' * 40}"),
        calls("bookMeetingRoom", **slot),
        language=language,
        width=width,
        theme=theme,
    )
    assert (accessibility_faults(chat.page), sideways_overflow(chat.page)) == ([], 0)
    chat.ask("One")
    chat.ask("Two")
    chat.page.locator(".step summary").first.click()
    assert (accessibility_faults(chat.page), sideways_overflow(chat.page)) == ([], 0)
    assert chat.page.locator("#scroller").evaluate("box => box.scrollWidth - box.clientWidth") == 0
