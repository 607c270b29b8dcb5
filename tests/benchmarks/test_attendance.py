"""A month's report against merely fetching its punches. Times are on the clock, so that they include the database's."""

import random
import time
import tracemalloc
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

PEOPLE = 10_000
MONTH = (date(2026, 3, 1), date(2026, 3, 31))


def seconds(work, tries=3):
    times = []
    for _ in range(tries):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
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


def peak_megabytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def report(size):
    assert call(OPERATOR, "attendanceReport", month="2026-03")["totals"]["workDays"] == 22 * size


@pytest.mark.django_db
@time_machine.travel(date(2026, 4, 15))
def test_it_reports_a_month_for_a_large_company(figure):
    small, large = PEOPLE, 10 * PEOPLE
    taken, queries, memory = {}, {}, {}
    for first, size in ((0, small), (small, large)):
        for start in range(first, size, 1000):
            add_people(start, start + 1000)
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
        with CaptureQueriesContext(connection) as captured:
            memory[size] = peak_megabytes(lambda size=size: report(size))
        taken[size], queries[size] = seconds(lambda size=size: report(size), 3 if size == small else 1), len(captured)
        if size == small:
            ratio = taken[size] / seconds(lambda: list(Punch.objects.values_list("employee", "time")))
            figure(
                f"A month's report for {size:,} people ({Punch.objects.count():,} punches, {connection.vendor})",
                f"{taken[size]:.1f} s, {ratio:.1f} × fetching the punches with values_list",
                "≤ 4 ×",
                ratio <= 4,
            )
    for name, unit, measured in (("time", "s", taken), ("peak Python memory", "MB", memory)):
        growth = measured[large] / measured[small]
        figure(
            f"The same for {large:,} people: {name}",
            f"{measured[large]:.1f} {unit}, {growth:.1f} × that for {small:,}",
            "about 10 ×, at most 12 ×",
            growth <= 12,
        )
    figure(
        "Its queries, at both sizes", f"{queries[small]} and {queries[large]}", "equal", len({*queries.values()}) == 1
    )
