"""A month's report against merely fetching its punches. Times are CPU times."""

import random
import time
from datetime import date, datetime, timedelta

import pytest
import time_machine
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from attendance import punches
from attendance.models import LeaveType, Punch, Request, RotaEntry, ShiftAssignment
from officeportal.company.models import Employee
from officeportal.company.workcalendar import calendar_days
from tests.support.attendance import OPERATOR, shift
from tests.support.people import call

MONTH = (date(2026, 3, 1), date(2026, 3, 31))


def seconds(work, tries=3):
    times = []
    for _ in range(tries):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def add_people(first, last):
    """Each has two punches a working day and two requests; a fifth have another shift, and a tenth a rota."""
    chance = random.Random(first)
    days = [day for day, each in calendar_days(*MONTH).items() if each.is_working]
    users = User.objects.bulk_create(User(username=f"B{number}") for number in range(first, last))
    people = Employee.objects.bulk_create(Employee(code=user.username, name=user.username, user=user) for user in users)
    early = shift("08:30-17:30")
    ShiftAssignment.objects.bulk_create(ShiftAssignment(employee=person, shift=early) for person in people[::5])
    RotaEntry.objects.bulk_create(
        RotaEntry(employee=person, date=day, shift=early) for person in people[1::10] for day in days
    )
    midnights = [timezone.make_aware(datetime(day.year, day.month, day.day)) for day in days]
    rows = [
        (person.pk, midnight + timedelta(minutes=minute + chance.randrange(spread)))
        for person in people
        for midnight in midnights
        for minute, spread in ((8 * 60, 65), (18 * 60, 150))
    ]
    punches.store_punches(OPERATOR, rows, Punch.Source.CLOCK)
    annual, evening = LeaveType.objects.get(code="annual"), datetime.min + timedelta(hours=18)
    leave = {"kind": "leave", "leave_type": annual}
    overtime = {"kind": "overtime", "start_time": evening.time(), "end_time": (evening + timedelta(hours=2)).time()}
    Request.objects.bulk_create(
        Request(employee=person, status="approved", start_date=day, end_date=day, **fields)
        for person in people
        for day, fields in zip(chance.sample(days, 2), (leave, overtime), strict=True)
    )


@pytest.mark.django_db
@time_machine.travel(date(2026, 4, 15))
def test_it_reports_a_month_for_ten_thousand(figure):
    def report():
        return call(OPERATOR, "attendanceReport", month="2026-03")

    taken, queries = {}, {}
    for first, size in ((0, 1000), (1000, 10_000)):
        add_people(first, size)
        with CaptureQueriesContext(connection) as captured:
            assert report()["totals"]["workDays"] == 22 * size
        taken[size], queries[size] = seconds(report, 2), len(captured)
    fetch = seconds(lambda: list(Punch.objects.values_list("employee", "time")), 2)
    ratio, growth = taken[10_000] / fetch, taken[10_000] / taken[1000]
    figure(
        f"A month's report for 10,000 people ({Punch.objects.count():,} punches)",
        f"{taken[10_000]:.1f} s, {ratio:.1f} × fetching the punches with values_list",
        "≤ 4 ×",
        ratio <= 4,
    )
    figure("The same report, from 1,000 to 10,000 people", f"{growth:.1f} × the time")
    figure(
        "Its queries, at 1,000 and 10,000",
        f"{queries[1000]} and {queries[10_000]}",
        "equal",
        queries[1000] == queries[10_000],
    )
