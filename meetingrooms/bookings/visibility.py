"""A booking as one person may see it. Nothing else hands out a subject or an organiser."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from django.contrib.auth.models import User
from django.db.models import Q
from django.urls import reverse

from meetingrooms.models import Booking, BookingQuerySet, Room
from meetingrooms.spans import ClockSpan
from officeportal.company import access
from officeportal.core.addresses import absolute_url


@dataclass(frozen=True, slots=True)
class SeenBooking:
    """What a private booking keeps from the viewer is empty."""

    booking_id: int
    room: Room
    date: date
    span: ClockSpan
    cancelled: bool
    private: bool
    mine: bool
    can_change: bool
    subject: str = ""
    organizer: str = ""
    organizer_id: str = ""
    attendees: int | None = None
    repeat: str = ""

    @property
    def ics_url(self) -> str:
        return absolute_url(reverse("booking-ics", args=[self.booking_id]))


def with_organizers(bookings: BookingQuerySet) -> BookingQuerySet:
    """Lets `Viewer.see` name the organisers with no further query."""
    return bookings.select_related("organizer__employee")


class Viewer:
    def __init__(self, user: User | None) -> None:
        """With no user, it sees what anyone may."""
        self._user = user

    @cached_property
    def is_hr(self) -> bool:
        return self._user is not None and access.is_hr(self._user)

    def organises(self, booking: Booking) -> bool:
        return self._user is not None and booking.organizer_id == self._user.pk

    def manages(self, booking: Booking) -> bool:
        return self.organises(booking) or self.is_hr

    def reads_subject(self, booking: Booking) -> bool:
        """Even HR reads a private subject only if they made the booking."""
        if not booking.private or self.organises(booking):
            return True
        return self._user is not None and booking.booked_by_id == self._user.pk and self.is_hr

    @property
    def readable_subjects(self) -> Q:
        """`reads_subject` as a filter."""
        own = Q(private=False) | Q(organizer=self._user)
        return own | Q(booked_by=self._user) if self.is_hr else own

    def see(self, booking: Booking) -> SeenBooking:
        taken = SeenBooking(
            booking.pk,
            booking.room,
            booking.date,
            booking.span,
            cancelled=booking.cancelled_at is not None,
            private=booking.private,
            mine=self.organises(booking),
            can_change=self.manages(booking) and not (booking.cancelled_at or booking.is_over),
        )
        if booking.private and not self.manages(booking):
            return taken
        return replace(
            taken,
            subject=booking.subject if self.reads_subject(booking) else "",
            organizer=booking.organizer_name,
            organizer_id=booking.organizer_code,
            attendees=booking.attendees,
            repeat=booking.repeat,
        )
