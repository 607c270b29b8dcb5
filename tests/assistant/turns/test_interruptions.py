"""Turns that are stopped, tried again, or left behind."""

import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from assistant import conversations
from assistant.caller import Caller
from assistant.models import Turn
from assistant.turns import lease, store
from assistant.turns.service import retry, stop
from meetingrooms.models import Booking
from officeportal.core.errors import PortalError
from tests.support.clients.chatting import Follower, a_booking, begin, tool_results, wait
from tests.support.processes import wait_until
from tests.support.stand_ins.model_server import calls, calls_all, fails, says


def test_it_keeps_a_stopped_answer_from_the_model(people, chat, model):
    model.script(says("Half an", 600), says("Hello."))
    turn = begin(people.zhang, "Tell me")
    turn.until("text")

    wait(stop(people.zhang, turn.conversation_id))

    record = turn.end()
    assert (record.status, [(part.kind, part.text) for part in record.parts]) == ("stopped", [("fragment", "Half an")])
    chat.say("Hi", conversationId=str(turn.conversation_id))
    assert "Half an" not in str(model.requests[1])


def test_it_finishes_the_write_under_way_and_starts_no_other(people, chat, model, travel):
    model.script(calls_all(("postcard", {"to": "Li", "seconds": 3}), ("postcard", {"to": "Wang"})), says("Hello."))
    turn = begin(people.zhang, "Write to both", auto_confirm=True)
    wait_until(lambda: travel.received("tools/call"))

    wait(stop(people.zhang, turn.conversation_id))

    assert turn.end().error == "Stopped.\nAlready done: Send a postcard (to: Li; seconds: 3)"
    chat.say("Hi", conversationId=str(turn.conversation_id))
    assert tool_results(model.requests[1]) == ["Sent to Li.", "Error: Not run: the turn ended first."]


def test_it_tries_again_without_repeating_a_write(people, model):
    model.script(calls("bookMeetingRoom", **a_booking()), fails(402), says("Booked."))
    turn = begin(people.zhang, "Book", auto_confirm=True)
    turn.end()
    caller = Caller(people.zhang, "en")

    again = wait(retry(caller, turn.conversation_id))

    assert Follower(people.zhang, again.turn_id).end().response == "Booked."
    assert [each["role"] for each in model.requests[2]["messages"]] == ["system", "user", "assistant", "tool"]
    assert tool_results(model.requests[2]) == tool_results(model.requests[1])
    assert Booking.objects.count() == 1
    with pytest.raises(PortalError, match="nothing to try again"):
        wait(retry(caller, turn.conversation_id))


def test_it_stops_a_turn_whose_conversation_is_deleted(people, model):
    model.script(says("One", threading.Event()))
    turn = begin(people.zhang, "Tell me")
    turn.until("text")

    conversations.delete(people.zhang, turn.conversation_id)

    assert turn.end().status == "stopped"
    assert not Turn.objects.exists()


def test_it_takes_over_from_another_machine_once_its_lease_is_out(chat, model):
    model.script(otherwise=says("Hello."))
    chat.say("Hi")

    def status_when_silent_since(moment):
        Turn.objects.update(status="running", worker="elsewhere 1", alive_at=moment)
        return chat.send("Hi").status_code

    assert status_when_silent_since(timezone.now() + timedelta(minutes=5)) == 409
    assert status_when_silent_since(timezone.now() - lease.LENGTH) == 200
    assert [turn.status for turn in Turn.objects.all()] == ["interrupted", "answered"]


def test_it_keeps_its_own_turn_when_the_lease_cannot_be_renewed(people, model, monkeypatch):
    monkeypatch.setattr(lease, "LENGTH", timedelta(0))
    model.script(says("Half an ", rest := threading.Event(), "answer."))
    turn = begin(people.zhang, "Tell me")
    turn.until("text")

    [meanwhile] = store.transcript(people.zhang, Turn.objects.get().conversation_id)
    rest.set()

    assert (meanwhile.status, turn.end().status) == ("running", "answered")
