from datetime import date

import pytest
from django.contrib.auth.models import User

from officeportal.company import staff
from tests.meetingrooms.helpers import MONDAYS, book, book_mondays, dates, live, refusal
from tests.support.people import call

pytestmark = pytest.mark.usefixtures("rooms")


def leave(people, last_day):
    people.zhang.employee.end_date = date.fromisoformat(last_day)
    staff.save_employee(people.hr, people.zhang.employee)


def test_it_releases_bookings_after_the_last_day(people):
    book_mondays(people.zhang)
    book(people.li, date=MONDAYS[3], room="A101")
    leave(people, MONDAYS[1])
    assert [booking[:15] for booking in live()] == [f"A301 {MONDAYS[0]}", f"A301 {MONDAYS[1]}", f"A101 {MONDAYS[3]}"]


def test_it_takes_no_new_booking_or_move_after_the_last_day(people):
    leave(people, MONDAYS[1])
    booking_id = book(people.zhang, date=MONDAYS[1])["bookingId"]
    errors = [
        refusal(book_mondays, people.zhang),
        refusal(book, people.hr, date=MONDAYS[2], organizerId="E10086"),
        refusal(call, people.zhang, "updateBooking", bookingId=booking_id, date=MONDAYS[2]),
    ]
    assert ["after their last day" in error.message for error in errors] == [True] * 3


def test_it_releases_the_bookings_of_a_deleted_employee(people):
    book(people.wang)
    staff.delete_employee(people.hr, people.wang.employee)
    assert live() == []


def test_it_keeps_bookings_with_an_employee_who_gets_another_sign_in(people):
    book(people.wang)
    employee = people.wang.employee
    employee.user = User.objects.create_user("wangfang")
    staff.save_employee(people.admin, employee)
    assert dates(call(employee.user, "listBookings")["items"]) == MONDAYS[:1]
