"""How a session starts and ends, whom it belongs to, and that nothing changes while the setting is off."""

import pytest

from tests.support.clients.mcp import LEGACY, MODERN, Caller, bearer, events_of, logged_calls
from tests.support.clients.sessions import (
    ACCEPT,
    ENDED,
    SESSIONS,
    EventStream,
    SseSession,
    StreamableSession,
    hello,
    listen_statelessly,
    request,
)
from tests.support.people import hire_namesakes
from tests.support.processes import http_request, wait_until
from tests.support.rooms import make_rooms

pytestmark = pytest.mark.any_database
MARCH = {"month": "2025-03"}


@pytest.mark.parametrize("way", SESSIONS)
def test_it_answers_with_the_callers_rights_and_logs_the_call(session_portal, people, way):
    session = way(session_portal, bearer(people.li, name="agent") | {"Accept-Language": "zh-CN"})

    own, others = session.call("checkAttendance", **MARCH), session.call("checkAttendance", employeeId="张三")

    assert (own["structuredContent"]["employeeId"], own["structuredContent"]["workDays"]) == ("E10087", 21)
    assert (others["isError"], "权" in others["content"][0]["text"]) == (True, True)
    assert session.hello["capabilities"]["tools"] == {"listChanged": True}
    assert session.hello["capabilities"]["resources"] == {"subscribe": True, "listChanged": False}
    assert [(each.username, each.client, each.address, each.outcome) for each in logged_calls("agent", 2)] == [
        ("E10087", "token agent (tests 1)", "127.0.0.1", outcome) for outcome in ("ok", "forbidden")
    ]


@pytest.mark.parametrize("way", SESSIONS)
def test_it_acts_by_each_requests_own_token(session_portal, people, way):
    session = way(session_portal, bearer(people.li))
    session.headers |= bearer(people.li, read_only=True)
    assert "read-only" in session.call("clockIn")["content"][0]["text"]


@pytest.mark.parametrize("way", SESSIONS)
def test_it_tells_anyone_else_that_there_is_no_such_session(session_portal, people, way):
    session = way(session_portal, bearer(people.li))

    refused = [session.post(request("ping"), bearer(user)) for user in (people.zhang, people.admin)]
    if way is StreamableSession:
        refused += [session.listen(bearer(people.zhang)).response, session.delete(bearer(people.zhang))]
    unknown = http_request("POST", f"{session_portal.url}/mcp", headers=bearer(people.li) | {"Mcp-Session-Id": "x"})

    assert {(each.status_code, each.text) for each in refused} == {(404, unknown.text)}
    assert session.post(request("ping"), {"Authorization": "Bearer opt_wrong"}).status_code == 401
    assert session.result("ping") == {}


def test_it_ends_a_session_and_its_stream_on_delete(session_portal, people):
    session = StreamableSession(session_portal, bearer(people.li))
    stream = session.listen()

    assert (stream.response.status_code, session.listen().response.status_code) == (200, 409)
    assert (session.delete().status_code, stream.next()) == (200, ENDED)
    after = [session.post(request("ping")), session.listen().response, session.delete()]
    assert [each.status_code for each in after] == [404] * 3


def test_it_opens_the_stream_again_after_it_was_dropped(session_portal, people):
    session = StreamableSession(session_portal, bearer(people.li))
    session.listen().drop()
    assert wait_until(lambda: session.listen({"Last-Event-ID": "7"}).is_stream)


def test_it_ends_an_sse_session_with_its_stream(session_portal, people):
    session = SseSession(session_portal, bearer(people.li))
    session.listen().drop()
    assert wait_until(lambda: session.post(request("ping")).status_code == 404)


def test_it_serves_an_sse_client_that_reconnected_without_a_handshake(session_portal, people):
    session = SseSession(session_portal, bearer(people.li), initialize=False)
    assert session.call("checkAttendance", **MARCH)["structuredContent"]["workDays"] == 21


@pytest.mark.parametrize("way", SESSIONS)
def test_it_reports_progress(session_portal, people, way):
    asked = {"name": "attendanceReport", "arguments": MARCH, "_meta": {"progressToken": "p"}}
    assert way(session_portal, bearer(people.hr)).answer("tools/call", asked)["method"] == "notifications/progress"


