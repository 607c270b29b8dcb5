"""Server CPU for one `queryRoomSchedule`, beside other servers' CPU for a tool that only echoes its argument."""

import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from statistics import median

import httpx
import psutil
from django.utils import timezone

from tests.interop.clients import installed
from tests.support.clients.mcp import LEGACY, MODERN, bearer, logged_calls, message
from tests.support.people import call
from tests.support.processes import Portal, free_port, wait_until
from tests.support.rooms import make_rooms

ROUNDS, CALLS, WARM_UP = 5, 200, 30
ACCEPT = {"Accept": "application/json, text/event-stream"}
ECHO = {"name": "echo", "arguments": {"text": "A301"}}


@dataclass
class Server:
    pid: int
    port: int
    params: dict
    headers: dict = field(default_factory=dict)

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/mcp"

    def start_session(self):
        hello = {"protocolVersion": LEGACY, "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}
        greeted = httpx.post(self.url, json=message("initialize", hello)[1], headers=ACCEPT, timeout=60)
        self.headers["Mcp-Session-Id"] = greeted.headers["Mcp-Session-Id"]

    def milliseconds_a_call(self, version, calls):
        """User and system time of all threads, for calls sent one after another on one connection."""
        headers, body = message("tools/call", self.params, version)
        headers |= self.headers | ACCEPT
        process = psutil.Process(self.pid)
        with httpx.Client(headers=headers, timeout=60) as client:
            before = sum(process.cpu_times()[:2])
            for _each in range(calls):
                result = client.post(self.url, json=body).json()["result"]
                assert "A301" in result["content"][0]["text"]
                assert not result.get("isError")
            return (sum(process.cpu_times()[:2]) - before) * 1000 / calls


@contextmanager
def peer(folder, python, script, *arguments):
    port = free_port()
    with (folder / f"{port}.log").open("w") as log:
        command = [python, Path(__file__).parent / "mcp_peers" / script, str(port), *arguments]
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)

    def listens():
        assert process.poll() is None, Path(log.name).read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        wait_until(listens)
        yield Server(process.pid, port, ECHO)
    finally:
        process.kill()
        process.wait()


def side_by_side(servers, version):
    """Each server's median. They take turns, so that a busy moment on the machine falls on all alike."""
    for server in servers:
        server.milliseconds_a_call(version, WARM_UP)
    rounds = [[server.milliseconds_a_call(version, CALLS) for server in servers] for _each in range(ROUNDS)]
    return [median(each) for each in zip(*rounds, strict=True)]


def test_it_spends_little_cpu_on_a_call(transactional_db, people, figure, tmp_path):
    django_python = installed("django-mcp-server/bin/python")
    make_rooms()
    query = {"roomId": "A301", "date": str(timezone.localdate() + timedelta(1))}
    for hour, user in ((9, people.zhang), (11, people.li), (14, people.wang), (16, people.manager)):
        call(user, "bookMeetingRoom", **query, startTime=f"{hour}:00", endTime=f"{hour + 1}:00", subject="周会")
    with ExitStack() as stack:
        # Every request is counted, and none is refused.
        portal = stack.enter_context(Portal(RATE_LIMIT="1000000"))
        params = {"name": "queryRoomSchedule", "arguments": query}
        servers = [
            Server(portal.process.pid, portal.port, params, bearer(people.li, name="measured")),
            stack.enter_context(peer(tmp_path, sys.executable, "bare_sdk.py")),
            stack.enter_context(peer(tmp_path, installed("fastmcp/bin/python"), "with_fastmcp.py")),
            stack.enter_context(peer(tmp_path, django_python, "with_django_mcp_server.py", "lean")),
            stack.enter_context(peer(tmp_path, django_python, "with_django_mcp_server.py")),
        ]
        servers[-1].start_session()
        # django-mcp-server does not speak the newer version.
        measured = {LEGACY: side_by_side(servers, LEGACY), MODERN: side_by_side(servers[:3], MODERN)}
        sent = len(measured) * (WARM_UP + ROUNDS * CALLS)
        assert len(logged_calls("measured", sent)) == sent

    work = "Server CPU for `queryRoomSchedule` with 4 bookings, token check and call log included"
    for version, (own, bare, fast, *_django) in measured.items():
        figure(
            f"{work}, at {version}",
            f"{own:.1f} ms: {own / bare:.1f} times a bare SDK server's echo ({bare:.1f} ms; FastMCP's {fast:.1f} ms)",
            "At most 4 times",
            own <= 4 * bare,
        )
    own, *_others, lean, by_default = measured[LEGACY]
    for setup, theirs in (("with its defaults", by_default), ("with no sessions, thread or log", lean)):
        figure(
            f"The same at {LEGACY}, against the echo of django-mcp-server {setup}",
            f"{own / theirs:.2f} of its {theirs:.1f} ms",
            "At most half",
            own <= theirs / 2,
        )
