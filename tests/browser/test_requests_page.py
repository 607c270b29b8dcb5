from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from attendance.models import Request
from tests.support.attendance import plan
from tests.support.clients.chat_page import ChatPage
from tests.support.people import PASSWORD, call

pytestmark = pytest.mark.any_database


@pytest.fixture
def waiting(people):
    asked = [(people.zhang, "2025-03-03"), (people.li, "2025-03-04"), (people.li, "2025-03-05")]
    return [call(user, "submitRequest", type="sick", start=day)["requestId"] for user, day in asked]


def decisions():
    return list(Request.objects.order_by("start_date").values_list("status", "comment"))


def test_it_files_a_request_after_a_refusal_and_withdraws_it(people, visit):
    day = str(timezone.localdate() + timedelta(days=3))
    plan(people.zhang, {day: "09:00-18:00"})
    page = visit(people.zhang, "/requests/")
    page.get_by_role("link", name="New request").first.click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Type").select_option("Personal leave")
    dialog.get_by_label("Date", exact=True).fill(day)
    dialog.get_by_label("End date").fill("2025-03-03")
    dialog.get_by_label("Reason").fill("搬家")
    dialog.get_by_role("button", name="Submit").click()
    expect(dialog.get_by_role("alert")).to_be_visible()
    dialog.get_by_label("Length").select_option("First half of the day")
    dialog.get_by_role("button", name="Submit").click()

    request = page.locator(".request")
    expect(request).to_contain_text(f"{day} (first half)")
    expect(request).to_contain_text("搬家")
    request.locator("summary").click()
    request.get_by_role("button", name="Withdraw this request").click()
    expect(request.locator(".badge")).to_have_text("Cancelled")
    expect(request).to_be_focused()
    assert decisions() == [("cancelled", "")]


def test_it_decides_several_at_once(people, waiting, visit):
    page = visit(people.manager, "/requests/")
    expect(page.locator(".navigation .count")).to_have_text("3")
    page.get_by_label("All on this page").check()
    page.get_by_role("checkbox", name="张三").uncheck()
    page.get_by_label("Comment on the ticked requests").fill("早日康复")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Reject ticked").click()
    expect(page.get_by_role("status")).to_have_text("2 requests rejected.")
    expect(page.locator(".navigation .count")).to_have_text("1")
    assert decisions() == [("pending", ""), ("rejected", "早日康复"), ("rejected", "早日康复")]


def test_it_rejects_one_with_a_comment_by_keyboard(people, waiting, visit):
    page = visit(people.manager, "/requests/")
    request = page.locator(".request", has_text="张三")
    request.locator("summary").press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.type("No note")
    page.keyboard.press("Enter")
    expect(request.locator(".badge")).to_have_text("Rejected")
    expect(page.locator(".navigation .count")).to_have_text("2")
    assert decisions()[0] == ("rejected", "No note")


def test_it_says_that_a_request_was_withdrawn_meanwhile(people, waiting, visit):
    request = visit(people.manager, "/requests/").locator(".request", has_text="张三")
    call(people.hr, "cancelRequest", requestId=waiting[0])
    request.get_by_role("button", name="Approve").click()
    expect(request.get_by_role("alert")).to_be_visible()
    expect(request.locator(".badge")).to_have_text("Cancelled")


def test_it_brings_a_stored_card_up_to_date(people, waiting, visit):
    chat = ChatPage(visit(people.manager))
    chat.ask("Which requests are waiting for my approval?")
    call(people.hr, "decideRequests", requestIds=waiting[:1], approve=False)
    chat.page.reload()
    request = chat.page.locator(".request", has_text="张三")
    request.evaluate("row => row.scrollIntoView()")
    expect(request.locator(".badge")).to_have_text("Rejected")
    expect(request).not_to_be_focused()
    expect(chat.page.locator(".request .badge", has_text="Pending")).to_have_count(2)


def test_it_takes_the_first_of_two_refreshes_of_a_card(people, waiting, visit):
    chat, held = ChatPage(visit(people.manager)), []
    chat.ask("Which requests are waiting for my approval?")
    # Away first, so that no refresh of the old page is held.
    address = chat.page.url
    chat.page.goto("about:blank")
    call(people.hr, "decideRequests", requestIds=waiting[:1], approve=False)
    chat.page.route(f"**/requests/{waiting[0]}/?*", lambda route: held.append(route))
    chat.page.goto(address)
    request = chat.page.locator(".request", has_text="张三")
    request.evaluate("row => row.scrollIntoView()")
    # One refresh is for coming into view, and one for being marked as changed.
    for _ in range(200):
        if len(held) < 2:
            chat.page.wait_for_timeout(50)
    assert len(held) == 2
    for route in held:
        with chat.page.expect_request_finished(lambda sent, route=route: sent == route.request):
            route.continue_()
        expect(request.locator(".badge")).to_have_text("Rejected")


def test_it_says_what_to_do_when_the_portal_is_out_of_reach(people, waiting, visit):
    page = visit(people.manager, "/requests/", expected="ERR_INTERNET_DISCONNECTED|htmx:")
    page.context.set_offline(True)
    page.get_by_role("button", name="Approve", exact=True).first.click()
    expect(page.locator("#toast")).to_contain_text("Check your network")


def test_it_asks_for_a_sign_in_once_the_session_has_ended(people, visit):
    page = visit(people.zhang, "/requests/")
    Session.objects.all().delete()
    page.get_by_role("link", name="New request").first.click()
    page.get_by_label("Username").fill("E10086")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Requests")
