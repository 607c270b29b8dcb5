import signal

import pytest
from playwright.sync_api import expect

from assistant.models import PendingAction, Turn
from meetingrooms.models import Booking
from tests.support.clients.chat_page import ChatPage
from tests.support.people import call
from tests.support.processes import Portal
from tests.support.stand_ins.model_server import calls, says

pytestmark = pytest.mark.any_database


def another_tab(chat):
    other = ChatPage(chat.page.context.new_page())
    other.page.goto(chat.page.url)
    return other


def kept():
    return Booking.objects.filter(cancelled_at=None).count()


@pytest.fixture
def cancellation(people, slot):
    booked = call(people.zhang, "bookMeetingRoom", **slot | {"roomId": "A301"})
    return calls("cancelBooking", bookingId=booked["bookingId"])


@pytest.mark.parametrize("sees_a_proposal", [True, False])
def test_it_takes_a_yes_only_for_what_its_tab_shows(chat, slot, cancellation, sees_a_proposal):
    behind = chat(calls("bookMeetingRoom", **slot) if sees_a_proposal else says("Hello."), cancellation, says("Gone."))
    behind.ask("One")
    another_tab(behind).ask("Cancel the other")

    behind.ask("确认")

    expect(behind.page.locator("#problem")).to_contain_text("your reply changed nothing")
    expect(behind.page.locator(".action.pending")).to_contain_text("A301")
    assert (kept(), Turn.objects.count()) == (1, 2)
    behind.ask("确认")
    assert kept() == 0


def test_it_catches_up_with_any_other_message(chat, slot):
    behind = chat(calls("bookMeetingRoom", **slot), says("Two."), says("Three."))
    behind.ask("One")
    another_tab(behind).ask("Second")

    behind.ask("Third")

    expect(behind.questions).to_have_text(["One", "Second", "Third"])
    expect(behind.page.locator("[data-approve]")).to_have_count(0)


def test_it_says_what_becomes_of_the_booking_and_proposes_again(chat, cancellation):
    chat = chat(cancellation, says("Gone."))
    chat.ask("Cancel it")
    choices = PendingAction.objects.get().calls[0]["choices"]
    expect(chat.page.locator("[data-approve]")).to_have_text([choices["confirm"], choices["decline"]])

    chat.ask("cancel")
    expect(chat.answers).to_contain_text([f"{choices['declined']} Your reply could mean yes or no."])
    expect(chat.page.locator(".action .badge")).to_have_text(choices["declined"])
    chat.button("Propose again").dblclick()
    expect(chat.page.locator(".action .badge").first).to_have_text("Proposed again below")
    chat.finish()
    assert kept() == 1
    chat.button(choices["confirm"]).click()
    expect(chat.answers.last).to_have_text("Gone.")
    expect(chat.page.locator(".call summary")).to_have_text("Cancel a booking")
    assert (kept(), PendingAction.objects.count()) == (0, 2)


def test_it_offers_the_suggestions_of_the_last_answer(chat):
    chat = chat(says("Which?"), says("Here."))
    chat.ask("Something")
    turn = Turn.objects.get()
    turn.entries[-1]["suggestions"] = ['My "<b>" bookings']
    turn.save()
    chat.page.reload()

    chat.button('My "<b>" bookings').click()

    expect(chat.questions).to_have_text(["Something", 'My "<b>" bookings'])
    expect(chat.button('My "<b>" bookings')).to_be_hidden()


@pytest.mark.parametrize(("is_confirmed", "ending"), [(True, signal.SIGKILL), (False, signal.SIGTERM)])
def test_it_says_not_booked_after_a_restart_at_a_choice(people, visit, model, slot, is_confirmed, ending):
    model.script(calls("bookMeetingRoom", **slot))
    with Portal(**model.settings, DJANGO_ALLOW_ASYNC_UNSAFE="") as first:
        chat = ChatPage(visit(people.zhang, server=first))
        if is_confirmed:
            chat.ask("Book it")
        call(people.li, "bookMeetingRoom", **slot)
        chat.send("yes" if is_confirmed else "Book it")
        expect(chat.page.get_by_role("heading", name="Please choose")).to_be_visible()
        address = chat.page.url.removeprefix(first.url)
        chat.page.close()
        first.process.send_signal(ending)
        first.process.wait()

    page = visit(people.zhang, address)

    expect(page.locator(".notice.error").first).to_contain_text("Not done: ")
    expect(page.locator("#turns")).not_to_contain_text("is not known")
    assert kept() == 1
