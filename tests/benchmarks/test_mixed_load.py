"""Clock-ins at a company of 3,000, alone and beside other people's heavy work."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle
from threading import Event

import httpx
import pytest

from tests.imports.files import punch_file
from tests.support.clients.mcp import message
from tests.support.companies import Company

PEOPLE, CLOCK_INS, PAUSE = 3000, 50, 0.1
SET_UP = """
from django.contrib.auth.models import User
from django.test import Client
from officeportal.accounts.tokens import issue_token
from tests.benchmarks.test_attendance import add_people
users = [User.objects.create_superuser("boss"), *(person.user for person in add_people({people})[:{callers}])]
for user in users:
    (browser := Client()).force_login(user, "officeportal.accounts.backends.EmployeeBackend")
    print(user.username, issue_token(user), browser.cookies["sessionid"].value)
"""
CSRF = "a" * 32
IMPORT = "/admin/imports/importrun/add/"


class Person:
    def __init__(self, http, line):
        self.code, token, session = line.split()
        self.bearer = {"Authorization": f"Bearer {token}"}
        self.cookies = {"Cookie": f"sessionid={session}; csrftoken={CSRF}", "X-CSRFToken": CSRF}
        self.http = http

    def call(self, tool, **arguments):
        headers, body = message("tools/call", {"name": tool, "arguments": arguments})
        response = self.http.post("/mcp", json=body, headers=headers | self.bearer)
        return response.is_success and not response.json()["result"]["isError"]

    def clock_by_tool(self):
        return self.call("clockIn")

    def clock_by_button(self):
        return self.http.post("/attendance/clock/", headers=self.cookies).status_code == 302

    def open(self, path):
        return self.http.get(path, headers=self.cookies).is_success

    def upload(self, data):
        """Where the preview is, if there is one."""
        return self.http.post(IMPORT, files={"file": ("file.csv", data)}, headers=self.cookies).headers.get("Location")

    def chat(self, text):
        return self.http.post("/api/assistant/chat", json={"message": text}, headers=self.bearer).is_success


def mixes(boss):
    """By name, the work that each of some threads repeats."""
    punches = punch_file(PEOPLE, 120_000).encode()
    roster = ("工号,姓名,部门\n" + "".join(f"B{number},新名字,新部门\n" for number in range(PEOPLE))).encode()
    # Refused as soon as it is read, so that this is the upload alone.
    large = b"<html>" + b"0123456789" * 3_000_000
    reads = [
        partial(boss.call, "attendanceReport", month="2026-03"),
        partial(boss.call, "listAttendanceDays", everyone=True, startDate="2026-03-01", endDate="2026-03-31"),
        partial(boss.open, "/attendance/report/?month=2026-03"),
        partial(boss.open, "/attendance/report.xlsx?month=2026-03"),
    ]
    return {
        "the preview of 120,000 punches": [partial(boss.upload, punches)],
        "the preview of a roster that changes everyone": [partial(boss.upload, roster)],
        "twelve heavy reads by one user": reads * 3,
        "a 30 MB upload": [lambda: boss.upload(large) is None],
        "a chat message with 248 dates": [partial(boss.chat, "帮我请假" + "3号" * 248)],
    }


def clock_in(people):
    """By way in, each one's seconds. They come at a steady rate, however long the earlier ones take."""

    def timed(way, person):
        start = time.perf_counter()
        assert way(person), "a clock-in was refused"
        return way, time.perf_counter() - start

    ways = [Person.clock_by_tool, Person.clock_by_button]
    with ThreadPoolExecutor(len(people)) as pool:
        calls = [time.sleep(PAUSE) or pool.submit(timed, *each) for each in zip(cycle(ways), people)]
    return {way: [seconds for used, seconds in (call.result() for call in calls) if used is way] for way in ways}


def beside(works, measure):
    is_over = Event()

    def repeat(work):
        while not is_over.is_set():
            assert work(), "the other work failed"

    with ThreadPoolExecutor(len(works)) as pool:
        running = [pool.submit(repeat, work) for work in works]
        time.sleep(0.5)
        try:
            return measure()
        finally:
            is_over.set()
            for each in running:
                each.result()


@pytest.mark.parametrize("database", ["SQLite", "PostgreSQL"])
def test_it_clocks_in_beside_other_work(database, tmp_path, request, figure):
    company = Company(tmp_path, request.getfixturevalue("postgres_server").url if database == "PostgreSQL" else "")
    company.run("migrate")
    lines = company.run("shell", "-v0", "-c", SET_UP.format(people=PEOPLE, callers=7 * CLOCK_INS)).splitlines()
    company.execute("ANALYZE")
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)

    with company.serve() as portal, httpx.Client(base_url=portal.url, timeout=600, limits=limits) as http:
        boss, *people = (Person(http, line) for line in lines)
        groups = (people[first : first + CLOCK_INS] for first in range(0, len(people), CLOCK_INS))
        clock_in(next(groups)[:10])
        idle = {way: statistics.median(seconds) for way, seconds in clock_in(next(groups)).items()}
        tool, button = (f"{1000 * seconds:.0f} ms" for seconds in idle.values())
        figure(f"A clock-in at an idle portal, on {database} (median)", f"{tool} by tool, {button} by button")
        for name, works in mixes(boss).items():
            busy = beside(works, partial(clock_in, next(groups)))
            ratios = [statistics.median(busy[way]) / idle[way] for way in idle]
            figure(
                f"The same beside {name}",
                f"{ratios[0]:.1f} × and {ratios[1]:.1f} ×; the slowest took {max(map(max, busy.values())):.2f} s",
                "≤ 5 ×",
                max(ratios) <= 5,
            )

    assert company.execute("SELECT COUNT(*) FROM attendance_punch WHERE source = 'portal'") == [(6 * CLOCK_INS + 10,)]
