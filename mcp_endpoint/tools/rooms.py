"""Tools for meeting rooms."""

from typing import Annotated

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from pydantic import Field

from mcp_endpoint.fields import Date, EmployeeId, Limit, Month, Offset, Page, Text, Time
from mcp_endpoint.registry import tool
from mcp_endpoint.tools.room_results import (
    Booked,
    Cancelled,
    FreeRoom,
    FreeRooms,
    RoomBooking,
    RoomSchedule,
    RoomUsage,
    UsageReport,
)
from meetingrooms.availability import schedules, usage
from meetingrooms.bookings import changes, creating
from meetingrooms.bookings.changes import Change, Scope
from meetingrooms.bookings.recurrence import WEEKDAY_CODES, Repeat, Weekday
from meetingrooms.bookings.visibility import Viewer
from meetingrooms.checkin import arriving
from meetingrooms.invitations import declining
from meetingrooms.invitations.inviting import MOST_INVITEES
from meetingrooms.models import MOST_PEOPLE, Booking
from meetingrooms.rooms import find_room
from meetingrooms.spans import DAY, clock_text, minute_of_day
from officeportal.company import directory

RoomId = Annotated[Text, Field(description="Room ID or name")]
Attendees = Annotated[int, Field(ge=1, le=MOST_PEOPLE, description="Number of people")]
Invitees = Annotated[list[Text], Field(max_length=MOST_INVITEES, description="IDs or names")]
Equipment = Annotated[
    list[Text], Field(max_length=20, description="In Chinese or English, such as projector, whiteboard, video")
]


@tool(_("Room schedule"))
def query_room_schedule(
    actor: User, room_id: RoomId, date: Date | None = None, end_date: Date | None = None
) -> RoomSchedule:
    """One meeting room's bookings and free slots on a date (default today), or each day up to endDate."""
    first = date or timezone.localdate()
    days = schedules.room_days(actor, find_room(room_id), first, end_date or first)
    return RoomSchedule.of(days[0], days if end_date else ())


# No subject or invitee is logged, since any booking may be made private later.
@tool(_("Book a meeting room"), writes=True, unlogged=["subject", "invitees"])
def book_meeting_room(
    actor: User,
    room_id: RoomId,
    date: Date,
    start_time: Time,
    end_time: Time,
    subject: Text = "",
    attendees: Attendees | None = None,
    organizer_id: Annotated[Text, Field(description="HR only: book for this employee (ID or name)")] | None = None,
    private: bool = False,
    repeat: Annotated[Repeat, Field(description="monthlyByWeekday: as date, such as each first Monday")] | None = None,
    repeat_until: Date | None = None,
    skip_conflicts: bool = False,
    weekdays: Annotated[list[Weekday], Field(max_length=7, description="With weekly or biweekly")] | None = None,
    invitees: Invitees | None = None,
) -> Booked:
    """Book a meeting room. For a series give repeat and repeatUntil (included); it skips days off, and with a
    conflict books nothing unless skipConflicts. A conflict offers other times and rooms. Safe to send again."""
    draft = Booking(
        room=find_room(room_id),
        date=date,
        start_time=start_time,
        end_time=end_time,
        subject=subject,
        attendees=attendees,
        private=private,
        organizer=directory.find_employee(organizer_id).user if organizer_id else actor,
    )
    outcome = creating.book(
        actor,
        draft,
        repeat=repeat,
        until=repeat_until,
        skip_conflicts=skip_conflicts,
        weekdays=[WEEKDAY_CODES.index(each) for each in weekdays or ()],
        invitees=directory.find_employees(invitees) if invitees else (),
    )
    return Booked.of_outcome(Viewer(actor), outcome)


@tool(_("Cancel a booking"), writes=True, destructive=True, unlogged=["reason"])
def cancel_booking(actor: User, booking_id: Text, scope: Scope = "this", reason: Text = "") -> Cancelled:
    """Cancel a room booking: this meeting, this and the following, or its whole series. listBookings gives the ID."""
    viewer, bookings = Viewer(actor), changes.cancel(actor, booking_id, scope, reason)
    return Cancelled(
        cancelled=[str(each.pk) for each in bookings], bookings=[RoomBooking.of(viewer.see(each)) for each in bookings]
    )


