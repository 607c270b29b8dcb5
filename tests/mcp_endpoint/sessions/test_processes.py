"""Sessions behind the documented proxy, through outages and a stop, and what they leave behind."""

import signal
import ssl
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support.clients.chatting import a_booking
from tests.support.clients.mcp import Caller, bearer
from tests.support.clients.sessions import (
    ENDED,
    LISTENERS,
    SESSIONS,
    SseSession,
    changes_for,
    request,
)
from tests.support.people import call, hire_namesakes
from tests.support.processes import Portal, http_request, wait_until
from tests.support.rooms import make_rooms
from tests.support.servers import NginxServer

A301 = "office://rooms/A301/schedule"
MEGABYTE = 2**20


@pytest.fixture(autouse=True)
def _company(transactional_db, people):
    make_rooms()
    hire_namesakes()


def test_it_keeps_each_client_on_its_process_and_tells_it_what_another_did(people, redis_server):
    settings = {"MCP_SESSIONS": "on", "REDIS_URL": redis_server.url}
    with Portal(**settings) as one, Portal(**settings) as two, NginxServer(one.port, two.port) as nginx:
        tls = ssl.create_default_context(cafile=nginx.certificate)
        sessions, holders = [], set()
        while len(holders) < 4:
            way = SESSIONS[len(sessions) % 2]
            sessions.append(session := way(nginx, bearer(people.hr), verify=tls).subscribe(A301))
            stream = session.begin_call("checkAttendance", employeeId="张伟")
            session.reply(stream.next(), "E2")
            assert stream.next()["result"]["structuredContent"]["employeeId"] == "E2"
            holders.add((way, holder_of(session, nginx, [one, two])))
        streams = [session.listen() for session in sessions]

        for portal, hour in ((one, 14), (two, 16)):
            Caller(portal, people.li).call("bookMeetingRoom", **a_booking(startTime=f"{hour}:00", endTime=f"{hour}:30"))
            assert {stream.change() for stream in streams} == {A301}

        one.stop()
        after = {(holder_of(each, nginx, [two]), each.post(request("ping")).status_code) for each in sessions}
        assert after == {(two, 200), (two, 202), (None, 404)}


def holder_of(session, nginx, portals):
    """The one process that knows the session. The message has no answer, which would land in an SSE stream."""
    body = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    urls = {portal: session.url.replace(nginx.url, portal.url) for portal in portals}
    known = [
        each for each in portals if http_request("POST", urls[each], json=body, headers=session.headers).is_success
    ]
    assert len(known) <= 1
    return next(iter(known), None)


@pytest.mark.any_database
def test_it_stops_cleanly_with_streams_and_questions_open(people):
    with Portal(cold=True, MCP_SESSIONS="on") as portal:
        streams = [changes_for(way, portal, bearer(people.li), A301) for way in LISTENERS]
        streams += [way(portal, bearer(people.hr)).begin_call("checkAttendance", employeeId="张伟") for way in SESSIONS]
        assert {stream.next()["method"] for stream in streams[3:]} == {"elicitation/create"}

        portal.process.send_signal(signal.SIGTERM)

        assert portal.process.wait(60) == 0
        assert [line for line in portal.output.splitlines() if " ERROR " in line or "Traceback" in line] == []
        for stream in streams:
            list(iter(stream.next, ENDED))


@pytest.mark.slow
def test_it_gives_back_all_that_dropped_sessions_held(people, record_property):
    settings = {"MCP_SESSIONS_PER_USER": "500", "MCP_SESSIONS_IN_ALL": "500", "MCP_SESSION_IDLE_SECONDS": "5"}
    with Portal(cold=True, MCP_SESSIONS="on", RATE_LIMIT="0", **settings) as portal, ThreadPoolExecutor(10) as pool:
        server, headers = psutil.Process(portal.process.pid), bearer(people.hr)

        def held():
            return server.num_threads(), server.num_fds(), server.memory_info().rss // MEGABYTE

        def open_and_drop(number):
            """Some in the middle of a question."""
            if number % 5:
                stream = changes_for(LISTENERS[number % 3], portal, headers, A301)
            else:
                stream = SESSIONS[number % 2](portal, headers).begin_call("checkAttendance", employeeId="张伟")
                assert stream.next()["method"] == "elicitation/create"
            assert stream.is_stream
            stream.drop()

        # Pools fill and modules load on first use.
        list(pool.map(open_and_drop, range(100)))
        before = threads, files, memory = held()

        list(pool.map(open_and_drop, range(500)))

        # The slack is what the connection pools may still grow by.
        wait_until(lambda: held()[0] <= threads + 5 and held()[1] <= files + 15)
        record_property("threads, descriptors and MiB", (before, held()))
        assert held()[2] <= memory + 30

        # Every place under the cap comes free again, for someone who could not take over an unused session.
        others = bearer(people.li)
        streams = list(pool.map(lambda _: wait_until(lambda: open_stream(portal, others)), range(500)))
        call(people.wang, "bookMeetingRoom", **a_booking())
        assert {stream.change() for stream in streams} == {A301}
        assert "Traceback" not in portal.output


def open_stream(portal, headers):
    session = SseSession(portal, headers)
    return session.status == 200 and session.subscribe(A301).listen()
