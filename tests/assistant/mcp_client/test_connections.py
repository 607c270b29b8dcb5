"""Other MCP servers, as MCP_CONFIG names them."""

import asyncio
import json

import pytest
from django.core.checks import run_checks

from assistant.mcp_client import pool, session
from assistant.turns.service import answer_form, stop
from officeportal.core.errors import PortalError
from tests.support.clients.chatting import Chat, begin, offered, ran, tool_results, wait
from tests.support.clients.mcp import bearer
from tests.support.processes import wait_until
from tests.support.stand_ins.model_server import calls, calls_all, says
from tests.support.stand_ins.tool_server import stdio

pytestmark = pytest.mark.any_database


@pytest.mark.parametrize("way", ["http", "old http", "sse", "stdio", "old stdio"])
def test_it_speaks_each_transport_and_protocol(people, chat, model, connect, tool_server, caplog, way):
    caplog.set_level("DEBUG", "assistant")
    *old, transport = way.split()
    entry = stdio(*old) if transport == "stdio" else {"url": tool_server(transport, old=bool(old)).url}
    connect(travel=entry | {"sampling": True})
    model.script(calls("brochure"), calls("seat", passenger="Zhang"), calls("poem"), says("Rain."), says("Done."))

    turn = begin(people.zhang, "Plan my trip")
    progress = turn.until("progress")
    form = turn.until("form_opened")
    wait(answer_form(people.zhang, turn.conversation_id, form.form_id, {"row": 7}))
    record = turn.end()

    assert f"travel: handshake done, protocol {'2026-07-28' if way in ('http', 'stdio') else '2025'}" in caplog.text
    assert (progress.progress, progress.total, progress.message) == (1, 2, "Printing")
    assert (form.server, form.message) == ("travel", "Which row for Zhang?")
    assert [step.text for step in record.steps[1:]] == ["Row 7", "Poem: Rain."]
    assert [each["content"] for each in model.requests[3]["messages"][1:]] == ["A haiku"]
    assert (record.response, record.usage.requests) == ("Done.", 5)

    model.script(calls("seat", passenger="Zhang"), calls("grow"), otherwise=says("Done."))
    assert chat.say("Nobody can answer a form here")["toolCalls"][0]["result"] == {"text": "decline"}
    wait_until(lambda: chat.say("What is new?") and "grown" in offered(model.requests[-1]), 20)


def test_it_maps_names_and_keeps_the_originals_on_the_wire(chat, model, travel):
    every = [("weather_now", {"city": "Beijing"}), ("travel_findEmployees", {}), ("findEmployees", {"query": "王"})]
    model.script(calls_all(*every), says("Done."))

    weather, pilots, staff = (call["result"] for call in chat.say("Go")["toolCalls"])

    assert (weather, pilots, staff["total"]) == ({"city": "Beijing", "degrees": 21}, {"text": "Only pilots here."}, 1)
    assert sorted(call["name"] for call in travel.received("tools/call")) == ["findEmployees", "weather.now"]


def test_it_offers_a_plain_schema(chat, model, travel):
    model.script(says("Hi."))

    chat.say("Hi")

    schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in model.requests[0]["tools"]}
    seat = {"type": "object", "properties": {"row": {"minimum": 1, "type": "integer"}}, "required": ["row"]}
    assert schemas["weather_now"]["properties"] == {"city": {"type": "string"}, "seat": seat}


def test_it_keeps_each_persons_list_until_it_expires(people, chat, model, travel, monkeypatch):
    model.script(otherwise=says("Hi."))

    def listings_after(person):
        person.say("Hi")
        return sum("cursor" not in each for each in travel.received("tools/list"))

    assert [listings_after(chat), listings_after(chat)] == [1, 1]
    monkeypatch.setattr(session, "LISTING_SECONDS", 0)
    assert [listings_after(Chat(people.li)), listings_after(Chat(people.li))] == [2, 3]


def test_it_closes_the_least_used_connections(people, model, travel, monkeypatch):
    monkeypatch.setattr(pool, "MOST_SESSIONS", 2)
    model.script(otherwise=says("Hi."))

    for user in (people.zhang, people.li, people.wang):
        assert Chat(user).say("Hi")["response"] == "Hi."

    assert len(pool._sessions) == 2


def test_it_filters_tools(chat, model, connect, travel):
    filtered = {"url": travel.url, "include": ["weather.*", "p*"], "exclude": ["poem"]}
    connect(travel=filtered, off={"url": travel.url, "disabled": True}, **{"office-tools": {"include": ["clockIn"]}})
    model.script(calls("poem"), says("No."))

    chat.say("Go")

    assert offered(model.requests[0]) == ["clockIn", "weather_now", "postcard"]
    assert travel.received("tools/call") == []


def test_it_confirms_a_write_unless_it_is_auto_approved(chat, model, connect, travel):
    model.script(otherwise=lambda request: says("Sent.") if tool_results(request) else calls("postcard", to="Li"))
    assert chat.say("Write to Li")["pending"]["summary"] == "Send a postcard (travel)\n- to: Li"

    connect(travel={"url": travel.url, "autoApprove": ["postcard"]})

    assert ran(chat.say("Write to Li", conversationId=None)) == [("postcard", False)]


def test_it_keeps_a_read_only_token_from_other_servers_writes(people, model, connect, travel):
    connect(travel={"url": travel.url, "autoApprove": True})
    model.script(calls("postcard", to="Li"), says("I cannot."))

    Chat(people.zhang, read_only=True).say("Write to Li", autoConfirm=True)

    assert travel.received("tools/call") == []


