from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import time_machine
from django.contrib.auth import authenticate
from django.contrib.auth.models import User
from django.db import transaction
from django.test import RequestFactory

from attendance.models import Punch, Request
from meetingrooms.models import Booking
from officeportal.company.models import Employee
from officeportal.core.errors import PortalError
from officeportal.demo.company import load_demo
from officeportal.demo.people import FEWEST
from tests.support.people import PASSWORD, call

pytestmark = pytest.mark.django_db


def on(day, hour=10):
    return time_machine.travel(datetime.fromisoformat(f"{day} {hour:02}:30").replace(tzinfo=ZoneInfo("Asia/Shanghai")))


@pytest.mark.parametrize(("day", "hour"), [("2026-10-01", 0), ("2027-01-13", 10), ("2025-04-05", 23)])
def test_it_shows_the_same_march_on_any_day(day, hour):
    with on(day, hour):
        load_demo(PASSWORD, FEWEST)
        month = call(User.objects.get(username="hr"), "checkAttendance", employeeId="E10086", month="2025-03")

    expected = {"workDays": 21, "actualDays": 20, "lateTimes": 2, "earlyLeaveTimes": 0, "leaveDays": 1}
    assert month.items() >= (expected | {"overtimeHours": 8.5, "closed": False}).items()
    assert Booking.objects.latest("date").date <= date.fromisoformat(day) + timedelta(days=7)


@pytest.mark.any_database
def test_it_has_the_people_that_the_readme_names():
    with on("2026-11-18"):
        load_demo(PASSWORD)

    names = ["admin", "hr", "E10002", "E10086", "E10087", "E20001"]
    request = RequestFactory().post("/")
    assert [authenticate(request, username=name, password=PASSWORD).username for name in names] == names
    assert (Employee.objects.count(), Employee.objects.filter(name="张伟").count()) == (30, 2)
    manager = User.objects.get(username="E10002")
    assert call(manager, "listRequests", toDecide=True)["total"] == 2
    assert call(manager, "listNotifications", unread=True)["total"] == 1


@pytest.mark.any_database
def test_it_gives_the_same_data_on_the_same_day():
    def loaded():
        with on("2026-11-18"), transaction.atomic():
            load_demo(PASSWORD, FEWEST)
            facts = [
                set(Punch.objects.values_list("employee__code", "time")),
                set(Request.objects.values_list("employee__code", "start_date", "start_time", "status")),
                set(Booking.objects.values_list("room__code", "date", "start_time", "subject")),
            ]
            transaction.set_rollback(True)
        return facts

    assert loaded() == loaded()


@pytest.mark.any_database
def test_it_grows_to_a_given_size():
    load_demo(PASSWORD, 33)
    assert Employee.objects.count() == 33


def test_it_refuses_a_database_with_employees(people):
    with pytest.raises(PortalError, match="has employees"):
        load_demo(PASSWORD)
