"""An import that is killed, or that runs beside a serving portal."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db import connection

from attendance.models import Punch
from officeportal.company.models import Employee
from tests.imports.files import load, punch_file
from tests.support.clients.mcp import Caller
from tests.support.processes import manage

# More punches than are stored at once.
PEOPLE, PUNCHES = 100, 51_000
pytestmark = pytest.mark.django_db(transaction=True)


def is_midway(stage, share):
    return stage == "storing" and 0 < share < 1


def stored():
    return Employee.objects.count(), Punch.objects.count()


def import_and_die():
    def die(stage, share):
        if is_midway(stage, share):
            print(*stored())
            os.kill(os.getpid(), signal.SIGKILL)

    load(punch_file(PEOPLE, PUNCHES), create_missing=True, progress=die)


@pytest.mark.slow
def test_it_leaves_nothing_half_done_after_kill_9():
    killed = manage("shell", "--no-imports", "-v0", "-c", f"from {__name__} import import_and_die; import_and_die()")

    assert (killed.returncode, killed.stdout, stored()) == (-signal.SIGKILL, "100 50000\n", (0, 0))
    load(punch_file(PEOPLE, PUNCHES), create_missing=True)
    assert stored() == (PEOPLE, PUNCHES)


@pytest.mark.slow
def test_it_loses_no_clock_in_meanwhile(people, portal):
    codes = [f"B{number}" for number in range(20)]
    load("employeeId,name\n" + "".join(f"{code},{code}\n" for code in codes))
    hr, calls = Caller(portal, people.hr), []
    hr.call("findEmployees")

    def clock_in(stage, share):
        if is_midway(stage, share):
            calls.extend(pool.submit(hr.call, "clockIn", employeeId=code) for code in codes)
            # They queue behind the import on SQLite, and pass it on PostgreSQL.
            wait(calls, timeout=3 if connection.vendor == "sqlite" else None)

    with ThreadPoolExecutor(len(codes)) as pool:
        load(punch_file(PEOPLE, PUNCHES), create_missing=True, progress=clock_in)

    assert [call.result()["isError"] for call in calls] == [False] * len(codes)
    clocked_in = Punch.objects.filter(source=Punch.Source.PORTAL).values_list("employee__code", flat=True)
    assert (sorted(clocked_in), Punch.objects.count()) == (sorted(codes), PUNCHES + len(codes))
