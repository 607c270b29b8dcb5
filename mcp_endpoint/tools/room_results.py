"""What the room tools answer. An end at midnight reads 24:00."""

from collections.abc import Sequence
from datetime import date
from typing import Any, Literal, Self

from mcp_endpoint.fields import MomentText, MonthText, Page, Result
from meetingrooms.availability.agenda import Agenda
from meetingrooms.availability.schedules import RoomDay, Vacancy
from meetingrooms.availability.usage import MonthUsage, UseInHour
from meetingrooms.bookings.recurrence import WEEKDAY_CODES, SkipCause, Weekday
from meetingrooms.bookings.results import BookingResult
from meetingrooms.bookings.visibility import CheckInState, SeenBooking, Viewer
from meetingrooms.models import Booking, Room


class Slot(Result):
    start_time: str
    end_time: str


class ClosedSlot(Slot):
    reason: str


class RoomFacts(Result):
    room_id: str
    room_name: str
    capacity: int
    equipment: list[str]
    equipment_labels: list[str]
    opens_at: str
    closes_at: str
    buffer_minutes: int
    check_in_minutes: int | None

    @classmethod
    def of_room(cls, room: Room, **more: Any) -> Self:
        return cls(
            room_id=room.code,
            room_name=room.name,
            capacity=room.capacity,
            equipment=room.equipment_items,
            equipment_labels=room.equipment_labels,
            opens_at=room.hours.start_time,
            closes_at=room.hours.end_time,
            buffer_minutes=room.buffer_minutes,
            check_in_minutes=room.check_in_minutes,
            **more,
        )


class Invitee(Result):
    employee_id: str
    name: str
    declined: bool


class Meeting(Result):
    """A subject, organiser, head count or invitee is left out for those who may not see it.

    `invited` and `declined` are about the caller. `checkIn` is null where none is asked for.
    """

    booking_id: str
    start_time: str
    end_time: str
    subject: str
    organizer: str
    organizer_id: str
    attendees: int | None
    private: bool
    repeat: str | None
    mine: bool
    can_change: bool
    invitees: list[Invitee]
    invited: bool
    declined: bool
    can_decline: bool
    check_in: CheckInState | None
    can_check_in: bool

    @classmethod
    def of_seen(cls, seen: SeenBooking, **more: Any) -> Self:
        return cls(
            booking_id=str(seen.booking_id),
            start_time=seen.span.start_time,
            end_time=seen.span.end_time,
            subject=seen.subject,
            organizer=seen.organizer,
            organizer_id=seen.organizer_id,
            attendees=seen.attendees,
            private=seen.private,
            repeat=seen.repeat or None,
            mine=seen.mine,
            can_change=seen.can_change,
            invitees=seen.invitees,
            invited=seen.invited,
            declined=seen.declined,
            can_decline=seen.can_decline,
            check_in=seen.check_in,
            can_check_in=seen.can_check_in,
            **more,
        )


class RoomBooking(Meeting):
    room_id: str
    room_name: str
    date: date
    status: Literal["booked", "cancelled"]
    ics_url: str
    weekdays: list[Weekday]
    repeat_text: str

    @classmethod
    def of(cls, seen: SeenBooking, **more: Any) -> Self:
        return cls.of_seen(
            seen,
            room_id=seen.room.code,
            room_name=seen.room.name,
            date=seen.date,
            status="cancelled" if seen.cancelled else "booked",
            ics_url=seen.ics_url,
            weekdays=[WEEKDAY_CODES[number] for number in seen.weekdays],
            repeat_text=seen.repeat_text,
            **more,
        )


class Occurrence(Slot):
    booking_id: str
    date: date
    room_id: str

    @classmethod
    def of(cls, booking: Booking) -> Self:
        return cls(
            booking_id=str(booking.pk),
            date=booking.date,
            room_id=booking.room.code,
            start_time=booking.span.start_time,
            end_time=booking.span.end_time,
        )


class SkippedDate(Result):
    date: date
    reason: str
    cause: SkipCause


class Booked(RoomBooking):
    """`changed` is false if all of it was so before the call."""

    occurrences: list[Occurrence]
    skipped: list[SkippedDate]
    changed: bool
    warnings: list[str]

    @classmethod
    def of_outcome(cls, viewer: Viewer, outcome: BookingResult) -> Self:
        booked = cls.of(
            viewer.see(outcome.booking),
            occurrences=list(map(Occurrence.of, outcome.occurrences)),
            skipped=[SkippedDate(date=day, reason=why, cause=outcome.skip_causes[day]) for day, why in outcome.skipped],
            changed=outcome.changed,
            warnings=outcome.warnings,
        )
        if len(outcome.occurrences) > 1:
            booked.ics_url += "?scope=series"
        return booked


class Cancelled(Result):
    """What this call cancelled: nothing, if it was all cancelled before."""

    cancelled: list[str]
    bookings: list[RoomBooking]


class ScheduleDay(Result):
    date: date
    bookings: list[Meeting]
    closures: list[ClosedSlot]
    free_slots: list[Slot]
    note: str

    @classmethod
    def of_day(cls, day: RoomDay) -> Self:
        return cls(
            date=day.date,
            bookings=[Meeting.of_seen(seen) for seen in day.bookings],
            closures=[
                ClosedSlot(start_time=span.start_time, end_time=span.end_time, reason=reason)
                for span, reason in day.closures
            ],
            free_slots=day.free_slots,
            note=day.note,
        )


class RoomSchedule(ScheduleDay, RoomFacts):
    """Its first date. With `endDate`, `days` has each date."""

    days: list[ScheduleDay]

    @classmethod
    def of(cls, day: RoomDay, days: Sequence[RoomDay] = ()) -> Self:
        return cls.of_room(day.room, **dict(ScheduleDay.of_day(day)), days=list(map(ScheduleDay.of_day, days)))


class ClosedPeriod(Result):
    start: MomentText
    end: MomentText
    reason: str


class RoomAgenda(RoomFacts):
    """Every booking and closure from `startDate` on."""

    start_date: date
    bookings: list[RoomBooking]
    closures: list[ClosedPeriod]

    @classmethod
    def of(cls, agenda: Agenda) -> Self:
        bookings = [RoomBooking.of(seen) for seen in agenda.bookings]
        return cls.of_room(agenda.room, start_date=agenda.first, bookings=bookings, closures=agenda.closures)


class FreeRoom(RoomFacts):
    free_slots: list[Slot]

    @classmethod
    def of(cls, vacancy: Vacancy) -> Self:
        return cls.of_room(vacancy.room, free_slots=vacancy.free_slots)


class FreeRooms(Page[FreeRoom]):
    date: date
    start_time: str | None
    end_time: str | None
    attendees: int | None


class HourUsage(Result):
    hour: int
    share: float
    no_shows: int


class RoomUsage(Result):
    """`share` is `hours` over `openHours`, from 0 to 1. `noShows` were released, and are in no other figure."""

    room_id: str
    room_name: str
    capacity: int
    booking_count: int
    hours: float
    open_hours: float
    share: float
    no_shows: int
    by_hour: list[HourUsage]

    @classmethod
    def of(cls, usage: MonthUsage, by_hour: Sequence[UseInHour] = ()) -> Self:
        return cls(
            room_id=usage.room.code,
            room_name=usage.room.name,
            capacity=usage.room.capacity,
            booking_count=usage.booking_count,
            hours=usage.hours,
            open_hours=usage.open_hours,
            share=usage.share,
            no_shows=usage.no_shows.total(),
            by_hour=by_hour,
        )


class UsageReport(Page[RoomUsage]):
    month: MonthText
