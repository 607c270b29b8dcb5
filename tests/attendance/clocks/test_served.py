"""Against daphne, and against nginx as the docs set it up."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import httpx
import pytest
from django.utils import timezone

from attendance.clocks.approval import approve_clock
from attendance.models import ClockRecord, Punch
from tests.attendance.clocks.conftest import punches
from tests.support.attendance import OPERATOR
from tests.support.clients.terminal import Terminal, line
from tests.support.processes import Portal, SharedPortal, free_port, wait_until
from tests.support.servers import NginxServer


@pytest.fixture(autouse=True)
def now():
    """The servers have the real time."""


def history(count):
    return [line("E10086", datetime(2025, 1, 1) + timedelta(minutes=minute)) for minute in range(count)]


@pytest.mark.any_database
def test_it_serves_clocks_over_plain_http_beside_an_https_portal(transactional_db, people):
    with NginxServer(port := free_port()) as nginx, SharedPortal(port=port, PUBLIC_URL=nginx.url) as portal:
        approve_clock(OPERATOR, "A1", network="127.0.1.0/24")
        for minute, url in enumerate((nginx.plain_url, portal.url)):
            terminal, outsider = Terminal(url, "A1", "127.0.1.7"), Terminal(url, "A1", "127.0.2.7")
            terminal.shake_hands()
            assert abs(terminal.time - timezone.localtime().replace(tzinfo=None)) < timedelta(minutes=1)
            assert terminal.get("ping").headers["Content-Length"] == "2"
            assert terminal.punch("E10086", f"2025-03-03 08:5{minute}:00")
            outsider.http.headers["X-Forwarded-For"] = "127.0.1.7"
            assert not outsider.punch("E10087", "2025-03-03 08:55:00")
        assert httpx.get(f"{nginx.plain_url}/admin/").headers["Location"].startswith("https://")
    assert punches() == ["E10086 03-03 08:50:00", "E10086 03-03 08:51:00"]


def test_it_stores_once_what_two_processes_get_at_the_same_time(portal, people):
    approve_clock(OPERATOR, "A1")
    lines = [*history(300), line(99, "2025-01-01 09:00:00"), "bad"]
    with Portal() as second, ThreadPoolExecutor() as pool:
        answers = pool.map(lambda each: Terminal(each.url, "A1").upload(*lines).text, [portal, second] * 2)
        assert list(answers) == ["OK:302"] * 4
    assert (Punch.objects.count(), ClockRecord.objects.count()) == (300, 302)


def test_it_loses_and_doubles_nothing_when_it_is_killed(transactional_db, people):
    approve_clock(OPERATOR, "A1")
    with Portal() as portal, ThreadPoolExecutor() as pool:
        terminal = Terminal(portal.url, "A1")
        terminal.log = history(6000)
        sending = pool.submit(terminal.flush)
        wait_until(lambda: terminal.sent)
        portal.stop()
        assert isinstance(sending.exception(), httpx.TransportError)
    assert terminal.sent <= Punch.objects.count() < 6000
    with Portal(port=portal.port):
        assert terminal.flush()
    assert (Punch.objects.count(), ClockRecord.objects.count()) == (6000, 6000)
