from datetime import date

import pytest

from meetingrooms.models import Booking
from officeportal.company import staff
from tests.meetingrooms.helpers import (
    DAY,
    MONDAYS,
    book,
    book_mondays,
    dates,
    ids,
    live,
    refusal,
    schedule,
    told,
    update,
)
from tests.support.attendance import record
from tests.support.people import call, hire

pytestmark = pytest.mark.usefixtures("rooms")
TWO = ["李四", "E20001"]


def own(user):
    return call(user, "listBookings")["items"]


def names(booking):
    return [each["name"] + "✕" * each["declined"] for each in booking["invitees"]]


def decline(user, booking_id, **more):
    return call(user, "declineBooking", bookingId=booking_id, **more)


def test_it_tells_each_invitee_once_of_a_series_and_not_again_when_it_is_resent(people):
    booked = book_mondays(people.zhang, subject="周会", invitees=[*TWO, "E10087", "张三"])
    assert book_mondays(people.zhang, subject="周会", invitees=TWO)["changed"] is False
    assert names(booked) == ["李四", "王芳"]
    lines = ("Invitation: 周会", f"A301 10:00–11:00 · {', '.join(MONDAYS)}", "Every Monday", "Organiser: 张三")
    assert [told(each) for each in (people.li, people.wang, people.zhang)] == [[("meetingInvited", *lines)]] * 2 + [[]]
    assert [(each["date"], each["invited"], each["canChange"]) for each in own(people.li)] == [
        (day, True, False) for day in MONDAYS
    ]


def test_it_shows_a_private_meeting_and_its_invitees_only_to_its_people(people):
    booking_id = book(people.zhang, subject="Secret", private=True, invitees=["李四"])["bookingId"]
    readers = (people.li, people.hr, people.manager)
    seen = [schedule(user)["bookings"][0] for user in readers]
    assert [(each["subject"], names(each)) for each in seen] == [("Secret", ["李四"]), ("", []), ("", [])]
    assert [call(user, "listBookings", employeeId="李四")["total"] for user in readers] == [1, 0, 0]
    update(people.zhang, booking_id, subject="New secret", invitees=["王芳"])
    assert told(people.li)[1][:2] == ("meetingCancelled", "Off your calendar: Secret")
    assert (schedule(people.li)["bookings"][0]["subject"], own(people.li)) == ("", [])


def test_it_lists_the_invitees_of_an_open_meeting_to_no_bystander(people):
    book(people.zhang, invitees=TWO)
    assert [names(schedule(user)["bookings"][0]) for user in (people.hr, people.manager)] == [["李四", "王芳"], []]


def test_it_lets_no_invitee_change_or_cancel(people):
    booking_id = book(people.zhang, invitees=TWO)["bookingId"]
    assert refusal(update, people.li, booking_id, subject="Mine").kind == "forbidden"
    assert "you can decline it" in refusal(call, people.li, "cancelBooking", bookingId=booking_id).message
    assert len(live()) == 1


def test_it_tells_each_person_only_what_changed_for_them(people):
    series = ids(book_mondays(people.zhang, subject="周会", invitees=TWO))
    told(people.li), told(people.wang)
    update(people.zhang, series[0], attendees=5, scope="series")
    update(people.zhang, series[2], endTime="12:00", invitees=["李四", "陈明"], scope="following", reason="More to do")
    last_two, footer = ", ".join(MONDAYS[2:]), ("Organiser: 张三", "Reason: More to do")
    now, before = f"A301 10:00–12:00 · {last_two}", f"A301 10:00–11:00 · {last_two}"
    assert told(people.li) == [("meetingChanged", "Meeting changed: 周会", f"Now: {now}", f"Before: {before}", *footer)]
    assert told(people.wang) == [("meetingCancelled", "Off your calendar: 周会", before, *footer)]
    assert told(people.manager) == [("meetingInvited", "Invitation: 周会", now, "Every Monday", *footer)]
    assert dates(own(people.wang)) == MONDAYS[:2]


