"""Replies to a proposal: from another tab, a plain no, and taking it up again."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from assistant.agent.messages import Reply
from assistant.backends import selection
from assistant.models import PendingAction
from meetingrooms.models import Booking
from tests.support.clients.chatting import Chat, a_booking, ran, tool_results
from tests.support.people import call
from tests.support.stand_ins.model_server import calls, calls_all, says


@pytest.fixture
def asked(chat, model):
    model.script(calls("bookMeetingRoom", **a_booking()), otherwise=says("Fine."))
    return chat.say("Book A301")


@pytest.fixture
def cancelling(people, chat, model):
    booked = call(people.zhang, "bookMeetingRoom", **a_booking(roomId="A101"))
    model.script(calls("cancelBooking", bookingId=booked["bookingId"]), otherwise=says("Fine."))
    return chat.say("Cancel my booking")


def renew(chat, answer):
    return chat.request("POST", f"actions/{answer['pending']['id']}/renew")


def booked_rooms():
    return list(Booking.objects.filter(cancelled_at=None).values_list("room__code", flat=True))


def statuses(chat):
    turns = chat.request("GET", f"conversations/{chat.conversation_id}").json()["turns"]
    return [turn["action"]["status"] for turn in turns if turn["action"]]


def test_it_settles_only_the_action_that_the_sender_sees(chat, asked, cancelling):
    first, second = asked["pending"]["id"], cancelling["pending"]["id"]
    stale = [("确认", first), ("订吧", first), ("算了", first), ("yes", None), ("cancel it", None)]

    assert {chat.send(message, actionId=shown).status_code for message, shown in stale} == {409}
    assert (booked_rooms(), statuses(chat)) == (["A101"], ["declined", "pending"])
    assert chat.send("yes", actionId="42").status_code == 400
    assert ran(chat.say("yep", actionId=second)) == [("cancelBooking", False)]
    assert chat.send("yep", actionId=second).status_code == 409
    assert chat.say("yep", actionId=None)["response"] == "Fine."


def test_it_answers_any_other_message_from_a_tab_that_is_behind(chat, asked):
    assert chat.say("What day is it?", actionId=None)["response"] == "Fine."
    assert statuses(chat) == ["declined"]


@pytest.mark.parametrize("message", ["先不订了", "取消", "never mind"])
def test_it_takes_a_plain_no_as_the_button(people, chat, model, asked, message):
    typed = chat.say(message)
    assert (len(model.requests), statuses(chat)) == (1, ["declined"])

    model.script(calls("bookMeetingRoom", **a_booking()))
    assert typed["response"] == chat.settle(chat.say("Book A301"), approve=False).json()["response"]


def test_it_keeps_a_booking_at_a_bare_cancel_and_says_how_to_go_on(chat, model, cancelling):
    choices = PendingAction.objects.get().calls[0]["choices"]

    answer = chat.say("cancel")["response"]

    assert answer.startswith(choices["declined"])
    assert f"If you meant “{choices['confirm']}”" in answer
    assert (booked_rooms(), len(model.requests)) == (["A101"], 1)


def test_it_proposes_a_declined_action_again_once(chat, model, asked):
    assert renew(chat, asked).status_code == 409
    chat.say("Hmm, is it sunny?")

    again = renew(chat, asked).json()

    assert (len(model.requests), booked_rooms(), renew(chat, asked).status_code) == (2, [], 409)
    assert [again["pending"][name] for name in ("calls", "summary")] == [
        asked["pending"][name] for name in ("calls", "summary")
    ]
    assert chat.settle(asked).status_code == 409
    assert chat.settle(again).json()["response"] == "Fine."
    assert (booked_rooms(), statuses(chat)) == (["A301"], ["renewed", "approved"])
    sent = model.requests[-1]["messages"]
    assert [each["role"] for each in sent[-4:]] == ["assistant", "user", "assistant", "tool"]
    assert len({each["tool_call_id"] for each in sent if each["role"] == "tool"}) == 2
    assert "choices" not in str(sent)


def test_it_proposes_again_only_the_calls_that_expired(chat, model):
    model.script(calls_all(("findEmployees", {}), ("bookMeetingRoom", a_booking())), says("Booked."))
    asked = chat.say("Both")

    with time_machine.travel(timezone.now() + timedelta(minutes=31)):
        again = renew(chat, asked).json()
        assert (ran(again), ran(chat.say("好"))) == ([], [("bookMeetingRoom", False)])

    assert tool_results(model.requests[-1])[1] == "Error: Not run: the confirmation expired."


def test_it_declines_what_waits_when_another_is_proposed_again(chat, asked, cancelling):
    renew(chat, asked)
    chat.say("yes")

    assert (statuses(chat), sorted(booked_rooms())) == (["renewed", "declined", "approved"], ["A101", "A301"])


def test_it_previews_afresh_what_is_proposed_again(people, chat, model, cancelling):
    chat.say("no")
    Booking.objects.all().delete()

    assert renew(chat, cancelling).json()["pending"] is None
    assert "not found" in tool_results(model.requests[-1])[-1]


def test_it_lets_nobody_else_propose_it_again(people, chat, asked):
    chat.say("no")
    others = [Chat(people.admin), Chat(people.zhang, read_only=True), chat]

    assert [renew(each, asked).status_code for each in others] == [404, 403, 200]


class Stateful:
    """Like the interpreter, it keeps what it is doing in its replies' state."""

    name = "stateful"

    async def respond(self, prompt):
        last = prompt.messages[-1]
        if last.kind == "step":
            state = next(each.state for each in reversed(prompt.messages) if each.kind == "reply")
            yield Reply(text=f"Done: {state['doing']}.")
        elif last.text == "Book":
            yield Reply(calls=[{"name": "bookMeetingRoom", "arguments": a_booking()}], state={"doing": "booking"})
        else:
            yield Reply(text="Which?", suggestions=["Book", "My\nbookings"], state={"doing": "nothing"})


@pytest.fixture
def stateful(monkeypatch):
    monkeypatch.setattr(selection, "configured_model", Stateful)


def test_it_gives_a_backend_back_the_state_that_made_the_calls(chat, stateful):
    asked = chat.say("Book")
    chat.say("Something else")

    assert chat.settle(renew(chat, asked).json()).json()["response"] == "Done: booking."


def test_it_gives_suggestions_as_a_field_and_as_text(chat, stateful):
    answer = chat.say("Something")

    assert (answer["suggestions"], answer["response"]) == (["Book", "My\nbookings"], "Which?\n\n- Book\n- My bookings")
    assert chat.say("Book")["suggestions"] == []
