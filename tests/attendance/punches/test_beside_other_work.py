"""A clock-in keeps its time of arrival, and nobody else's work refuses it."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from attendance.closing.guards import lock_clock, lock_months, lock_people
from attendance.leave import adjustments
from attendance.models import BalanceAdjustment, Punch
from attendance.punches import storing
from officeportal.company.models import Employee
from officeportal.core.database.heavy import taking_turns
from officeportal.core.notation import parse_moment
from tests.attendance.helpers import adjust
from tests.imports.files import load, xlsx
from tests.support.attendance import OPERATOR, punch
from tests.support.clients.clocking import WAYS, by_button, by_tool
from tests.support.clients.mcp import Caller
from tests.support.people import hire
from tests.support.processes import SharedPortal, wait_until


@pytest.fixture(autouse=True)
def now():
    """The servers keep the real clock, so these tests do too."""


def clocked_in():
    return sorted(Punch.objects.filter(source="portal").values_list("employee__code", flat=True))


def test_it_passes_the_preview_of_an_import(portal, people):
    clock_ins = [by_tool(portal, people.zhang), by_button(portal, people.li)]
    codes = ["E10086", "E10087"]
    file = xlsx(
        a=[["工号", "姓名", "部门"], *([code, "改名", "新部门"] for code in codes)],
        b=[["工号", "打卡时间"], *([code, "2025-03-03 09:00"] for code in codes)],
    )

    def clock_in(stage, share):
        if (stage, share) == ("storing", 1):
            for call in [pool.submit(each) for each in clock_ins]:
                call.result(20)

    with ThreadPoolExecutor() as pool:
        preview = load(file, dry_run=True, progress=clock_in)

    assert (preview["created"], preview["updated"]) == ({"departments": 1, "punches": 2}, 2)
    assert (clocked_in(), Punch.objects.count(), Employee.objects.filter(name="改名").count()) == (codes, 2, 0)


def test_it_is_stamped_when_it_arrives_by_every_way_in(portal, people):
    users = [hire(f"W{number}", "工人") for number in range(2 * len(WAYS))]
    clock_ins = [way(portal, user) for way, user in zip(WAYS * 2, users, strict=True)]

    with ThreadPoolExecutor(len(users)) as pool, transaction.atomic():
        for user in users:
            lock_clock(user.employee.pk)
        for each in clock_ins:
            pool.submit(each)
        time.sleep(3)
        released = timezone.now().replace(microsecond=0)

    assert [each.time < released for each in Punch.objects.all()] == [True] * len(users)


def test_it_lets_no_outside_caller_name_the_time(portal, people):
    earlier = timezone.now() - timedelta(hours=1)

    Caller(portal, people.zhang).result(
        "tools/call", {"name": "clockIn", "_meta": {"officeportal/arrivedAt": earlier.isoformat()}}
    )

    assert Punch.objects.get().time > earlier + timedelta(minutes=59)


@pytest.mark.any_database
def test_it_passes_slow_reads_and_writes(transactional_db, people, tmp_path):
    end, begun = tmp_path / "end", tmp_path / "end.begun"
    begun.touch()
    with (
        SharedPortal(RATE_LIMIT="0", EXTRA_TOOL_MODULES="tests.mcp_endpoint.odd_tools") as portal,
        ThreadPoolExecutor(40) as pool,
    ):

        def occupy(user, tool, threads):
            caller = Caller(portal, user)
            for _call in range(8):
                pool.submit(caller.call, tool, untilFile=str(end))
            wait_until(lambda: len(begun.read_text()) >= threads)

        try:
            occupy(people.hr, "slowRead", 2)
            assert not pool.submit(Caller(portal, people.zhang).call, "findEmployees").result(15)["isError"]
            occupy(people.manager, "slowRead", 4)
            occupy(people.wang, "slowRead", 6)
            occupy(people.wang, "slowWrite", 10)
            pool.submit(by_tool(portal, people.zhang)).result(15)
        finally:
            end.touch()
    assert clocked_in() == ["E10086"]


def test_it_runs_one_long_computation_at_a_time_and_short_ones_beside_it(transactional_db):
    order = []

    def compute(name, person_days):
        with taking_turns(OPERATOR, person_days):
            order.append(name)

    with ThreadPoolExecutor() as pool, taking_turns(OPERATOR, 90_000):
        pool.submit(compute, "long", 90_000)
        pool.submit(compute, "short", 31).result(15)
        time.sleep(0.1)
        order.append("first")

    assert order == ["short", "first", "long"]


@pytest.mark.postgresql
def test_it_passes_an_import_and_the_closing_of_a_month(portal, people):
    clock_in = by_tool(portal, people.zhang)
    # Until the 1st has opened, a punch may belong to the month that is closing.
    is_closing_clear = timezone.localtime().day > 1 or timezone.localtime().hour > 5

    with ThreadPoolExecutor() as pool, transaction.atomic():
        lock_people([people.zhang.employee.pk])
        lock_months(alone=is_closing_clear)
        pool.submit(clock_in).result(20)

    assert clocked_in() == ["E10086"]


@pytest.mark.postgresql
def test_it_locks_the_person_for_hrs_punches_and_adjustments(transactional_db, people):
    employee = people.zhang.employee

    def is_locked():
        try:
            with transaction.atomic():
                Employee.objects.select_for_update(nowait=True, no_key=True).get(pk=employee.pk)
        except OperationalError:
            return True
        finally:
            connection.close()
        return False

    writes = [
        lambda: storing.save_punch(OPERATOR, Punch(employee=employee, time=parse_moment("2025-03-03 09:00"))),
        lambda: storing.delete_punch(OPERATOR, Punch.objects.get()),
        lambda: punch(people.zhang, "2025-03-04 09:00"),
        lambda: adjust(people.zhang, 1, year=date.today().year),
        lambda: adjustments.delete_adjustment(OPERATOR, BalanceAdjustment.objects.get()),
        lambda: None,
    ]
    locked = []
    with ThreadPoolExecutor(1) as pool:
        for write in writes:
            with transaction.atomic():
                write()
                locked.append(pool.submit(is_locked).result())

    assert locked == [True] * 5 + [False]