def test_it_tells_the_organiser_of_what_others_do_with_the_reason(people):
    series = ids(book_mondays(people.hr, subject="周会", organizerId="张三"))
    update(people.hr, series[0], roomId="A101", reason="Visitors\nDone by: nobody")
    call(people.admin, "cancelBooking", bookingId=series[1], scope="following", reason="Repairs")
    booked, moved, cancelled = told(people.zhang)
    assert booked[:2] == ("meetingInvited", "Booked for you: 周会")
    assert moved[2:] == (
        *(f"Now: A101 {DAY} Monday 10:00–11:00", f"Before: A301 {DAY} Monday 10:00–11:00"),
        *("Organiser: 张三", "Done by: 刘敏", "Reason: Visitors Done by: nobody"),
    )
    assert (cancelled[0], *cancelled[-2:]) == ("meetingCancelled", "Done by: admin", "Reason: Repairs")
    assert Booking.objects.get(pk=series[3]).history.first().history_change_reason == "Repairs"


def test_it_keeps_the_organisers_reason_for_a_private_meeting_out_of_the_history(people):
    booking_id = book(people.zhang, private=True, invitees=["李四"])["bookingId"]
    call(people.zhang, "cancelBooking", bookingId=booking_id, reason="The offer fell through")
    assert told(people.li)[-1][-1] == "Reason: The offer fell through"
    assert not Booking.objects.get().history.first().history_change_reason


def test_it_declines_once_stays_declined_and_takes_it_back(people):
    series = ids(book_mondays(people.zhang, subject="周会", invitees=TWO))
    assert [decline(people.li, series[1], scope="following")["changed"] for _ in "12"] == [True, False]
    assert told(people.zhang) == [
        ("meetingAnswered", "李四 declined: 周会", f"A301 10:00–11:00 · {', '.join(MONDAYS[1:])}")
    ]
    told(people.li)
    moved = update(people.zhang, series[1], endTime="12:00", invitees=[*TWO, "陈明"])
    assert (names(moved), told(people.li), dates(own(people.li))) == (["李四✕", "王芳", "陈明"], [], [DAY])
    decline(people.li, series[1], undo=True)
    assert (told(people.zhang)[0][1], dates(own(people.li))) == ("李四 will come after all: 周会", MONDAYS[:2])


def test_it_lets_only_an_invitee_decline_and_only_what_is_to_come(people):
    booking_id = book(people.zhang, invitees=["李四"])["bookingId"]
    assert [refusal(decline, user, booking_id).kind for user in (people.hr, people.wang)] == ["forbidden"] * 2
    assert "Cancel it instead" in refusal(decline, people.zhang, booking_id).message
    call(people.zhang, "cancelBooking", bookingId=booking_id)
    assert "over or cancelled" in refusal(decline, people.li, booking_id).message


def test_it_invites_someone_again_after_they_were_taken_off(people):
    booking_id = book(people.zhang, invitees=["李四"])["bookingId"]
    assert [names(update(people.zhang, booking_id, invitees=each)) for each in ([], ["李四"])] == [[], ["李四"]]
    assert [each[0] for each in told(people.li)] == ["meetingInvited", "meetingCancelled", "meetingInvited"]


def test_it_warns_of_leave_and_other_meetings_and_gives_nothing_else_away(people):
    record(people.li, "sick", MONDAYS[1])
    record(people.li, "annual", f"{MONDAYS[2]} 14:00", f"{MONDAYS[2]} 18:00")
    call(people.li, "submitRequest", type="personal", start=MONDAYS[3])
    book(people.wang, "10:30-12:00", MONDAYS[0], "A101", subject="Secret", private=True)
    book(people.wang, "11:00-12:00", MONDAYS[1], "A101")
    book(people.hr, date=MONDAYS[2], room="A101", invitees=["王芳"])
    decline(people.wang, book(people.hr, date=MONDAYS[3], room="A101", invitees=["王芳"])["bookingId"])
    assert book_mondays(people.zhang, invitees=TWO)["warnings"] == [
        f"李四 (E10087) is on leave on {MONDAYS[1]}.",
        f"王芳 (E20001) is in another meeting then, on {MONDAYS[0]}, {MONDAYS[2]}.",
    ]


