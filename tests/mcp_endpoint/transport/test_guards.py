import json
from datetime import date, timedelta

import httpx
import time_machine
from django.contrib.auth.models import User
from django.core.serializers import serialize
from django.utils import timezone

from attendance.models import Punch
from mcp_endpoint.registry import all_tools
from officeportal.accounts.credentials import sign_credential
from officeportal.accounts.models import Token
from officeportal.company.models import Employee
from tests.support.clients.mcp import Caller, bearer, message, text_of
from tests.support.clients.oauth import signed_in

HTTPS = {"X-Forwarded-Proto": "https"}


def assistant_of(user, read_only=False, address=None):
    return {"Authorization": f"Bearer {sign_credential(user, read_only=read_only, address=address)}"}


def status(portal, headers):
    return Caller(portal, headers=headers).post("ping").status_code


def test_it_takes_nothing_but_a_live_bearer_token(portal, people):
    live = bearer(people.li)["Authorization"]
    with time_machine.travel(timezone.now() - timedelta(days=2)):
        stale = [bearer(people.li, days=1), assistant_of(people.li)]
    forged = assistant_of(people.li)["Authorization"] + "x"
    wrong = [{"Authorization": value} for value in ("Bearer", "Bearer x", f"{live}x", f"Basic {live[7:]}", forged)]
    for headers in ({}, *stale, *wrong, {"Authorization": b"Bearer ops_\xff:\xfe"}):
        response = Caller(portal, headers=headers).post("ping")
        assert (response.status_code, response.headers["www-authenticate"][:7]) == (401, "Bearer ")
    assert status(portal, {"Authorization": live.replace("Bearer", "bearer")}) == 200
    in_query = httpx.post(f"{portal.url}/mcp", params={"access_token": live[7:]}, json=message("ping")[1])
    assert in_query.status_code == 401


def test_it_is_not_opened_by_a_session_cookie(portal, people):
    assert signed_in(portal, people.li).post("/mcp", json=message("ping")[1]).status_code == 401


def test_it_stops_the_tokens_of_a_leaver_or_an_inactive_user(portal, people):
    tokens = [make(user) for user in (people.li, people.wang, people.zhang) for make in (bearer, assistant_of)]
    Employee.objects.filter(user=people.li).update(end_date=date(2021, 1, 1))
    User.objects.filter(pk=people.wang.pk).update(is_active=False)
    assert [status(portal, token) for token in tokens] == [401, 401, 401, 401, 200, 200]


def test_it_stores_and_logs_no_token_and_logs_no_argument(portal, people):
    caller = Caller(portal, people.li)
    caller.call("findEmployees", query="planted-argument")
    caller.post("tools/call", {"name": "planted-name"})
    kept = serialize("json", Token.objects.all()) + portal.output
    assert "findEmployees by E10087: ok" in kept
    assert [secret for secret in (caller.headers["Authorization"][7:], "planted") if secret in kept] == []


def test_it_neither_shows_nor_runs_a_writing_tool_for_a_read_only_token(portal, people):
    writers = {name for name, tool in all_tools().items() if tool.writes}
    for headers in (bearer(people.hr, read_only=True), assistant_of(people.hr, read_only=True)):
        caller = Caller(portal, headers=headers)
        assert caller.tool_names() == all_tools().keys() - writers
        assert {name for name in writers if "is read-only" in text_of(caller.call(name))} == writers
    assert Punch.objects.count() == 0


def test_it_refuses_a_foreign_origin_or_host(portal, people):
    def answer(**headers):
        return status(portal, bearer(people.li) | headers)

    foreign = ("https://other.example", "http://localhost.other.example", "null")
    assert [answer(Origin=origin) for origin in (*foreign, portal.url, "http://localhost:6274")] == [403] * 3 + [
        200
    ] * 2
    assert answer(Host="other.example") == 400


def test_it_goes_by_the_public_url_when_there_is_one(strict_portal, people):
    origins = ("https://office.example", "http://office.example", "http://localhost:6274")
    assert [status(strict_portal, assistant_of(people.li) | {"Origin": each}) for each in origins] == [200, 403, 403]
    challenge = Caller(strict_portal).post("ping").headers["www-authenticate"]
    assert 'resource_metadata="https://office.example/.well-known/oauth-protected-resource/mcp"' in challenge
    resource, server = (
        httpx.get(f"{strict_portal.url}/.well-known/{name}", headers=HTTPS).json()
        for name in ("oauth-protected-resource/mcp", "oauth-authorization-server")
    )
    assert [resource["resource"], *resource["authorization_servers"], server["token_endpoint"]] == [
        f"https://office.example{path}" for path in ("/mcp", "", "/oauth/token/")
    ]


def test_it_counts_a_users_requests_across_tokens_and_the_api_but_not_the_assistants(strict_portal, people):
    def history():
        return httpx.get(f"{strict_portal.url}/api/assistant/conversations", headers=bearer(people.wang) | HTTPS)

    allowed = [status(strict_portal, bearer(people.wang)) for _each in range(4)] + [history().status_code]
    assert allowed == [200] * 5
    for refused in (Caller(strict_portal, people.wang).post("ping"), history()):
        assert (refused.status_code, 1 <= int(refused.headers["retry-after"]) <= 60) == (429, True)
    assert [status(strict_portal, each) for each in (assistant_of(people.wang), bearer(people.admin))] == [200, 200]


def test_it_clocks_in_by_where_the_person_is_and_not_the_assistant(strict_portal, people):
    def refused(headers):
        return Caller(strict_portal, headers=headers).call("clockIn").get("isError", False)

    at_home, at_work = "203.0.113.9", "10.1.2.3"
    assert refused(bearer(people.manager) | {"X-Forwarded-For": at_home})
    assert refused(assistant_of(people.manager, address=at_home) | {"X-Forwarded-For": at_work})
    assert not refused(bearer(people.manager) | {"X-Forwarded-For": at_work})
    assert not refused(assistant_of(people.manager, address=at_work))


def test_it_refuses_a_body_that_is_too_large_too_deep_or_no_message(portal, people):
    def answer(content):
        headers = bearer(people.li) | {"Content-Type": "application/json"}
        response = httpx.post(f"{portal.url}/mcp", content=content, headers=headers)
        return response.status_code, response.json()["error"]["code"]

    def with_query(value):
        return json.dumps(message("tools/call", {"name": "findEmployees", "arguments": {"query": "?"}})[1]).replace(
            '"?"', value
        )

    assert answer(with_query(f'"{"a" * 2**20}"')) == (413, -32600)
    assert answer(iter([b" " * 2**19] * 3)) == (413, -32600)
    assert answer(with_query("[" * 40 + "]" * 40)) == (400, -32600)
    for unreadable in (
        with_query("[" * 100_000 + "]" * 100_000),
        with_query("NaN"),
        with_query('"\\ud800"'),
        "",
        b"\xff",
    ):
        assert answer(unreadable) == (400, -32700)
    for no_message in ("[]", "7", "null", '{"params": 1}'):
        assert answer(no_message) == (400, -32600)
