"""Door signs: their secret addresses, and what one shows."""

from dataclasses import dataclass
from datetime import date

from django.contrib.auth.models import User

from meetingrooms.availability.schedules import RoomDay, room_day
from meetingrooms.availability.timetable import Closed
from meetingrooms.bookings.visibility import SeenBooking
from meetingrooms.models import Room, Sign
from meetingrooms.spans import ClockSpan, clock_text, now
from officeportal.company import access
from officeportal.core.errors import validate


def save_sign(actor: User, sign: Sign) -> None:
    access.require_hr(actor)
    validate(sign)
    sign.save()


def revoke_sign(actor: User, sign: Sign) -> None:
    access.require_hr(actor)
    sign.delete()


def find_sign(secret: str) -> Sign | None:
    return Sign.objects.select_related("room").filter(secret=secret).first()


@dataclass(frozen=True)
class RoomNow:
    day: RoomDay
    minute: int

    @staticmethod
    def of(actor: User | None, room: Room) -> "RoomNow":
        """With no user, it has only what anyone may see."""
        today, minute = now()
        return RoomNow(room_day(actor, room, today), minute)

    @property
    def room(self) -> Room:
        return self.day.room

    @property
    def date(self) -> date:
        return self.day.date

    @property
    def time(self) -> str:
        return clock_text(self.minute)

    def _is_now(self, span: ClockSpan) -> bool:
        return span.start <= self.minute < span.end

    @property
    def meeting(self) -> SeenBooking | None:
        return next((each for each in self.day.bookings if self._is_now(each.span)), None)

    @property
    def later(self) -> list[SeenBooking]:
        return [each for each in self.day.bookings if each.span.start > self.minute]

    @property
    def closure(self) -> Closed | None:
        return next((each for each in self.day.closures if self._is_now(each.span)), None)

    @property
    def free(self) -> ClockSpan | None:
        """From now on, if it can be booked now."""
        return next(filter(self._is_now, self.day.free_slots), None)

    @property
    def is_open(self) -> bool:
        return self.room.is_active and self._is_now(self.room.hours) and not self.closure
