import pytest
from django.utils import timezone
from playwright.sync_api import expect

from assistant.models import PendingAction, Turn
from meetingrooms.models import Booking
from tests.support.clients.browsing import DESK, PHONE, accessibility_faults, sideways_overflow
from tests.support.clients.chat_page import ChatPage
from tests.support.people import call
from tests.support.stand_ins.model_server import calls, calls_all, says

pytestmark = pytest.mark.any_database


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
    expect(chat.page.locator(".action dt:text-is('Subject') + dd")).to_have_text("周会")
    assert Booking.objects.count() == 0
    chat.confirm.dblclick()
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
    expect(second.confirm).to_be_visible()
    second.button("Do not book").click()
    expect(second.page.locator(".action .badge")).to_have_text("Nothing was booked.")
    second.finish()
    first.confirm.click()
    expect(first.page.locator(".action .badge")).to_have_text("Nothing was booked.")
    assert Booking.objects.count() == 0


def test_it_shows_that_a_confirmation_has_expired(chat, slot):
    chat = chat(calls("bookMeetingRoom", **slot), says("Too late."))
    chat.ask("Book it")
    PendingAction.objects.update(expires_at=timezone.now())
    chat.confirm.click()
    expect(chat.page.locator(".action .badge")).to_have_text("Expired, ask again")
    assert Booking.objects.count() == 0


def test_it_offers_another_slot_when_the_room_is_taken(people, chat, slot):
    call(people.li, "bookMeetingRoom", **slot)
    chat = chat(calls("bookMeetingRoom", **slot), says("Booked another."))
    chat.send("Book it")
    expect(chat.page.get_by_role("heading", name="Please choose")).to_be_visible()
    chat.page.get_by_role("combobox").select_option(index=1)
    chat.button("Submit").click()
    chat.finish()
    chat.confirm.click()
    expect(chat.answers).to_have_text(["Booked another."])
    assert Booking.objects.count() == 2


def test_it_shows_no_card_for_a_name_looked_up_on_the_way(chat):
    look_up = calls("findEmployees", query="张三")
    chat = chat(look_up, says("Found."), look_up, calls("checkAttendance", month="2025-03"), says("Checked."))
    chat.ask("Who is he?")
    chat.ask("And his month?")
    assert [card.is_visible() for card in chat.page.locator(".call > .card").all()] == [True, False, True]


def test_it_scrolls_to_a_confirmation_below_a_tall_card(chat, slot):
    chat = chat(calls("checkAttendance", month="2025-03"), calls("bookMeetingRoom", **slot), width=PHONE)
    chat.ask("Check, then book")
    expect(chat.confirm).to_be_in_viewport()


@pytest.fixture
def requests(people):
    """Two that wait for the manager."""
    for user in (people.zhang, people.li):
        call(user, "submitRequest", type="personal", start="2025-03-10")


def status_of_request(user):
    [request] = call(user, "listRequests", employeeId=user.employee.code)["items"]
    return request["status"], request.get("comment") or ""


def test_it_approves_and_rejects_on_a_card_while_the_answer_goes_on(people, chat, requests, gate):
    chat = chat(calls("listRequests", toDecide=True), says("Two ", gate, "wait."), user=people.manager)
    zhang, li = (chat.page.locator(".request", has_text=name) for name in ("张三", "李四"))
    chat.send("What waits?")
    zhang.get_by_role("button", name="Approve").dblclick()
    expect(zhang).to_contain_text("Approved")
    li.get_by_text("Reject", exact=True).click()
    li.get_by_role("textbox").fill("人手不够")
    gate.set()
    chat.finish()
    expect(zhang).to_contain_text("Approved")
    expect(li.get_by_role("textbox")).to_be_focused()
    chat.page.keyboard.press("Enter")
    expect(li).to_contain_text("Rejected")
    assert [status_of_request(people.zhang), status_of_request(people.li)] == [
        ("approved", ""),
        ("rejected", "人手不够"),
    ]


def test_it_takes_no_second_click_of_a_double_click_as_an_approval(people, chat, requests):
    chat = chat(calls("listRequests", toDecide=True), says("Two wait."), user=people.manager)
    chat.ask("What waits?")
    zhang, li = (chat.page.locator(".request", has_text=name) for name in ("张三", "李四"))
    zhang.get_by_role("button", name="Approve").dispatch_event("click", {"detail": 2})
    li.get_by_role("button", name="Approve").click()
    expect(li).to_contain_text("Approved")
    assert status_of_request(people.zhang) == ("pending", "")


def test_it_drops_a_rows_refresh_that_a_decision_has_overtaken(people, chat, requests):
    chat = chat(calls("listRequests", toDecide=True), says("Two wait."), user=people.manager)
    held = []
    chat.page.route(lambda url: "shown=" in url, lambda route: held.append(route))
    with chat.page.expect_request(lambda request: "shown=" in request.url):
        chat.ask("What waits?")
    rows = chat.page.locator(".request")
    for row in rows.all():
        row.get_by_role("button", name="Approve").click()
        expect(row).to_contain_text("Approved")

    with chat.page.expect_request_finished(lambda request: "shown=" in request.url):
        held[0].continue_()
    chat.page.wait_for_timeout(200)

    expect(rows).to_have_count(2)


def test_it_counts_down_the_waiting_requests_after_a_decision_in_words(people, chat, requests):
    [request] = call(people.zhang, "listRequests")["items"]
    decision = calls("decideRequests", requestIds=[request["requestId"]], approve=True)
    chat = chat(decision, says("Approved."), user=people.manager)
    chat.ask("Approve Zhang's")
    expect(chat.page.locator("#waiting")).to_have_text("2")
    chat.confirm.click()
    expect(chat.page.locator("#waiting")).to_have_text("1")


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
