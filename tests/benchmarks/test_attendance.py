"""A month's report against merely fetching its punches."""

import random
import time
import tracemalloc
from datetime import date, datetime, timedelta
from itertools import cycle
from statistics import median

import pytest
import time_machine
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from attendance.models import GroupMembership, LeaveType, Punch, Request, RotaEntry, ShiftAssignment
from attendance.punches import storing
from attendance.reports.facts import load_schedules
from attendance.rules.minutes import moment_of
from officeportal.company.models import Employee
from officeportal.company.workcalendar import calendar_days
from officeportal.core.notation import dates_between
from tests.support.attendance import OPERATOR, group, shift
from tests.support.people import call

PEOPLE = 10_000
MONTH = (date(2026, 3, 1), date(2026, 3, 31))


def seconds(work, tries=3):
    # Other work on the machine hardly moves CPU time, but that would leave out a database server's.
    clock = time.process_time if connection.vendor == "sqlite" else time.perf_counter
    times = []
    for _ in range(tries):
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
        for model in (ShiftAssignment, GroupMembership, RotaEntry, Punch, Request):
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
    add_requests(people, days, chance)
    return people


def kinds_of_group():
    office, four_punches = "09:00-12:00,13:00-18:00", shift("08:00-12:00,13:30-17:30", every_span=True).name
    rotation = "08:00-20:00|08:00-20:00|20:00-08:00|20:00-08:00|rest|rest"
    return [
        group("大小周", "|".join([*[office] * 6, "rest", *[office] * 5, "rest", "rest"]), follows_holidays=True),
        group("按打卡", "|".join([*[office] * 5, "rest", "rest"]), overtime="punches", serious_late_minutes=30),
        group("四次卡", "|".join([*[four_punches] * 6, "rest"])),
        group("轮班", rotation),
        group("综合工时", rotation, "2026-03-01", hours_cycle="month"),
    ]


def add_people_in_groups(count, groups):
    """As many in each. They punch around every due time, and have two requests; a tenth have a week of rota."""
    chance, people, days = random.Random(1), hire_many(count), dates_between(*MONTH)
    GroupMembership.objects.bulk_create(
        GroupMembership(employee=person, group=each) for person, each in zip(people, cycle(groups))
    )
    RotaEntry.objects.bulk_create(
        RotaEntry(employee=person, date=day) for person in chance.sample(people, count // 10) for day in days[:7]
    )
    rows = [
        (person, moment_of(minute))
        for person, schedule in load_schedules(people, *MONTH).items()
        for dated in filter(None, map(schedule.shift_on, days))
        for start, end in (dated.spans if dated.rule.every_span else [(dated.start, dated.end)])
        for minute in (start - chance.randrange(-2, 30), end + chance.randrange(30))
    ]
    storing.store_punches(OPERATOR, rows, Punch.Source.CLOCK)
    add_requests(people, days, chance)
    return people


def add_requests(people, days, chance):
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


def fetch_punches():
    return list(Punch.objects.values_list("employee", "time"))


@pytest.mark.django_db
@time_machine.travel(date(2026, 4, 15))
def test_it_reports_a_month_with_everyone_in_groups(figure):
    def grouped_report():
        with CaptureQueriesContext(connection) as captured:
            result = call(OPERATOR, "attendanceReport", month="2026-03")
        assert (result["total"], result["totals"]["absentDays"]) == (Employee.objects.count(), 0)
        return len(captured)

    originals = add_people_in_groups(1000, kinds_of_group())
    few = grouped_report()
    while Employee.objects.count() < PEOPLE:
        copy_people(originals)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    # In turns, since a shared machine's speed drifts within a minute.
    rounds = [(seconds(grouped_report, 1), seconds(fetch_punches, 1)) for _ in range(7)]
    taken, ratio = median(each for each, _bare in rounds), median(each / bare for each, bare in rounds)
    many = grouped_report()
    figure(
        f"A month's report for {PEOPLE:,} people in five kinds of group ({Punch.objects.count():,} punches)",
        f"{taken:.1f} s, {ratio:.1f} × fetching the punches with values_list",
        "≤ 3 ×",
        ratio <= 3,
    )
    figure(f"Its queries, for 1,000 and {PEOPLE:,} people", f"{few} and {many}", "equal", few == many)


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
            ratio = taken[size] / seconds(fetch_punches)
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
