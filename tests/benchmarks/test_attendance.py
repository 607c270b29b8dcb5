"""A month's report against merely fetching its punches."""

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

from attendance.models import LeaveType, Punch, Request, RotaEntry, ShiftAssignment
from attendance.punches import storing
from officeportal.company.models import Employee
from officeportal.company.workcalendar import calendar_days
from tests.support.attendance import OPERATOR, shift
from tests.support.people import call

PEOPLE = 10_000
MONTH = (date(2026, 3, 1), date(2026, 3, 31))


def seconds(work):
    # Other work on the machine hardly moves CPU time, but that would leave out a database server's.
    clock = time.process_time if connection.vendor == "sqlite" else time.perf_counter
    times = []
    for _ in range(3):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def hire_many(count):
    first = Employee.objects.count()
    users = User.objects.bulk_create(User(username=f"B{first + number}") for number in range(count))
    return Employee.objects.bulk_create(Employee(code=user.username, name=user.username, user=user) for user in users)


def copy_people(originals):
    """As many more with the same facts, copied inside the database, which is many times quicker."""
    offset = hire_many(len(originals))[0].pk - originals[0].pk
    with connection.cursor() as cursor:
        for model in (ShiftAssignment, RotaEntry, Punch, Request):
            table = model._meta.db_table
            columns = ", ".join(
                f'"{each.column}"' for each in model._meta.fields if each.name not in ("id", "employee")
            )
            cursor.execute(
                f"INSERT INTO {table} (employee_id, {columns}) "
                f"SELECT employee_id + %s, {columns} FROM {table} WHERE employee_id BETWEEN %s AND %s",
                [offset, originals[0].pk, originals[-1].pk],
            )


def add_people(count):
    """Each has two punches a working day and two requests; a fifth have another shift, and a tenth a rota."""
    chance = random.Random(1)
    days = [day for day, each in calendar_days(*MONTH).items() if each.is_working]
    people = hire_many(count)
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
    storing.store_punches(OPERATOR, rows, Punch.Source.CLOCK)
    annual, evening = LeaveType.objects.get(code="annual"), datetime.min + timedelta(hours=18)
    leave = {"kind": "leave", "leave_type": annual}
    overtime = {"kind": "overtime", "start_time": evening.time(), "end_time": (evening + timedelta(hours=2)).time()}
    Request.objects.bulk_create(
        Request(employee=person, status="approved", start_date=day, end_date=day, **fields)
        for person in people
        for day, fields in zip(chance.sample(days, 2), (leave, overtime), strict=True)
    )
    return people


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
    originals = add_people(1000)
    for size in (small, large):
        while Employee.objects.count() < size:
            copy_people(originals)
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
        with CaptureQueriesContext(connection) as captured:
            memory[size] = peak_megabytes(lambda size=size: report(size))
        taken[size], queries[size] = seconds(lambda size=size: report(size)), len(captured)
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
            "≤ 10 ×",
            growth <= 10,
        )
    figure(
        "Its queries, at both sizes", f"{queries[small]} and {queries[large]}", "equal", len({*queries.values()}) == 1
    )
