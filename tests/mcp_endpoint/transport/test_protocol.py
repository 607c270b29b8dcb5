import json

import httpx
from jsonschema import Draft202012Validator
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from mcp_endpoint.server import INSTRUCTIONS
from tests.support.clients.mcp import LEGACY, MODERN, Caller, bearer, events_of, message, text_of
from tests.support.people import hire

VERSIONS = [*HANDSHAKE_PROTOCOL_VERSIONS, *MODERN_PROTOCOL_VERSIONS]
FIND_ZHANG = {"name": "findEmployees", "arguments": {"query": "张三"}}
JOB = {"department": "研发部", "position": "", "manager": "陈明", "managerId": "E10002"}
ZHANG = {"items": [{"employeeId": "E10086", "name": "张三", **JOB}], "total": 1, "warnings": []}
UPKEEP = {"setRota", "saveEmployee", "adjustLeaveBalance", "excuseAttendance", "sendReminders"}
WRITERS = {"declineBooking", "checkInBooking"} | {
    *("clockIn", "submitRequest", "decideRequests", "cancelRequest", "closeMonth", "confirmMonth"),
    *("bookMeetingRoom", "updateBooking", "cancelBooking"),
}


def test_it_serves_a_call_in_every_version_with_no_handshake_and_a_stale_session(portal, people):
    assert (VERSIONS[0], VERSIONS[-1]) == ("2024-11-05", "2026-07-28")
    for version in VERSIONS:
        caller = Caller(portal, people.li, version=version, headers={"Mcp-Session-Id": "from-before-a-restart"})
        result = caller.result("tools/call", FIND_ZHANG)
        assert (json.loads(text_of(result)), result["structuredContent"]) == (ZHANG, ZHANG)


def test_it_greets_in_the_clients_version_and_starts_no_session(portal, people):
    for version in HANDSHAKE_PROTOCOL_VERSIONS:
        hello = {"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "tests", "version": "1"}}
        response = httpx.post(f"{portal.url}/mcp", json=message("initialize", hello)[1], headers=bearer(people.li))
        result = response.json()["result"]
        assert (result["protocolVersion"], result["instructions"]) == (version, INSTRUCTIONS)
        assert "mcp-session-id" not in response.headers
    discovered = Caller(portal, people.li, version=MODERN).result("server/discover")
    assert discovered["instructions"] == INSTRUCTIONS
    assert {"tools", "resources", "prompts", "completions"} <= discovered["capabilities"].keys()


def test_it_names_the_versions_it_speaks_to_a_client_of_another(portal, people):
    meta = {"_meta": {"io.modelcontextprotocol/protocolVersion": "2099-01-01"}}
    caller = Caller(portal, people.li, version=MODERN)
    response = caller.post("tools/list", meta, {"MCP-Protocol-Version": "2099-01-01"})
    assert (response.status_code, MODERN in response.json()["error"]["data"]["supported"]) == (400, True)


def test_it_accepts_a_notification(portal, people):
    notification = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    assert httpx.post(f"{portal.url}/mcp", json=notification, headers=bearer(people.li)).status_code == 202


def test_it_answers_post_alone_with_or_without_a_slash(portal, people):
    for path in ("/mcp", "/mcp/"):
        statuses = [
            httpx.request(method, portal.url + path, json=message("ping")[1], headers=bearer(people.li)).status_code
            for method in ("POST", "GET", "DELETE")
        ]
        assert statuses == [200, 405, 405]


def test_it_takes_a_missing_or_partial_accept_header(portal, people):
    for version in (LEGACY, MODERN):
        headers, body = message("tools/call", FIND_ZHANG, version)
        for accept in ({}, *({"Accept": each} for each in ("*/*", "application/json", "text/event-stream"))):
            request = httpx.Request(
                "POST", f"{portal.url}/mcp", json=body, headers=headers | accept | bearer(people.li)
            )
            with httpx.Client() as client:
                assert client.send(request).json()["result"]["structuredContent"] == ZHANG


def test_it_lists_no_new_tool_to_a_role_that_can_never_use_it(portal, people):
    staff, manager, hr = (Caller(portal, user).tool_names() for user in (people.li, people.manager, people.hr))
    assert (len(staff), manager - staff, hr - staff) == (25, {"setRota"}, UPKEEP)


def test_it_describes_its_tools_with_flat_inputs(portal, people):
    tools = Caller(portal, people.hr).result("tools/list")["tools"]
    assert {tool["name"] for tool in tools if not tool["annotations"]["readOnlyHint"]} == WRITERS | UPKEEP
    for tool in tools:
        assert all((tool["title"], tool["description"], tool["outputSchema"]["properties"]))
        assert tool["inputSchema"]["additionalProperties"] is False
        assert [word for word in ("$ref", "anyOf", "oneOf", "allOf") if word in json.dumps(tool["inputSchema"])] == []
        Draft202012Validator.check_schema(tool["inputSchema"])
        Draft202012Validator.check_schema(tool["outputSchema"])


def test_it_lets_no_shared_cache_keep_what_differs_by_caller(portal, people):
    caller = Caller(portal, people.li, version=MODERN)
    results = [caller.result("tools/list"), caller.result("resources/read", {"uri": "office://rooms"})]
    assert [(result["cacheScope"], result["ttlMs"]) for result in results] == [("private", 0)] * 2


def test_it_refuses_an_unknown_argument_in_the_result_and_an_unknown_tool_as_an_error(portal, people):
    caller = Caller(portal, people.li)
    refused = caller.call("findEmployees", name="张三")
    assert (refused["isError"], "structuredContent" in refused) == (True, False)
    assert text_of(refused).startswith("name: Unknown argument.")
    assert caller.post("tools/call", {"name": "nothing"}).json()["error"]["code"] == -32602


def test_it_gives_a_refusals_details_to_programs(portal, people):
    hire("E10099", "张三", "销售部")
    refusal = Caller(portal, people.hr).call("checkAttendance", employeeId="张三")["_meta"]["officeportal/refusal"]
    assert (refusal["kind"], [each["employeeId"] for each in refusal["candidates"]]) == (
        "invalid",
        ["E10086", "E10099"],
    )


def test_it_speaks_the_language_of_the_meta_then_the_header_then_the_portal(strict_portal, people):
    def english(meta, header):
        params = {"name": "findEmployees", "arguments": {"x": 1}, "_meta": {"officeportal/language": meta}}
        return "Unknown argument" in Caller(strict_portal, people.li).post("tools/call", params, header).text

    asks_for_english = {"Accept-Language": "en-US,en;q=0.9"}
    cases = [(None, {}), (None, asks_for_english), ("zh_CN", asks_for_english), ("en", {}), ("tlh", asks_for_english)]
    assert [english(*case) for case in cases] == [False, True, False, True, True]


def test_it_streams_rising_progress_before_the_result(strict_portal, people):
    for version in (LEGACY, MODERN):
        caller = Caller(strict_portal, people.zhang, version=version)
        *reports, last = events_of(caller.post("tools/call", {"name": "crawl", "_meta": {"progressToken": "p"}}))
        assert [report["params"]["progress"] for report in reports] == list(range(0, 1001, 10))
        assert last["result"]["structuredContent"] == {"done": True}


def test_it_sends_no_stream_to_a_client_that_takes_json_only(portal, people):
    params = FIND_ZHANG | {"_meta": {"progressToken": 1}}
    response = Caller(portal, people.li).post("tools/call", params, {"Accept": "application/json"})
    assert response.json()["result"]["structuredContent"] == ZHANG
