import pytest

from meetingrooms.models import Booking, Closure
from meetingrooms.rooms import save_closure
from officeportal.company import access
from officeportal.core.errors import PortalError
from officeportal.core.notation import parse_moment
from officeportal.notifications.models import Notification
from tests.support.people import call

TODAY = "2026-03-02"
MONDAYS = ["2026-03-09", "2026-03-16", "2026-03-23", "2026-03-30"]
DAY = MONDAYS[0]


def at(moment):
    # A timestamp, so that the time machine leaves the process's zone alone.
    return parse_moment(moment).timestamp()


def book(user, hours="10:00-11:00", date=DAY, room="A301", **more):
    start, end = hours.split("-")
    return call(user, "bookMeetingRoom", roomId=room, date=date, startTime=start, endTime=end, **more)


def book_mondays(user, hours="10:00-11:00", **more):
    return book(user, hours, repeat="weekly", repeatUntil=MONDAYS[-1], **more)


def ids(booked):
    return [each["bookingId"] for each in booked["occurrences"]]


def dates(items):
    return [each["date"] for each in items]


def hours_of(slots):
    return [f"{slot['startTime']}-{slot['endTime']}" for slot in slots]


def schedule(user, date=DAY, room="A301"):
    return call(user, "queryRoomSchedule", roomId=room, date=date)


def free(user, date=DAY, room="A301"):
    return hours_of(schedule(user, date, room)["freeSlots"])


def live():
    return [str(booking).replace("–", "-") for booking in Booking.objects.live()]


def refusal(function, *arguments, **keywords):
    with pytest.raises(PortalError) as caught:
        function(*arguments, **keywords)
    return caught.value


def close(room, start, end, **more):
    closure = Closure(room=room, start=parse_moment(start), end=parse_moment(end), **more)
    save_closure(access.operator(), closure)
    return closure


def update(user, booking_id, **changes):
    return call(user, "updateBooking", bookingId=booking_id, **changes)


def told(user):
    """Their notices since the last look, the oldest first, as each one's kind and lines."""
    unread = call(user, "listNotifications", unread=True)["items"]
    Notification.objects.filter(recipient=user).update(is_read=True)
    return [(each["kind"], *each["text"].split("\n")) for each in reversed(unread)]
