"""The assistant as a client of a portal that has MCP_SESSIONS on."""

import pytest

from assistant.turns.service import answer_form
from mcp_endpoint.models import ToolSwitch
from meetingrooms.models import Booking
from tests.support.clients.chatting import Chat, a_booking, begin, offered, ran, tool_results, wait
from tests.support.clients.mcp import bearer
from tests.support.people import hire_namesakes
from tests.support.processes import wait_until
from tests.support.rooms import add_room
from tests.support.stand_ins.model_server import calls, says

pytestmark = pytest.mark.any_database
ZHANG_WEI = calls("checkAttendance", employeeId="张伟", month="2025-03")


@pytest.fixture(autouse=True)
def _namesakes(people, settings):
    settings.MCP_SESSIONS = True
    hire_namesakes()


@pytest.fixture(params=["", "/mcp", "/sse"], ids=["in process", "http", "sse"])
def _each_transport(request, connect, session_portal):
    if request.param:
        connect(**{"office-tools": {"url": session_portal.url + request.param}})


def pick(user, turn, value):
    form = turn.until("form_opened")
    wait(answer_form(user, turn.conversation_id, form.form_id, value and {"candidate": value}))


@pytest.mark.usefixtures("_each_transport")
def test_it_asks_the_person_which_namesake_is_meant(people, model):
    model.script(ZHANG_WEI, ZHANG_WEI, says("Done."))
    pick(people.hr, turn := begin(people.hr, "Attendance"), None)
    pick(people.hr, turn, "E2")
    turn.end()

    declined, picked = tool_results(model.requests[-1])
    assert ("More than one person" in declined, '"employeeId":"E2"' in picked) == (True, True)

    model.script(ZHANG_WEI, says("Which?"))
    assert ran(Chat(people.hr).say("Nobody can answer a form here")) == [("checkAttendance", True)]


@pytest.mark.usefixtures("_each_transport")
def test_it_proposes_a_write_for_the_namesake_that_was_picked(people, model):
    model.script(calls("bookMeetingRoom", **a_booking(subject="张伟", invitees=["张伟"])), says("Done."))
    pick(people.li, turn := begin(people.li, "Book"), "E2")

    action = turn.end().pending
    assert ("张伟 (E2)" in action.summary, Booking.objects.exists()) == (True, False)
    Chat(people.li).settle({"pending": {"id": action.id}})
    booking = Booking.objects.get()
    assert (booking.subject, [each.employee.code for each in booking.invitees]) == ("张伟", ["E2"])


def test_it_asks_about_a_room_for_the_built_in_interpreter(people):
    add_room("C101", name="长江")
    pick(people.li, turn := begin(people.li, "长江明天有空吗"), "C101")
    assert turn.end().steps[-1].data["roomId"] == "C101"


@pytest.mark.parametrize("path", ["/mcp", "/sse"])
def test_it_hears_that_another_portal_switched_a_tool_off(people, chat, model, connect, session_portal, path):
    connect(branch={"url": session_portal.url + path, "headers": bearer(people.li), "include": ["getWorkCalendar"]})
    model.script(otherwise=says("Hi."))

    def is_offered():
        chat.say("Hi")
        return any(name.startswith("branch_") for name in offered(model.requests[-1]))

    assert is_offered()
    ToolSwitch.objects.update_or_create(name="getWorkCalendar", defaults={"enabled": False})
    # A list is kept for a minute, unless its server says that it has changed.
    wait_until(lambda: not is_offered(), 40)
