"""A booking as one person may see it. Nothing else hands out a subject, an organiser or an invitee."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any, Literal, NamedTuple

from django.contrib.auth.models import User
from django.db.models import Prefetch, Q, prefetch_related_objects
from django.urls import reverse

from meetingrooms.bookings.recurrence import pattern_text
from meetingrooms.models import Booking, BookingQuerySet, Invitation, InvitationQuerySet, Room
from meetingrooms.spans import ClockSpan
from officeportal.company import access
from officeportal.core.addresses import absolute_url

CheckInState = Literal["waiting", "done", "missed"]


class SeenInvitee(NamedTuple):
    employee_id: str
    name: str
    declined: bool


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
    weekdays: Sequence[int] = ()
    repeat_text: str = ""
    invitees: Sequence[SeenInvitee] = ()
    invited: bool = False
    declined: bool = False
    can_decline: bool = False
    check_in: CheckInState | None = None
    can_check_in: bool = False

    @property
    def ics_url(self) -> str:
        return absolute_url(reverse("booking-ics", args=[self.booking_id]))


def _as_invitees(invitations: InvitationQuerySet) -> Any:
    return Prefetch("invitations", invitations.current(), to_attr="invitees")


def load_invitees(bookings: Sequence[Booking]) -> None:
    if bookings:
        prefetch_related_objects(bookings, _as_invitees(Invitation.objects.all()))


def with_organizers(bookings: BookingQuerySet) -> BookingQuerySet:
    """Lets `Viewer.see` name the organisers and invitees with no query for each booking."""
    return bookings.select_related("organizer__employee").prefetch_related(_as_invitees(Invitation.objects.all()))


def with_own_invitation(bookings: BookingQuerySet, user: User | None) -> BookingQuerySet:
    """For a long list that names no invitees, and must only know whether this user is one."""
    own = Invitation.objects.filter(employee__user=user) if user else Invitation.objects.none()
    return bookings.select_related("room", "organizer__employee").prefetch_related(_as_invitees(own))


def _check_in_state(booking: Booking) -> CheckInState | None:
    if booking.cancelled_as == Booking.CancelledAs.NO_SHOW:
        return "missed"
    if booking.checked_in_at:
        return "done"
    return "waiting" if booking.awaits_check_in else None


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

    def invitation(self, booking: Booking) -> Invitation | None:
        if self._user is None:
            return None
        return next((each for each in booking.invitees if each.employee.user_id == self._user.pk), None)

    def attends(self, booking: Booking) -> bool:
        invitation = self.invitation(booking)
        return self.organises(booking) or (invitation is not None and not invitation.is_declined)

    def owns_subject(self, booking: Booking) -> bool:
        """Whether, if they manage it, they may rename it, open it or invite to it. HR only if they made the booking."""
        if not booking.private or self.organises(booking):
            return True
        return self._user is not None and booking.booked_by_id == self._user.pk and self.is_hr

    def reads_subject(self, booking: Booking) -> bool:
        return self.owns_subject(booking) or self.invitation(booking) is not None

    @property
    def readable_subjects(self) -> Q:
        """`reads_subject` as a filter."""
        if self._user is None:
            return Q(private=False)
        invited = Invitation.objects.current().filter(employee__user=self._user).values("booking")
        own = Q(private=False) | Q(organizer=self._user) | Q(pk__in=invited)
        return own | Q(booked_by=self._user) if self.is_hr else own

    def see(self, booking: Booking) -> SeenBooking:
        invitation, manages = self.invitation(booking), self.manages(booking)
        taken = SeenBooking(
            booking.pk,
            booking.room,
            booking.date,
            booking.span,
            cancelled=booking.cancelled_at is not None,
            private=booking.private,
            mine=self.organises(booking),
            can_change=manages and booking.is_coming,
            check_in=_check_in_state(booking),
        )
        if booking.private and not (manages or invitation):
            return taken
        reads_subject = self.reads_subject(booking)
        # Who is called to a private meeting may say as much as its subject.
        invitees = booking.invitees if reads_subject and (manages or invitation) else []
        return replace(
            taken,
            subject=booking.subject if reads_subject else "",
            organizer=booking.organizer_name,
            organizer_id=booking.organizer_code,
            attendees=booking.attendees,
            repeat=booking.repeat,
            weekdays=booking.weekday_numbers,
            repeat_text=booking.repeat and pattern_text(booking),
            invitees=[
                SeenInvitee(each.employee.code, each.employee.name, each.is_declined)
                for each in invitees
                if not each.employee.has_left
            ],
            invited=invitation is not None,
            declined=invitation is not None and invitation.is_declined,
            can_decline=invitation is not None and not invitation.is_declined and booking.is_coming,
            can_check_in=self.attends(booking) and booking.is_open_for_check_in,
        )
