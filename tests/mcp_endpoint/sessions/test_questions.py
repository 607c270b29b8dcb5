"""The portal asks which namesake is meant, or which other room or time will do."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest
from django.contrib.auth.models import User
from mcp import Client

from mcp_endpoint.calls import alternatives, log, namesakes
from mcp_endpoint.calls.context import CallOrigin, current_origin
from mcp_endpoint.registry import all_tools
from mcp_endpoint.server import server
from meetingrooms.models import Booking
from officeportal.accounts.credentials import Credential
from officeportal.accounts.models import Token
from officeportal.core.database.rehearsal import rolled_back
from officeportal.core.errors import PortalError
from tests.support.clients.chatting import a_booking
from tests.support.clients.mcp import MODERN, Caller, bearer, text_of
from tests.support.clients.sessions import ENDED, FORMS, SESSIONS, StreamableSession
from tests.support.people import call, hire
from tests.support.rooms import add_room, make_rooms

pytestmark = pytest.mark.any_database
ZHANG_WEI = {"employeeId": "张伟", "month": "2025-03"}


@pytest.fixture(autouse=True)
def _namesakes(transactional_db, people):
    hire("E30001", "张伟", "研发部/测试组", people.manager)
    hire("E30002", "张伟", "销售部/测试组")
    make_rooms()
    add_room("C101", name="长江")


def field_of(question):
    assert question["method"] == "elicitation/create", question
    (field,) = question["params"]["requestedSchema"]["properties"].values()
    return field


def in_session(way, portal, user, tool, arguments, picks):
    """The result after one pick for each question. A number picks by position, and None declines."""
    session = way(portal, bearer(user))
    stream = session.begin_call(tool, **arguments)
    for pick in picks:
        choices = field_of(question := stream.next())["enum"]
        session.reply(question, choices[pick] if isinstance(pick, int) else pick)
    return stream.next()["result"]


def statelessly(portal, user, tool, arguments, picks):
    caller = Caller(portal, user, version=MODERN, capabilities=FORMS)
    result = caller.call(tool, **arguments)
    for pick in picks:
        ((key, question),) = result["inputRequests"].items()
        value = field_of(question)["enum"][pick] if isinstance(pick, int) else pick
        answer = {"action": "accept", "content": {key: value}} if value else {"action": "decline"}
        again = {"requestState": result["requestState"], "inputResponses": {key: answer}}
        result = caller.result("tools/call", {"name": tool, "arguments": arguments} | again)
    return result


@pytest.fixture(params=[*SESSIONS, statelessly])
def converse(request, session_portal):
    if request.param is statelessly:
        return lambda *given: statelessly(session_portal, *given)
    return lambda *given: in_session(request.param, session_portal, *given)


def test_it_shows_what_tells_the_namesakes_apart(session_portal, people):
    session = StreamableSession(session_portal, bearer(people.hr) | {"Accept-Language": "zh-CN"})
    assert field_of(session.begin_call("checkAttendance", **ZHANG_WEI).next()) == {
        "type": "string",
        "title": "你指的是哪个“张伟”？",
        "enum": ["E30001", "E30002"],
        "enumNames": ["E30001 张伟 研发部/测试组", "E30002 张伟 销售部/测试组"],
    }


@pytest.mark.parametrize(
    ("tool", "arguments", "argument", "pick"),
    [
        ("checkAttendance", ZHANG_WEI | {"employeeId": " 张伟\u3000"}, "employeeId", "E30002"),
        ("queryRoomSchedule", {"roomId": "长江会议室", "date": "2025-03-03"}, "roomId", "C101"),
        ("findEmployees", {"department": "测试组"}, "department", "销售部/测试组"),
    ],
)
def test_it_answers_about_the_one_that_was_picked(converse, people, tool, arguments, argument, pick):
    result = converse(people.hr, tool, arguments, [pick])
    assert result["structuredContent"] == call(people.hr, tool, **arguments | {argument: pick})


@pytest.mark.parametrize("pick", [None, "E10086"])
def test_it_gives_the_plain_refusal_unless_a_namesake_is_picked(converse, session_portal, people, pick):
    result = converse(people.hr, "checkAttendance", ZHANG_WEI, [pick])
    plain = Caller(session_portal, people.hr).call("checkAttendance", **ZHANG_WEI)

    assert (result["isError"], result["content"]) == (True, plain["content"])
    assert result["_meta"]["officeportal/refusal"] == plain["_meta"]["officeportal/refusal"]


@pytest.mark.parametrize("way", SESSIONS)
def test_it_gives_the_plain_refusal_to_a_client_that_cannot_ask(session_portal, people, way):
    plain = Caller(session_portal, people.hr).call("checkAttendance", **ZHANG_WEI)
    for capabilities in ({}, {"elicitation": {"url": {}}}):
        assert way(session_portal, bearer(people.hr), capabilities).call("checkAttendance", **ZHANG_WEI) == plain

    session = way(session_portal, bearer(people.hr))
    for fault in ({"error": {"code": -32601, "message": "No"}}, {"result": {"action": "shrug"}}):
        stream = session.begin_call("checkAttendance", **ZHANG_WEI)
        session.post({"jsonrpc": "2.0", "id": stream.next()["id"]} | fault)
        assert stream.next()["result"] == plain


def test_it_shows_no_more_of_a_picked_person_than_the_caller_may_see(converse, people):
    own, other = (converse(people.manager, "checkAttendance", ZHANG_WEI, [pick]) for pick in ("E30001", "E30002"))
    assert (own["isError"], other["_meta"]["officeportal/refusal"]) == (False, {"kind": "forbidden"})


def test_it_asks_each_question_in_turn_and_changes_only_what_was_asked(converse, people):
    call(people.wang, "bookMeetingRoom", **a_booking(roomId="C101"))
    arguments = a_booking(roomId="长江", subject="张伟", invitees=["张伟", "张三", "张伟"])

    booked = converse(people.li, "bookMeetingRoom", arguments, ["C101", "E30002", "E30001", 0])["structuredContent"]

    assert (booked["subject"], booked["roomId"], booked["startTime"] != "14:00") == ("张伟", "C101", True)
    assert {each["employeeId"] for each in booked["invitees"]} == {"E30001", "E30002", "E10086"}
    assert Booking.objects.filter(organizer=people.li).count() == 1


def test_it_does_not_ask_about_a_name_that_stands_in_two_arguments(converse, people):
    result = converse(people.hr, "bookMeetingRoom", a_booking(organizerId="张伟", invitees=["张伟"]), [])
    assert (result["isError"], Booking.objects.exists()) == (True, False)


def test_it_puts_the_choice_in_the_refusal_of_a_preview(session_portal, people):
    asked = {
        "name": "bookMeetingRoom",
        "arguments": a_booking(invitees="张伟"),
        "_meta": {"officeportal/preview": True},
    }
    result = StreamableSession(session_portal, bearer(people.li)).result("tools/call", asked)
    choices = result["_meta"]["officeportal/retry"]["arguments"]
    assert choices == {code: {"invitees": code} for code in ("E30001", "E30002")}


NEEDED = {
    **a_booking(),
    **{"type": "annual", "start": a_booking()["date"], "end": a_booking()["date"], "reason": "-", "amount": 1},
    **{"startDate": a_booking()["date"], "endDate": a_booking()["date"], "shift": "rest", "month": "2025-03"},
    **{"employeeId": "E10086", "bookingId": "1", "figure": "attendanceRate", "about": "confirmation"},
}


def ambiguity_in(tool, user, arguments):
    try:
        with rolled_back():
            tool.run(user, arguments)
    except PortalError as refusal:
        return refusal.ambiguity
    return None


def test_it_can_ask_about_every_argument_that_takes_a_name(people):
    asked = set()
    for tool in all_tools().values():
        needed = {name: NEEDED.get(name, "1") for name in tool.input_schema.get("required", ())}
        for argument in tool.input_schema["properties"]:
            for name in ("张伟", "长江", "测试组"):
                arguments = needed | {argument: name}
                if ambiguity := ambiguity_in(tool, people.hr, arguments):
                    changes = namesakes.replacements(ambiguity, arguments)
                    assert list(changes.values()) == [{argument: key} for key in ambiguity.labels], tool.name
                    asked.add(argument)
    assert asked >= {"employeeId", "employeeIds", "organizerId", "managerId", "invitees", "roomId", "departments"}


def test_it_holds_no_thread_or_lock_while_people_think(session_portal, people):
    call(people.wang, "bookMeetingRoom", **a_booking())
    session = StreamableSession(session_portal, bearer(people.li))
    with ThreadPoolExecutor(10) as pool:
        # More than there are threads of any kind.
        asked = [("bookMeetingRoom", a_booking()), ("checkAttendance", ZHANG_WEI)] * 10
        streams = list(pool.map(lambda each: session.begin_call(each[0], **each[1]), asked))
    questions = [stream.next() for stream in streams]

    assert not session.call("bookMeetingRoom", **a_booking(roomId="A101"))["isError"]
    assert not session.call("checkAttendance")["isError"]
    for question, stream in zip(questions, streams, strict=True):
        session.reply(question)
        assert stream.next()["result"]["isError"]


@pytest.mark.parametrize("way", SESSIONS)
def test_it_takes_an_answer_from_nobody_else(session_portal, people, way):
    session = way(session_portal, bearer(people.hr))
    stream = session.begin_call("checkAttendance", **ZHANG_WEI)
    question = stream.next()

    assert session.reply(question, "E30001", headers=bearer(people.admin)).status_code == 404
    session.reply(question, "E30002")
    assert stream.next()["result"]["structuredContent"]["employeeId"] == "E30002"


def test_it_goes_by_the_rights_that_are_left_when_the_answer_comes(session_portal, people):
    session = StreamableSession(session_portal, bearer(people.admin))
    stream = session.begin_call("checkAttendance", **ZHANG_WEI)
    question = stream.next()

    User.objects.filter(pk=people.admin.pk).update(is_superuser=False)
    session.reply(question, "E30002")

    assert stream.next()["result"]["_meta"]["officeportal/refusal"] == {"kind": "forbidden"}


def test_it_books_nothing_for_a_token_that_was_revoked_before_the_answer(session_portal, people):
    session = StreamableSession(session_portal, bearer(people.li, name="first"))
    stream = session.begin_call("bookMeetingRoom", **a_booking(roomId="长江"))
    question = stream.next()

    session.headers |= bearer(people.li, read_only=True)
    Token.objects.filter(name="first").delete()
    session.reply(question, "C101")

    # The watch may have ended the stream first.
    assert (event := stream.next()) is ENDED or "revoked" in text_of(event["result"])
    assert not Booking.objects.exists()


@pytest.mark.parametrize("way", SESSIONS)
def test_it_ends_the_stream_of_a_question_with_its_token(session_portal, people, way):
    stream = way(session_portal, bearer(people.hr)).begin_call("checkAttendance", **ZHANG_WEI)
    field_of(stream.next())
    Token.objects.all().delete()
    # The SDK may withdraw the question first.
    assert [event for event in iter(stream.next, ENDED) if "result" in event] == []


def test_it_gives_up_on_an_answer_that_never_comes(people, settings, monkeypatch):
    async def never(context, question):
        await anyio.sleep_forever()

    async def use():
        current_origin.set(CallOrigin(Credential(people.hr, False, "stdio")))
        async with Client(server, mode="legacy", elicitation_callback=never) as client:
            return await client.call_tool("checkAttendance", ZHANG_WEI)

    settings.MCP_SESSIONS = True
    monkeypatch.setattr(alternatives, "PATIENCE_SECONDS", 0.1)
    result = asyncio.run(use())
    log.flush()
    assert len(result.meta["officeportal/refusal"]["candidates"]) == 2
