"""What the loop does with a preview."""

import time

import pytest

from assistant.models import Turn
from assistant.turns import service
from attendance.models import Punch, RotaEntry
from mcp_endpoint.calls import previewing
from meetingrooms.models import Booking
from tests.support.clients.chatting import Chat, a_booking, begin, ran, tool_results, wait
from tests.support.people import call, hire
from tests.support.stand_ins.model_server import calls, calls_all, fails, says


@pytest.fixture
def previews(monkeypatch):
    """The names of the tools that were previewed."""
    seen, preview = [], previewing._preview
    monkeypatch.setattr(previewing, "_preview", lambda tool, *rest: seen.append(tool.name) or preview(tool, *rest))
    return seen


def test_it_gives_the_model_a_refusal_in_the_place_of_a_proposal(people, model):
    hire("E30001", "张三", "销售部")
    model.script(calls("adjustLeaveBalance", employeeId="张三", type="annual", amount=1), says("Which one?"))

    answer = Chat(people.hr).say("One more day")

    assert (answer["pending"], ran(answer), answer["response"]) == (None, [("adjustLeaveBalance", True)], "Which one?")
    assert [each["employeeId"] for each in answer["toolCalls"][0]["result"]["candidates"]] == ["E10086", "E30001"]
    assert "E30001" in tool_results(model.requests[1])[0]


def test_it_never_says_that_a_refused_write_may_have_been_done(chat, model):
    model.script(calls("closeMonth", month="2025-03"), fails(402))
    assert "have been done" not in chat.send("Close it").json()["detail"]


def test_it_answers_a_no_in_the_tools_words(people, chat, model):
    booking = call(people.zhang, "bookMeetingRoom", **a_booking())
    model.script(calls("cancelBooking", bookingId=booking["bookingId"]))

    asked = chat.say("Cancel it")

    assert (asked["toolCalls"], Turn.objects.get().action.calls[0]["choices"]["decline"]) == ([], "Keep the booking")
    assert chat.settle(asked, approve=False).json()["response"] == "The booking stays."


def test_it_answers_a_no_plainly_for_another_servers_tool(chat, model, travel):
    model.script(calls("postcard", to="Li"))
    asked = chat.say("Write")
    assert "Nothing was changed." in chat.settle(asked, approve=False).json()["response"]
    assert travel.received("tools/call") == []


def test_it_proposes_a_write_that_needs_an_earlier_one_of_its_round(people, model):
    rota = {"employeeIds": ["E3"], "startDate": "2099-03-04", "shift": "rest"}
    model.script(calls_all(("saveEmployee", {"employeeId": "E3", "name": "赵六"}), ("setRota", rota)), says("Done."))
    chat = Chat(people.hr)

    asked = chat.say("Add him, with a day off")

    assert (len(asked["pending"]["calls"]), RotaEntry.objects.count()) == (2, 0)
    answer = chat.settle(asked).json()
    assert (ran(answer), answer["response"]) == ([("saveEmployee", False), ("setRota", False)], "Done.")


def test_it_holds_back_a_write_that_collides_with_an_earlier_one(chat, model):
    both = [("bookMeetingRoom", a_booking()), ("bookMeetingRoom", a_booking(startTime="14:30"))]
    model.script(calls_all(*both), says("One."))

    asked = chat.say("Both")

    assert ([each["arguments"] for each in asked["pending"]["calls"]], asked["toolCalls"]) == ([a_booking()], [])
    assert "It would be refused after the changes before it." in asked["response"]
    chat.settle(asked)
    assert tool_results(model.requests[1])[1].startswith("Error: Not run: it would be refused after")


def test_it_says_why_a_write_is_left_out_of_a_proposal(chat, model):
    model.script(calls_all(("bookMeetingRoom", a_booking()), ("bookMeetingRoom", a_booking(roomId="Z9"))))

    asked = chat.say("Both")

    assert (len(asked["pending"]["calls"]), ran(asked)) == (1, [("bookMeetingRoom", True)])
    assert "is left out of this confirmation. " + asked["toolCalls"][0]["result"]["error"] in asked["response"]


