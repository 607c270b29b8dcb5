"""Room reads as the past piles up, and as the rooms multiply. A time is the best of its runs."""

import gc
import time
import tracemalloc
from datetime import time as clock
from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from meetingrooms.models import Booking, Room
from tests.support.people import call

HOURS = (8, 9, 10, 11, 13, 14, 15, 16, 17, 19)


def tomorrow():
    return timezone.localdate() + timedelta(days=1)


def add_busy_rooms(numbers, organizer):
    """Each has ten bookings tomorrow."""
    rooms = Room.objects.bulk_create(
        Room(code=f"R{number}", capacity=4 + number % 20, equipment="投影仪, whiteboard") for number in numbers
    )
    Booking.objects.bulk_create(
        Booking(room=room, date=tomorrow(), start_time=clock(hour), end_time=clock(hour + 1), organizer=organizer)
        for room in rooms
        for hour in HOURS
    )


def copy_into_the_past(days_ago):
    columns = ", ".join(field.column for field in Booking._meta.fields if field.name not in ("id", "date"))
    with connection.cursor() as cursor:
        for days in days_ago:
            cursor.execute(
                f"INSERT INTO meetingrooms_booking (date, {columns}) "
                f"SELECT %s, {columns} FROM meetingrooms_booking WHERE date = %s",
                [timezone.localdate() - timedelta(days=days), tomorrow()],
            )


def reads(user):
    day = str(tomorrow())
    search = {"date": day, "startTime": "12:00", "endTime": "13:00", "attendees": 6, "equipment": ["projector"]}
    return {
        "findAvailableRooms": lambda: call(user, "findAvailableRooms", **search)["items"],
        "queryRoomSchedule": lambda: call(user, "queryRoomSchedule", roomId="R7", date=day)["bookings"],
    }


def measure(read, runs=30):
    """Milliseconds, queries and peak megabytes."""
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        assert read()
        times.append(time.perf_counter() - started)
    # Empties the free lists, from which a small run would take its objects unseen.
    gc.collect()
    tracemalloc.start()
    with CaptureQueriesContext(connection) as queries:
        read()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times) * 1000, len(queries), peak / 1e6


def test_it_reads_as_fast_with_ten_times_the_past(people, figure):
    add_busy_rooms(range(200), people.zhang)
    measured = []
    for days_ago, count in ((range(1, 26), 50_000), (range(26, 251), 500_000)):
        copy_into_the_past(days_ago)
        assert Booking.objects.filter(date__lt=timezone.localdate()).count() == count
        measured.append({name: measure(read) for name, read in reads(people.li).items()})
    for name, (before, queries, _) in measured[0].items():
        after, queries_after, _ = measured[1][name]
        assert queries_after == queries
        figure(
            f"`{name}`, 200 rooms, 50,000 then 500,000 past bookings",
            f"{before:.1f} ms, then {after:.1f} ms; {queries} queries",
            "At most twice as long",
            after <= 2 * before,
        )


def test_it_searches_ten_times_the_rooms(people, figure):
    measured = []
    for numbers in (range(200), range(200, 2000)):
        add_busy_rooms(numbers, people.zhang)
        measured.append(measure(reads(people.li)["findAvailableRooms"], runs=15))
    (before, queries, memory), (after, queries_after, memory_after) = measured
    assert queries_after == queries
    figure(
        "`findAvailableRooms`, 200 then 2,000 rooms with ten bookings each",
        f"{before:.1f} ms and {memory:.1f} MB, then {after:.1f} ms and {memory_after:.1f} MB",
        "At most ten times the time and memory",
        after <= 10 * before and memory_after <= 10 * memory,
    )
