"""Bounded write load on a running portal."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import product
from threading import Barrier

import httpx
from django.utils import timezone

from tests.support.clients.mcp import Caller
from tests.support.processes import wait_until


def at_once(*calls):
    """Sends each (caller, tool, arguments) at the same moment."""
    barrier = Barrier(len(calls))

    def send(caller, tool, arguments):
        barrier.wait()
        return caller.call(tool, **arguments)

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(lambda call: send(*call), calls))


class Bookers:
    """Books short series from several threads until it is stopped or the server goes away."""

    def __init__(self, portal, headers):
        self._caller = Caller(portal, headers=headers)
        self._stopped = False
        self.acknowledged = {}

    def _book(self, room):
        # Past the demo's own bookings.
        first = timezone.localdate() + timedelta(days=10)
        for period, hour, minute in product(range(10), range(8, 22), range(0, 55, 5)):
            day, subject = first + timedelta(days=30 * period), f"load {room} {period} {hour} {minute}"
            times = {"startTime": f"{hour}:{minute:02}", "endTime": f"{hour}:{minute + 5:02}"}
            series = {"date": str(day), "repeat": "daily", "repeatUntil": str(day + timedelta(days=11))}
            try:
                result = self._caller.call("bookMeetingRoom", roomId=room, subject=subject, **times, **series)
            except httpx.TransportError:
                return
            assert not result["isError"], result
            self.acknowledged[subject] = [each["date"] for each in result["structuredContent"]["occurrences"]]
            if self._stopped:
                return

    def __enter__(self):
        self._pool = ThreadPoolExecutor()
        self._jobs = [self._pool.submit(self._book, room) for room in ("A101", "A301", "B201")]
        wait_until(lambda: len(self.acknowledged) >= 6 or any(job.done() for job in self._jobs))
        return self

    def __exit__(self, *exception):
        self._stopped = True
        self._pool.shutdown()
        for job in self._jobs:
            job.result()

    def check(self, company, acknowledged):
        """Every acknowledged series is stored, and every stored one is whole."""
        stored = {}
        for row in company.rows("meetingrooms.Booking"):
            if row["fields"]["subject"].startswith("load"):
                stored.setdefault(row["fields"]["subject"], set()).add(row["fields"]["date"])
        assert {subject: stored.get(subject) for subject in acknowledged} == {
            subject: set(dates) for subject, dates in acknowledged.items()
        }
        whole = {frozenset(dates) for dates in self.acknowledged.values()}
        assert {frozenset(dates) for dates in stored.values()} == whole