@tool(_("Change a booking"), writes=True, destructive=True, unlogged=["subject", "invitees", "reason"])
def update_booking(
    actor: User,
    booking_id: Text,
    room_id: RoomId | None = None,
    date: Date | None = None,
    start_time: Time | None = None,
    end_time: Time | None = None,
    subject: Text | None = None,
    attendees: Annotated[int, Field(ge=0, le=MOST_PEOPLE, description="Number of people; 0 clears it")] | None = None,
    private: bool | None = None,
    scope: Scope = "this",
    invitees: Annotated[Invitees, Field(description="The whole new list")] | None = None,
    repeat_until: Annotated[Date, Field(description="YYYY-MM-DD, the series' new end")] | None = None,
    skip_conflicts: bool = False,
    reason: Text = "",
) -> Booked:
    """Move or edit a room booking. Only what is given changes, so to move a meeting give both startTime and endTime.
    In a series, scope says which meetings. If it is refused, the booking stays as it was."""
    change = Change(
        room=find_room(room_id) if room_id else None,
        date=date,
        start_time=start_time,
        end_time=end_time,
        subject=subject,
        attendees=attendees,
        private=private,
        invitees=None if invitees is None else directory.find_employees(invitees),
        until=repeat_until,
        skip_conflicts=skip_conflicts,
    )
    return Booked.of_outcome(Viewer(actor), changes.update(actor, booking_id, change, scope, reason))


@tool(_("Decline a meeting"), writes=True)
def decline_booking(actor: User, booking_id: Text, scope: Scope = "this", undo: bool = False) -> Booked:
    """Decline a meeting that the caller is invited to. undo takes that back."""
    return Booked.of_outcome(Viewer(actor), declining.decline(actor, booking_id, scope, undo=undo))


@tool(_("Check in to a meeting"), writes=True)
def check_in_booking(actor: User, booking_id: Text) -> RoomBooking:
    """Check in to a meeting with canCheckIn, so that its room is not released. Not for attendance."""
    return RoomBooking.of(Viewer(actor).see(arriving.check_in(actor, booking_id)))


@tool(_("Find free rooms"))
def find_available_rooms(
    actor: User,
    date: Date | None = None,
    start_time: Time | None = None,
    end_time: Time | None = None,
    attendees: Attendees | None = None,
    equipment: Equipment | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> FreeRooms:
    """Meeting rooms that are free at a time (default: any time left today), the smallest that fits first."""
    day = date or timezone.localdate()
    vacancies = schedules.available_rooms(day, start_time, end_time, attendees=attendees, needs=equipment or ())
    return FreeRooms(
        **dict(Page[FreeRoom].of(vacancies, FreeRoom.of, limit, offset)),
        date=day,
        start_time=clock_text(minute_of_day(start_time)) if start_time else None,
        end_time=clock_text(minute_of_day(end_time) or DAY) if end_time else None,
        attendees=attendees,
    )


@tool(_("List bookings"))
def list_bookings(
    actor: User,
    employee_id: EmployeeId | None = None,
    start_date: Date | None = None,
    end_date: Date | None = None,
    booking_id: Annotated[Text, Field(description="Just this booking, whoever's it is")] | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Page[RoomBooking]:
    """A person's room bookings with their IDs. By default the caller's coming ones and invitations; startDate alone is
    that day."""
    viewer = Viewer(actor)
    bookings = (
        schedules.with_id(booking_id) if booking_id else schedules.bookings_of(actor, employee_id, start_date, end_date)
    )
    return Page[RoomBooking].of(bookings, lambda each: RoomBooking.of(viewer.see(each)), limit, offset)


@tool(_("Room usage report"))
def room_usage_report(
    actor: User,
    month: Month | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
    by_hour: Annotated[bool, Field(description="HR only")] = False,
) -> UsageReport:
    """Hours booked and share of opening hours for each meeting room in a month (default this one), busiest first."""
    month = month or timezone.localdate()

    def show(room: usage.MonthUsage) -> RoomUsage:
        return RoomUsage.of(room, usage.use_by_hour(actor, room) if by_hour else ())

    return UsageReport(**dict(Page[RoomUsage].of(usage.month_usage(month), show, limit, offset)), month=month)
