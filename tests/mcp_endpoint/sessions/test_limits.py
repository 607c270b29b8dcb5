import pytest

from tests.support.clients.mcp import Caller, bearer
from tests.support.clients.sessions import SseSession, StreamableSession, listen_statelessly, request
from tests.support.processes import Portal, wait_until

pytestmark = [pytest.mark.any_database, pytest.mark.usefixtures("transactional_db")]


def is_open(session):
    return session.post(request("ping")).is_success


def test_it_caps_sessions_for_each_user_and_in_all(people):
    def opened(way, user):
        session = way(portal, bearer(user))
        return session.status == 200 and session

    with Portal(MCP_SESSIONS="on", MCP_SESSIONS_PER_USER="2", MCP_SESSIONS_IN_ALL="3") as portal:
        first, second = opened(StreamableSession, people.li), opened(StreamableSession, people.li)
        assert is_open(first)
        sse = opened(SseSession, people.li)
        assert [is_open(each) for each in (first, second, sse)] == [True, False, True]

        first.listen()
        refused = [way(portal, bearer(people.li)).opening for way in (StreamableSession, SseSession)]
        assert [(each.status_code, each.headers["Retry-After"]) for each in refused] == [(429, "5")] * 2
        for response in (*refused, listen_statelessly(portal, bearer(people.li)).response):
            assert "You have 2 MCP sessions open" in response.text

        unused = opened(StreamableSession, people.zhang)
        assert [way(portal, bearer(people.wang)).status for way in (StreamableSession, SseSession)] == [503] * 2
        assert is_open(unused)
        assert "clockIn" in Caller(portal, people.wang).tool_names()

        first.delete()
        listening = listen_statelessly(portal, bearer(people.wang))
        assert (listening.is_stream, opened(SseSession, people.hr)) == (True, False)
        for stream in (listening, sse.listen()):
            stream.drop()
            wait_until(lambda: opened(SseSession, people.hr))
        assert "Traceback" not in portal.output


def test_it_ends_an_idle_session_but_none_with_an_open_stream(people):
    with Portal(MCP_SESSIONS="on", MCP_SESSION_IDLE_SECONDS="3", MCP_SESSIONS_IN_ALL="3", RATE_LIMIT="0") as portal:
        headers, others = bearer(people.li), bearer(people.zhang)
        sse, listening = SseSession(portal, headers), StreamableSession(portal, headers)
        listening.listen()
        idle = StreamableSession(portal, headers)

        # Asking the session itself would keep it alive.
        wait_until(lambda: StreamableSession(portal, others).status == 200)

        assert (idle.post(request("ping")).status_code, is_open(sse), is_open(listening)) == (404, True, True)


def test_it_counts_both_transports_toward_one_rate_limit(people):
    with Portal(MCP_SESSIONS="on", RATE_LIMIT="4") as portal:
        sessions = [way(portal, bearer(people.li)) for way in (StreamableSession, SseSession)]
        assert is_open(sessions[1])
        assert [each.post(request("ping")).status_code for each in sessions] == [429, 429]
        assert SseSession(portal, bearer(people.li)).status == 429