def test_it_sends_a_confirmed_call_to_no_other_server(chat, model, connect, travel, tool_server):
    other = tool_server()
    connect(travel={"url": travel.url}, other={"url": other.url})
    model.script(calls("postcard", to="Li"), says("Sorry."))
    asked = chat.say("Write to Li")
    connect(other={"url": other.url})

    assert "“postcard” is no longer available" in chat.settle(asked).json()["response"]
    assert other.received("tools/call") == []


def test_it_answers_with_a_direct_result_but_not_with_its_error(chat, model, connect, travel):
    connect(travel={"url": travel.url, "returnDirect": ["weather.now"]})
    model.script(calls("weather_now", city="Beijing"), calls("weather_now", city="Atlantis"), says("It sank."))

    assert json.loads(chat.say("Beijing?")["response"]) == {"city": "Beijing", "degrees": 21}
    assert chat.say("Atlantis?")["response"] == "It sank."
    assert tool_results(model.requests[2])[1].startswith("Error: ")


def test_it_sends_meta_and_headers_and_never_the_persons_credential(chat, model, connect, travel, monkeypatch):
    monkeypatch.setenv("TRAVEL_KEY", "k3y")
    connect(travel={"url": travel.url, "type": "streamable-http", "headers": {"X-Key": "${TRAVEL_KEY}"}})
    model.script(calls("brochure"), says("好。"))

    chat.say("给我看看手册")

    meta = travel.received("tools/call")[0]["_meta"]
    assert (meta["officeportal/conversationId"], meta["officeportal/language"]) == (chat.conversation_id, "zh-hans")
    assert "traceparent" in meta
    assert {(headers["x-key"], headers.get("authorization")) for headers, _body in travel.requests} == {("k3y", None)}
    assert tool_results(model.requests[1])[0].splitlines() == [
        "Sunny\ufffd",
        "[Content that cannot be shown here: image, image/png]",
        "[Link: Map file:///map.pdf]",
        "No refunds",
    ]


def test_it_runs_the_reads_of_a_round_side_by_side(chat, model, travel):
    model.script(calls_all(*[("meet", {"name": name, "party": 3}) for name in "abc"]), says("Met."))

    chat.say("Go")

    assert tool_results(model.requests[1]) == ["a", "b", "c"]


def test_it_samples_only_where_switched_on(chat, model, travel):
    model.script(calls("poem"), says("No poem."))

    assert ran(chat.say("A poem")) == [("poem", True)]
    assert len(model.requests) == 2


def test_it_checks_a_forms_answer_and_does_not_time_the_person(people, model, connect, travel):
    connect(travel={"url": travel.url, "timeout": 2})
    model.script(calls("seat", passenger="Zhang"), says("Seated."))
    turn = begin(people.zhang, "Seat me")
    form = turn.until("form_opened")

    for user, values in [(people.zhang, {"row": 0}), (people.zhang, {}), (people.li, {"row": 1})]:
        with pytest.raises(PortalError, match="Row" if user == people.zhang else "no such conversation"):
            wait(answer_form(user, turn.conversation_id, form.form_id, values))
    wait(asyncio.sleep(2.2))
    wait(answer_form(people.zhang, turn.conversation_id, form.form_id, {"row": 1}))

    assert [step.text for step in turn.end().steps] == ["Row 1"]


def test_it_shares_a_program_but_neither_its_forms_nor_the_portals_secrets(people, chat, model, connect):
    connect(travel=stdio("old", env={"REGION": "east"}))
    model.script(calls("seat", passenger="Zhang"), calls("seat", passenger="Li"), calls("environment"), says("Ok."))
    zhang = begin(people.zhang, "Seat me")
    zhang.until("form_opened")

    li = begin(people.li, "Seat me")
    seat, environment = li.end().steps
    wait(stop(people.zhang, zhang.conversation_id))
    zhang.end()

    assert seat.text == "decline"
    assert [event.message for event in zhang.seen + li.seen if event.kind == "form_opened"] == ["Which row for Zhang?"]
    assert json.loads(environment.text)["REGION"] == "east"
    assert "SECRET_KEY" not in environment.text


@pytest.mark.parametrize(("fixed_user", "expected"), [(None, "E10086"), ("li", "E10087")])
def test_it_reaches_the_portal_elsewhere(people, chat, model, connect, portal, fixed_user, expected):
    headers = bearer(people.li) if fixed_user else {}
    connect(**{"office-tools": {"url": f"{portal.url}/mcp", "headers": headers}})
    model.script(calls_all(("checkAttendance", {"month": "2025-03"}), ("clockIn", {})), says("Done."))

    answer = chat.say("Go")

    assert answer["toolCalls"][0]["result"]["employeeId"] == expected
    # Under a fixed token, a clock-in is not the person's own.
    assert bool(answer["pending"]) == bool(fixed_user)


@pytest.mark.parametrize(
    ("entry", "hint"),
    [
        ({}, "either a url or a command"),
        ({"url": "ftp://127.0.0.1"}, "travel.url"),
        ({"command": "x", "timeout": 0}, "travel.timeout"),
        ({"command": "x", "exclued": []}, "“exclued” of “travel”"),
    ],
)
def test_it_names_a_fault_in_the_file(connect, entry, hint):
    connect(travel=entry)

    [problem] = [each for each in run_checks() if each.id.startswith("assistant.")]

    assert hint in str(problem)
