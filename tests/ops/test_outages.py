from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.clients.chatting import a_booking
from tests.support.clients.mcp import Caller
from tests.support.clients.sessions import LISTENERS, changes_for
from tests.support.companies import MAIN_QUESTION, Company
from tests.support.processes import wait_until
from tests.support.servers import load_postgres


@pytest.fixture
def on_postgresql(tmp_path, demo_dump, postgres_server):
    """On a server of its own, which the test may stop."""
    load_postgres(postgres_server.url, demo_dump)
    return Company(tmp_path, postgres_server.url)


def test_it_says_that_the_database_is_down_and_recovers_by_itself(on_postgresql, postgres_server):
    server, hr = postgres_server, on_postgresql.bearer("hr")

    with on_postgresql.serve() as portal, httpx.Client(base_url=portal.url, timeout=90) as client:

        def chat():
            return client.post("/api/assistant/chat", json={"message": MAIN_QUESTION}, headers=hr)

        def call():
            return Caller(portal, headers=hr).post("tools/call", {"name": "findEmployees", "arguments": {}})

        assert (chat().status_code, call().status_code) == (200, 200)

        server.stop()
        # Together, since each waits ten seconds for a connection.
        with ThreadPoolExecutor() as pool:
            health, *refusals = pool.map(lambda ask: ask(), [lambda: client.get("/healthz"), chat, call])
        server.start()

        assert (health.status_code, health.json()["database"]) == (503, "down")
        for refusal in refusals:
            assert (refusal.status_code, "try again" in refusal.text.lower()) == (503, True), refusal.text
        wait_until(lambda: client.get("/healthz").is_success)
        assert chat().json()["toolCalls"][0]["result"]["workDays"] == 21
        assert call().json()["result"]["structuredContent"]["total"] == 9


def test_it_tells_a_browser_that_the_database_is_down(on_postgresql, postgres_server):
    with on_postgresql.serve() as portal:
        postgres_server.stop()
        page = httpx.get(f"{portal.url}/rooms/", cookies={"sessionid": "a" * 32}, timeout=90)
        postgres_server.start()
    assert (page.status_code, "The database is not answering" in page.text) == (503, True)


def test_it_keeps_mcp_streams_open_while_the_database_is_down(on_postgresql, postgres_server):
    hr, uri = on_postgresql.bearer("hr"), "office://rooms/A301/schedule"
    on_postgresql.settings |= {"MCP_SESSIONS": "on", "LOG_LEVEL": "DEBUG"}
    with on_postgresql.serve() as portal:
        streams = [changes_for(way, portal, hr, uri) for way in LISTENERS]

        postgres_server.stop()
        wait_until(lambda: "Streams are not checked" in portal.output)
        postgres_server.start()

        wait_until(lambda: httpx.get(f"{portal.url}/healthz", timeout=90).is_success)
        late = a_booking(startTime="21:00", endTime="21:30")
        assert not Caller(portal, headers=hr).call("bookMeetingRoom", **late)["isError"]
        assert [stream.change() for stream in streams] == [uri] * 3
