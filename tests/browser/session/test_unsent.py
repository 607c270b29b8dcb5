"""A page that outlives its sign-in sends nothing, says so, and keeps what was typed for its own person."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from assistant.models import Conversation
from attendance.models import Punch, Request, RotaEntry
from meetingrooms.models import Booking
from tests.browser.schedules.test_rota_grid import MONTH, paint, press
from tests.support.clients.browsing import PHONE, sideways_overflow
from tests.support.clients.chat_page import ChatPage, Network
from tests.support.people import PASSWORD, call

pytestmark = pytest.mark.any_database
TEXT = '周会 <b>"x"</b>'


def sign_in(page, user):
    page.locator("[name=username]").fill(user.username)
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator("[name=password]")).to_have_count(0)


def expire():
    Session.objects.all().delete()


def sign_in_beside(page, user):
    tab = page.context.new_page()
    tab.goto("/accounts/login/?next=/tokens/")
    sign_in(tab, user)
    tab.close()


def told(page):
    return page.locator(".unsent")


def is_stored(page, text):
    return text in page.evaluate("JSON.stringify({ ...sessionStorage, ...localStorage })")


@pytest.fixture
def booking(people, slot, visit):
    """张三 has typed a booking into its dialog."""
    page = visit(people.zhang, f"/rooms/?date={slot['date']}", width=PHONE)
    page.locator("a[data-dialog][href^='/rooms/book/']").first.click()
    page.get_by_label("Subject").fill(TEXT)
    page.get_by_label("Room", exact=True).select_option("B201")
    page.get_by_label("Private").check()
    return page


def test_it_goes_back_to_the_clock_and_punches_only_when_pressed_again(people, visit):
    page = visit(people.zhang, "/attendance/?month=2026-01")
    expire()
    press(page, "Clock in or out")
    expect(page.get_by_role("status")).to_contain_text("nothing was sent")
    sign_in(page, people.zhang)
    expect(told(page)).to_contain_text("Nothing was sent")
    assert (page.url.endswith("/attendance/?month=2026-01"), Punch.objects.count()) == (True, 0)
    press(page, "Clock in or out")
    expect(page.locator(".notice.success")).to_contain_text("Clocked")
    assert Punch.objects.count() == 1


@pytest.mark.parametrize("ending", ["expired", "cookies cleared", "signed in again"])
def test_it_reopens_a_dialog_with_what_was_typed(people, booking, ending):
    page = booking
    {
        "expired": expire,
        "cookies cleared": page.context.clear_cookies,
        "signed in again": lambda: sign_in_beside(page, people.zhang),
    }[ending]()
    press(page, "Book")
    if ending != "signed in again":
        sign_in(page, people.zhang)
    expect(page.locator("#dialog .unsent")).to_contain_text("back in the form")
    assert (Booking.objects.count(), sideways_overflow(page), is_stored(page, "周会")) == (0, 0, False)
    press(page, "Book")
    expect(page.locator(".notice.success")).to_be_visible()
    assert list(Booking.objects.values_list("subject", "room__code", "private")) == [(TEXT, "B201", True)]


@pytest.mark.parametrize("is_beside", [False, True])
def test_it_gives_another_person_neither_the_text_nor_the_action(people, booking, is_beside):
    page = booking
    sign_in_beside(page, people.li) if is_beside else expire()
    press(page, "Book")
    if not is_beside:
        sign_in(page, people.li)
    expect(told(page)).to_contain_text("李四")
    page.wait_for_load_state()
    assert (page.locator("dialog").count(), is_stored(page, "周会"), Booking.objects.count()) == (0, False, 0)


def test_it_opens_no_form_of_another_person_in_an_old_tab(people, slot, visit):
    page = visit(people.zhang, f"/rooms/?date={slot['date']}")
    sign_in_beside(page, people.li)
    page.locator("a[data-dialog][href^='/rooms/book/']").first.click()
    expect(page.locator(".account")).to_contain_text("李四")
    expect(page.locator("dialog, .unsent")).to_have_count(0)


def test_it_keeps_a_comment_with_its_own_row_after_a_sign_out_in_another_tab(people, visit):
    def ask(user):
        return call(user, "submitRequest", type="personal", start="2027-03-02")["requestId"]

    gone, number = ask(people.zhang), ask(people.li)
    page = visit(people.manager, "/requests/?view=decide")
    row = page.locator(".request", has_text=f"#{number}")
    row.locator("summary", has_text="Reject").click()
    row.locator("[name=comment]").fill(TEXT)
    tab = page.context.new_page()
    tab.goto("/tokens/")
    tab.locator(".account summary").click()
    press(tab, "Sign out")
    expect(tab.locator("[name=password]")).to_be_visible()
    call(people.zhang, "cancelRequest", requestId=gone)
    row.get_by_role("button", name="Reject this request").click()
    sign_in(page, people.manager)
    expect(told(page)).to_contain_text("back in the form")
    expect(row.locator("[name=comment]")).to_be_visible()
    expect(row.locator("[name=comment]")).to_have_value(TEXT)
    assert Request.objects.get(pk=number).status == "pending"


def test_it_stays_on_the_page_for_a_background_request_and_says_that_files_are_lost(people, booking):
    page = booking
    page.locator("#dialog form").evaluate("""form => {
        form.insertAdjacentHTML("afterbegin", `<input type="file" name="photo" data-background
            hx-post="/rooms/book/" hx-trigger="change" hx-target="this" hx-swap="none" hx-sync="this:drop">`);
        htmx.process(form);
    }""")
    expire()
    with page.expect_response("**/rooms/book/"):
        page.locator("[name=photo]").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": b"x"})
    expect(page.locator(".htmx-request")).to_have_count(0)
    assert not is_stored(page, "周会")
    press(page, "Book")
    sign_in(page, people.zhang)
    expect(told(page)).to_contain_text("Files could not be kept")
    expect(page.get_by_label("Subject")).to_have_value(TEXT)


def test_it_keeps_no_password(people, visit):
    page = visit(people.zhang, "/accounts/password/")
    for box in page.locator("[type=password]").all():
        box.fill("a secret of mine")
    expire()
    page.keyboard.press("Enter")
    expect(page.locator("[name=username]")).to_be_visible()
    assert not is_stored(page, "secret")
    sign_in(page, people.zhang)
    expect(told(page)).to_be_visible()
    expect(page.locator("[type=password]").first).to_have_value("")


def test_it_keeps_a_form_of_the_admin(people, visit):
    page = visit(people.admin, "/admin/meetingrooms/room/add/")
    page.locator("[name=name]").fill(TEXT)
    expire()
    page.locator("[name=_save]").click()
    sign_in(page, people.admin)
    expect(told(page)).to_contain_text("back in the form")
    expect(page.locator("[name=name]")).to_have_value(TEXT)


def test_it_keeps_a_chat_message_and_a_new_title(people, visit):
    chat = ChatPage(page := visit(people.zhang))
    chat.ask("Hello")
    expire()
    chat.box.fill("Clock in")
    chat.box.press("Enter")
    sign_in(page, people.zhang)
    expect(told(page)).to_be_visible()
    expect(chat.box).to_have_value("Clock in")

    page.locator(".conversation").hover()
    page.locator("[data-opens=rename]").click()
    page.locator("#rename [name=title]").fill(TEXT)
    expire()
    press(page, "Save")
    sign_in(page, people.zhang)
    expect(page.locator("#rename .unsent")).to_be_visible()
    expect(page.locator("#rename [name=title]")).to_have_value(TEXT)
    assert (Punch.objects.count(), Conversation.objects.get().title) == (0, "Hello")


def test_it_does_not_reconnect_a_chat_as_another_person(people, visit):
    chat = ChatPage(page := visit(people.zhang))
    network = Network(page)
    # Asked between the two sign-ins, the server would rightly say that nobody is signed in.
    page.route("/", lambda route: route.fulfill() if route.request.method == "HEAD" else route.fallback())
    network.drop()
    chat.box.fill("Clock in")
    chat.box.press("Enter")
    sign_in_beside(page, people.li)
    network.is_up = True
    expect(told(page)).to_contain_text("李四")
    expect(chat.box).to_have_value("")
    assert not Punch.objects.exists()


def test_it_saves_no_rota_as_another_person(people, visit):
    page = visit(people.manager, MONTH)
    paint(page, "Rest day", "张三", 1)
    sign_in_beside(page, people.hr)
    press(page, "Save")
    page.get_by_role("link", name="Sign in again").click()
    expect(page.locator(".account")).to_contain_text("刘敏")
    expect(page.locator("#rota-count")).to_be_empty()
    assert not RotaEntry.objects.exists()