@pytest.fixture
def conflict(people, model):
    call(people.wang, "bookMeetingRoom", **a_booking())
    model.script(calls("bookMeetingRoom", **a_booking()), says("Fine."))
    turn = begin(people.zhang, "Book")
    return turn, turn.until("form_opened")


def test_it_proposes_the_alternative_that_the_person_picks(people, model, conflict):
    turn, form = conflict
    choice = form.form_schema["properties"]["alternative"]["enum"][-1]
    assert "unknown" not in str(Turn.objects.get().entries)

    wait(service.answer_form(people.zhang, turn.conversation_id, form.form_id, {"alternative": choice}))

    action, room = turn.end().pending, choice.split()[0]
    assert (action.calls[0].arguments, Booking.objects.count()) == (a_booking(roomId=room), 1)
    assert f"- Room: {room}" in action.summary
    assert Chat(people.zhang).settle({"pending": {"id": action.id}}).json()["response"] == "Fine."
    assert Booking.objects.get(organizer=people.zhang).room.code == room
    assert f'"roomId":"{room}"' in tool_results(model.requests[1])[0]


def test_it_gives_the_model_a_conflict_whose_choice_is_declined(people, conflict):
    turn, form = conflict

    wait(service.answer_form(people.zhang, turn.conversation_id, form.form_id, None))

    record = turn.end()
    assert (record.pending, record.steps[0].data["kind"], Booking.objects.count()) == (None, "conflict", 1)


def test_it_lets_the_real_call_refuse_when_the_facts_have_changed(people, chat, model):
    model.script(calls("bookMeetingRoom", **a_booking()), says("Taken."))
    asked = chat.say("Book")
    call(people.wang, "bookMeetingRoom", **a_booking())

    assert ran(chat.settle(asked).json()) == [("bookMeetingRoom", True)]
    assert "Conflict" in tool_results(model.requests[1])[0]


def test_it_says_what_was_done_when_that_differs_from_the_preview(people, model):
    adjustment, chat = {"employeeId": "E10086", "type": "inLieu", "amount": 2}, Chat(people.hr)
    model.script(calls("adjustLeaveBalance", **adjustment), says("Added."))
    asked = chat.say("Two more hours")
    call(people.hr, "adjustLeaveBalance", **adjustment)

    response = chat.settle(asked).json()["response"]

    assert asked["pending"]["summary"].endswith("Balance: 0 h → 2 h")
    assert ("Things had changed" in response, response.endswith("Balance: 2 h → 4 h)")) == (True, True)


def test_it_previews_nothing_that_runs_at_once(chat, model, previews):
    model.script(calls("clockIn"), says("In."), calls("bookMeetingRoom", **a_booking()), says("Booked."))

    chat.say("TimeOfDay in")
    chat.say("Book", autoConfirm=True)

    assert (previews, Punch.objects.count(), Booking.objects.count()) == ([], 1, 1)


def test_it_counts_no_preview_against_the_rate_limit(chat, model, settings, previews):
    settings.RATE_LIMIT = 1
    model.script(calls("bookMeetingRoom", **a_booking()))
    assert (bool(chat.say("Book")["pending"]), previews) == (True, ["bookMeetingRoom"])


@pytest.mark.parametrize("fault", [lambda *arguments: 1 / 0, lambda *arguments: time.sleep(1.5)])
def test_it_proposes_nothing_when_a_preview_fails(chat, model, connect, monkeypatch, fault):
    connect(**{"office-tools": {"timeout": 1}})
    monkeypatch.setattr(previewing, "_preview", fault)
    model.script(calls("bookMeetingRoom", **a_booking()), says("Sorry."))

    answer = chat.say("Book")

    assert (answer["pending"], ran(answer), Booking.objects.count()) == (None, [("bookMeetingRoom", True)], 0)
    assert "not known whether" not in tool_results(model.requests[1])[0]
