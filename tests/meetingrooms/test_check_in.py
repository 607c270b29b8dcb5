from datetime import timedelta

import pytest
from django.utils import timezone

from meetingrooms.rooms import save_room
from officeportal.core.jobs import schedules
from officeportal.core.jobs.models import Job
from tests.meetingrooms.helpers import DAY, MONDAYS, at, book, book_mondays, ids, live, refusal, schedule, told, update
from tests.support.jobs import run_jobs
from tests.support.people import call


class Portal:
    """Its worker looks for due jobs on each minute of the day of the meetings."""

    def __init__(self, time_machine):
        self._time = time_machine

    def down_until(self, clock, day=DAY):
        self._time.move_to(at(f"{day} {clock}"), tick=False)
        self.work()

    def up_until(self, clock, day=DAY):
        while timezone.now().timestamp() < at(f"{day} {clock}"):
            self._time.shift(timedelta(minutes=1))
            self.work()

    def work(self):
        schedules.enqueue_due()
        run_jobs()


@pytest.fixture
def running(people, rooms, time_machine):
    rooms["A301"].check_in_minutes = 10
    save_room(people.hr, rooms["A301"])
    portal = Portal(time_machine)
    portal.down_until("09:45")
    return portal


def check_in(user, booking_id):
    return call(user, "checkInBooking", bookingId=booking_id)


def test_it_asks_once_and_keeps_the_room_after_an_invitee_checks_in(people, running):
    booking_id = book(people.zhang, subject="周会", invitees=["李四"])["bookingId"]
    told(people.li)
    running.up_until("09:49")
    assert f"opens at {DAY} 09:50" in refusal(check_in, people.li, booking_id).message
    running.up_until("10:09")
    assert told(people.li) == [
        (
            "checkInDue",
            "Check in: 周会",
            f"A301 {DAY} Monday 10:00–11:00",
            "Unless someone checks in by 10:10, the room is released.",
        )
    ]
    assert [check_in(user, booking_id)["checkIn"] for user in (people.li, people.zhang)] == ["done"] * 2
    running.up_until("10:20")
    assert (len(live()), told(people.zhang)) == (1, [])


def test_it_releases_a_no_show_alone_and_tells_its_people(people, running):
    series = ids(book_mondays(people.zhang, invitees=["李四"]))
    told(people.li)
    running.up_until("10:09")
    assert len(live()) == 4
    running.up_until("10:10")
    assert live() == [f"A301 {day} 10:00-11:00" for day in MONDAYS[1:]]
    assert [[(each[0], each[-1]) for each in told(user)] for user in (people.zhang, people.li)] == [
        [("meetingCancelled", "Reason: Nobody checked in, so the room was released.")]
    ] * 2
    assert "was released" in refusal(check_in, people.zhang, series[0]).message
    assert call(people.zhang, "listBookings", bookingId=series[0])["items"][0]["checkIn"] == "missed"
    book(people.wang, "10:15-11:00")


def test_it_lets_only_those_who_attend_check_in(people, running):
    booking_id = book(people.zhang, "09:50-11:00", invitees=["李四"])["bookingId"]
    call(people.li, "declineBooking", bookingId=booking_id)
    others = (people.li, people.hr, people.wang)
    assert [refusal(check_in, user, booking_id).kind for user in others] == ["forbidden"] * 3
    assert [schedule(user)["bookings"][0]["canCheckIn"] for user in (people.zhang, *others)] == [True, *[False] * 3]
    elsewhere = book(people.zhang, "09:50-11:00", room="A101")["bookingId"]
    assert "asks for no check-in" in refusal(check_in, people.zhang, elsewhere).message


@pytest.mark.parametrize(
    ("down", "back", "is_released"),
    [("09:45", "10:05", False), ("10:03", "10:06", False), ("10:08", "10:30", False), ("09:52", "09:58", True)],
)
def test_it_releases_nothing_for_time_in_which_the_portal_was_down(people, running, down, back, is_released):
    book(people.zhang)
    running.up_until(down)
    running.down_until(back)
    running.up_until("10:45")
    assert len(live()) == (not is_released)


def test_it_gives_the_whole_time_to_a_meeting_that_is_booked_after_its_start(people, running):
    book(people.zhang, "09:00-11:00")
    running.up_until("09:56")
    assert len(live()) == 1
    running.up_until("09:57")
    assert live() == []


def test_it_spares_a_meeting_under_way_when_its_room_begins_to_ask(people, rooms, running):
    book(people.zhang, "09:50-11:00", room="A101")
    running.up_until("10:05")
    rooms["A101"].check_in_minutes = 1
    save_room(people.hr, rooms["A101"])
    running.up_until("10:15")
    assert (len(live()), told(people.zhang)) == (1, [])


def test_it_asks_again_after_a_move_but_not_after_an_extension(people, running):
    booking_id = book(people.zhang)["bookingId"]
    running.up_until("09:55")
    check_in(people.zhang, booking_id)
    assert update(people.zhang, booking_id, endTime="11:30")["checkIn"] == "done"
    assert update(people.zhang, booking_id, startTime="10:15")["checkIn"] == "waiting"
    running.up_until("10:24")
    assert [each[-1] for each in told(people.zhang)] == ["Unless someone checks in by 10:25, the room is released."]
    running.up_until("10:25")
    assert live() == []


def test_it_opens_check_in_the_evening_before_a_meeting_at_midnight(people, rooms, running):
    rooms["A301"].opens_at = "00:00"
    save_room(people.hr, rooms["A301"])
    book(people.zhang, "00:00-01:00", "2026-03-10")
    running.down_until("23:49")
    running.up_until("23:50")
    assert told(people.zhang)[0][0] == "checkInDue"


def test_it_runs_no_job_while_no_meeting_waits(people, running):
    book(people.zhang, "10:30-11:00")
    running.up_until("10:00")
    assert not Job.objects.exists()


def test_it_counts_use_by_hour_with_no_shows(people, running):
    book(people.zhang)
    running.up_until("10:10")
    book(people.zhang, "13:30-15:00", MONDAYS[1])
    (room,) = [each for each in call(people.hr, "roomUsageReport", byHour=True)["items"] if each["roomId"] == "A301"]
    used = {
        each["hour"]: (each["share"], each["noShows"]) for each in room["byHour"] if each["share"] or each["noShows"]
    }
    # March 2026 has 22 working days.
    assert used == {10: (0, 1), 13: (round(0.5 / 22, 4), 0), 14: (round(1 / 22, 4), 0)}
    assert (room["noShows"], room["hours"], [each["hour"] for each in room["byHour"]]) == (1, 1.5, list(range(8, 22)))