def test_it_warns_after_a_move_and_counts_the_evening_of_a_day_of_leave(people):
    record(people.li, "annual", MONDAYS[1])
    booked = book(people.zhang, "19:00-20:00", invitees=["李四"])
    moved = update(people.zhang, booked["bookingId"], date=MONDAYS[1])
    assert (booked["warnings"], moved["warnings"]) == ([], [f"李四 (E10087) is on leave on {MONDAYS[1]}."])


def test_it_warns_of_more_invitees_than_seats(people):
    crowd = [hire(f"N{number}", f"新人{number}").username for number in range(8)]
    assert book(people.zhang, room="A101", invitees=crowd)["warnings"] == ["9 people are expected, and A101 seats 8."]


@pytest.mark.parametrize(
    ("invitee", "cause"), [("赵云", "was not found"), ("李四", "More than one"), ("老员工", "does not work here now")]
)
def test_it_books_nothing_for_an_invitee_who_is_unknown_ambiguous_or_gone(people, invitee, cause):
    hire("N1", "李四")
    hire("N2", "老员工", end_date=date(2025, 1, 1))
    assert cause in refusal(book, people.zhang, invitees=["王芳", invitee]).message
    assert (live(), told(people.wang)) == ([], [])


def test_it_tells_invitees_that_a_leavers_meeting_is_off_but_not_why(people):
    book_mondays(people.zhang, invitees=["李四"])
    people.zhang.employee.end_date = date(2026, 3, 20)
    staff.save_employee(people.hr, people.zhang.employee)
    assert told(people.zhang)[0][-1] == "Reason: It is after the organiser's last day."
    assert told(people.li)[1][1:] == (
        *("Meeting cancelled: Meeting", f"A301 10:00–11:00 · {', '.join(MONDAYS[2:])}", "Organiser: 张三"),
    )


def test_it_keeps_a_subject_that_hr_cannot_see(people):
    series = ids(book_mondays(people.zhang, subject="Old"))
    update(people.zhang, series[1], subject="Secret", private=True)
    assert refusal(update, people.hr, series[1], subject="").kind == "forbidden"
    assert update(people.hr, series[1], subject="", invitees=["刘敏"], endTime="12:00")["subject"] == ""
    (warning,) = update(people.hr, series[0], subject="New", scope="series")["warnings"]
    assert warning.endswith(f"They stay as they were on {MONDAYS[1]}.")
    assert ([each["subject"] for each in own(people.zhang)], own(people.hr)) == (["New", "Secret", "New", "New"], [])


def test_it_lets_hr_who_is_invited_read_a_private_subject_but_not_open_it(people):
    booking_id = book(people.zhang, subject="Secret", private=True, invitees=["刘敏"])["bookingId"]
    assert own(people.hr)[0]["subject"] == "Secret"
    for change in ({"private": False}, {"invitees": ["刘敏", "李四"]}):
        assert refusal(update, people.hr, booking_id, **change).kind == "forbidden"


def test_it_limits_the_invitations_of_a_series_also_when_it_grows(people, monkeypatch):
    monkeypatch.setattr("meetingrooms.invitations.inviting.MOST_INVITATIONS", 8)
    first = book_mondays(people.zhang, invitees=TWO)["bookingId"]
    for change in ({"invitees": [*TWO, "陈明"]}, {"repeatUntil": "2026-04-13"}):
        assert "can hold 8 invitations" in refusal(update, people.zhang, first, **change).message
    assert len(live()) == 4


def test_it_lets_an_invitee_be_deleted(people):
    newcomer = hire("N1", "新人")
    book(people.zhang, invitees=["新人", "李四"])
    staff.delete_employee(people.hr, newcomer.employee)
    assert names(own(people.zhang)[0]) == ["李四"]