@pytest.mark.parametrize("version", [LEGACY, MODERN])
def test_it_still_answers_a_request_with_no_session(session_portal, people, version):
    caller = Caller(session_portal, people.li, version=version)
    response = caller.post("tools/call", {"name": "checkAttendance", "arguments": MARCH})

    assert response.json()["result"]["structuredContent"]["workDays"] == 21
    assert "Mcp-Session-Id" not in response.headers
    assert [http_request(each, caller.url, headers=caller.headers).status_code for each in ("GET", "DELETE")] == [
        405
    ] * 2


def test_it_keeps_to_plain_json_for_a_client_that_asks_for_no_streams(session_portal, people):
    hire_namesakes()
    plain = StreamableSession(session_portal, bearer(people.hr) | {"Accept": "*/*"})
    answer = plain.post(request("tools/call", {"name": "checkAttendance", "arguments": {"employeeId": "张伟"}})).json()

    assert len(answer["result"]["_meta"]["officeportal/refusal"]["candidates"]) == 2
    (streamed,) = events_of(StreamableSession(session_portal, bearer(people.hr)).post(request("ping")))
    assert streamed["result"] == {}


@pytest.mark.parametrize(
    "body", [request("initialize"), {"jsonrpc": "2.0", "method": "initialize"}, {"method": "initialize"}]
)
def test_it_keeps_no_session_after_a_bad_handshake(session_portal, people, body):
    response = http_request("POST", f"{session_portal.url}/mcp", json=body, headers=ACCEPT | bearer(people.li))
    assert (response.status_code < 500, "Mcp-Session-Id" in response.headers) == (True, False)


@pytest.mark.parametrize("way", SESSIONS)
def test_it_guards_a_session_as_it_does_any_request(session_portal, people, way):
    session = way(session_portal, bearer(people.li))
    headers = session.headers | {"Content-Type": "application/json"}
    bodies = [b"{", b'["a private subject"]', b"[" * 40 + b"]" * 40, b" " * (2**20 + 1)]

    statuses = [http_request("POST", session.url, content=body, headers=headers).status_code for body in bodies]

    assert statuses == [400, 400, 400, 413]
    assert session.post(request("ping"), {"Origin": "https://other.example"}).status_code == 403
    assert way(session_portal, bearer(people.li) | {"Origin": "https://other.example"}).status == 403
    assert way(session_portal, {}).status == 401
    assert (session.result("ping"), "a private subject" in session_portal.output) == ({}, False)


def test_it_refuses_what_the_older_transport_does_not_have(session_portal, people):
    def status(method, path):
        return http_request(method, session_portal.url + path, json=request("ping"), headers=headers).status_code

    headers = bearer(people.li)
    assert [status("POST", "/sse"), status("GET", "/mcp/message")] == [405, 405]
    assert {status("POST", f"/mcp/message{query}") for query in ("", "?session_id=x", f"?session_id={'0' * 32}")} == {
        404
    }


def test_it_offers_none_of_this_by_default(portal, people):
    make_rooms()
    hire_namesakes()
    legacy = Caller(portal, people.hr, headers={"Mcp-Session-Id": "ignored"})
    modern = Caller(portal, people.hr, version=MODERN, capabilities={"elicitation": {}})

    opening = legacy.post("initialize", hello())
    for capabilities in (opening.json()["result"]["capabilities"], modern.result("server/discover")["capabilities"]):
        assert (capabilities["tools"]["listChanged"], capabilities["resources"]["subscribe"]) == (False, False)
    assert "Mcp-Session-Id" not in opening.headers
    assert modern.call("checkAttendance", employeeId="张伟")["isError"]
    assert "error" in legacy.post("resources/read", {"uri": "office://rooms/A101/schedule"}).json()
    assert listen_statelessly(portal, modern.headers).response.json()["error"]["code"] == -32601
    paths = {"/mcp": 405, "/sse": 404, "/mcp/message": 404, "/.well-known/oauth-protected-resource/sse": 404}
    seen = {path: EventStream("GET", portal.url + path, headers=legacy.headers).response.status_code for path in paths}
    assert seen == paths
