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
from officeportal.core.jobs import schedules
from officeportal.core.jobs.models import Job
from officeportal.core.jobs.worker import Worker
from officeportal.demo.company import load_demo
from officeportal.demo.people import FEWEST
from tests.support.attendance import OPERATOR
from tests.support.people import PASSWORD, call, hire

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
        march, september = report("2025-03"), report("2026-09")

    names = ["admin", "hr", "E10002", "E10086", "E10087", "E20001"]
    request = RequestFactory().post("/")
    assert [authenticate(request, username=name, password=PASSWORD).username for name in names] == names
    assert (Employee.objects.count(), Employee.objects.filter(name="张伟").count()) == (39, 2)
    manager = User.objects.get(username="E10002")
    assert call(manager, "listRequests", toDecide=True)["total"] == 2
    assert call(manager, "listNotifications", unread=True)["total"] == 1
    assert all(call(User.objects.get(username=name), "listNotifications")["total"] for name in names[1:])
    waiting = call(OPERATOR, "listRequests", everyone=True, status="pending")["items"]
    steps = {each["employeeId"]: [(step["approver"], step["status"]) for step in each["steps"]] for each in waiting}
    assert steps.pop("E49002") == [("邓刚", "pending"), ("HR", "pending")]
    assert steps.pop("E49012") == [("潘勇", "approved"), ("HR", "pending")]
    assert [len(each) for each in steps.values()] == [1] * 4
    rules = [call(OPERATOR, "getAttendanceRules", employeeId=code) for code in ("E49013", "E10086")]
    assert [(each["correctionsPerMonth"], len(each["approvers"][0]["steps"])) for each in rules] == [(3, 2), (None, 1)]
    # The workshop came later. A rotation has 20 shifts of 10 hours in any 30 days.
    assert len(march) == 30
    workshop = [september[code] for code in ("E49001", "E49003", "E49011", "E49021")]
    assert [row["scheduledHours"] for row in workshop] == [176, 0, 200, 200]
    assert [row["nightShifts"] > 0 for row in workshop] == [False, False, True, True]
    assert all(row["workedHours"] and row["missingPunches"] <= 2 for row in workshop)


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
def test_it_grows_to_a_given_size_with_facts_for_every_day_that_counts():
    with on("2025-10-18"):
        load_demo(PASSWORD, 33)
        months = {month: report(month) for month in ("2025-02", "2025-03", "2025-05", "2025-09", "2025-10")}

    assert [len(rows) for rows in months.values()] == [0, 33, 33, 33, 33]
    assert max(row["absentDays"] for rows in months.values() for row in rows.values()) <= 1
    assert [months[month]["E50001"]["workDays"] for month in ("2025-03", "2025-05", "2025-09")] == [21, 0, 23]
    assert months["2025-05"]["E10086"]["workDays"] == 19


def report(month):
    return {row["employeeId"]: row for row in call(OPERATOR, "attendanceReport", month=month)["items"]}


def run_due_jobs():
    schedules.add_missing()
    schedules.enqueue_due()
    Job.objects.exclude(name="demo").delete()
    Worker().run_next("default")


def test_it_goes_on_after_the_day_of_its_loading_and_leaves_visitors_days_alone():
    with on("2025-04-08"):
        load_demo(PASSWORD, FEWEST)
        zhang, li = (User.objects.get(username=name) for name in ("E10086", "E10087"))
        call(zhang, "clockIn")
        leave = call(li, "submitRequest", type="marriage", start="2025-04-09")
        call(OPERATOR, "decideRequests", requestIds=[leave["requestId"]], approve=True)
        real = hire("E50001", "真人").employee
    for day in ("2025-04-09", "2025-04-28"):
        with on(day, 19):
            run_due_jobs()
            april = report("2025-04")

    assert april.pop("E50001")["actualDays"] == Punch.objects.filter(employee=real).count() == 0
    assert max(row["absentDays"] for row in april.values()) <= 1
    assert Punch.objects.filter(employee=zhang.employee, time__date="2025-04-08").count() == 1
    assert not Punch.objects.filter(employee=li.employee, time__date="2025-04-09").exists()
    assert Punch.objects.filter(employee=li.employee, time__date="2025-04-28").exists()


def test_it_invents_nothing_for_a_company_that_only_looks_like_it(people):
    run_due_jobs()
    assert (Job.objects.filter(name="demo").count(), Punch.objects.count()) == (0, 0)


def test_it_refuses_a_database_with_employees(people):
    with pytest.raises(PortalError, match="has employees"):
        load_demo(PASSWORD)
