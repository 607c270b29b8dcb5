from contextvars import copy_context
from datetime import date
from ipaddress import ip_network

import pytest

from attendance.models import Punch
from officeportal.core.context import arrived_at, caller_address
from officeportal.core.notation import parse_moment
from tests.attendance.helpers import refused
from tests.support.attendance import amend, plan, set_policy
from tests.support.people import call


@pytest.fixture
def clock(worker, now):
    def clock(moment):
        now(moment)
        result = call(worker, "clockIn")
        return result["time"][11:], result["workDate"][5:], result["kind"]

    return clock


def test_it_clocks_in_and_out_and_ignores_a_repeat(clock):
    assert clock("2026-12-15 08:59:30") == clock("2026-12-15 09:00:29") == ("08:59", "12-15", "in")
    assert clock("2026-12-15 09:01") == ("09:01", "12-15", "in")
    assert clock("2026-12-15 18:02") == ("18:02", "12-15", "out")
    assert clock("2026-12-16 01:00") == ("01:00", "12-15", "out")
    assert clock("2026-12-16 18:00") == ("18:00", "12-16", "out")
    assert list(Punch.objects.values_list("source", flat=True)) == ["portal"] * 5


def test_it_clocks_a_rest_day_and_a_day_before_attendance_starts(clock):
    set_policy(attendance_start=date(2027, 1, 1))
    assert [clock(f"2026-12-19 {time}")[2] for time in ("14:00", "17:00")] == ["in", "out"]


def test_it_lets_a_last_night_shift_end_but_takes_no_punch_after_it(worker, clock):
    plan(worker, {"2026-12-15": "20:00-06:00"})
    amend(worker, end_date=date(2026, 12, 15))
    assert clock("2026-12-16 06:01") == ("06:01", "12-15", "out")
    with refused("not employed today"):
        clock("2026-12-16 12:00")
    assert Punch.objects.count() == 1


def test_it_lets_only_hr_clock_for_someone_else(people):
    for user in (people.li, people.manager):
        with refused("Only HR"):
            call(user, "clockIn", employeeId="E10086")
    with refused("no employee record"):
        call(people.admin, "clockIn")
    assert call(people.hr, "clockIn", employeeId="张三")["lateMinutes"] == 60
    assert call(people.zhang, "clockIn", employeeId="e10086")["repeated"]
    assert Punch.history.get().history_user == people.hr


def test_it_stamps_a_call_that_waited_with_the_time_it_arrived(worker):
    def clock_after_waiting(moment):
        arrived_at.set(parse_moment(moment))
        return call(worker, "clockIn")

    assert copy_context().run(clock_after_waiting, "2026-12-15 08:59:50")["lateMinutes"] == 0
    assert copy_context().run(clock_after_waiting, "2026-12-15 08:59:40")["repeated"]


def test_it_can_be_switched_off(worker, settings):
    settings.CLOCK_IN_ENABLED = False
    with refused("switched off"):
        call(worker, "clockIn")


def test_it_can_be_kept_to_the_office_networks(worker, settings):
    def clock_from(address):
        token = caller_address.set(address)
        try:
            return call(worker, "clockIn")
        finally:
            caller_address.reset(token)

    settings.CLOCK_IN_NETWORKS = [ip_network("192.0.2.0/25"), ip_network("2001:db8::/64")]
    for address in ("192.0.2.128", "2001:db8:1::1", "unknown", None):
        with refused("office network"):
            clock_from(address)
    assert not Punch.objects.exists()
    repeats = [clock_from(address)["repeated"] for address in ("192.0.2.7", "::ffff:192.0.2.7", "2001:db8::1")]
    assert repeats == [False, True, True]
