"""Finds rooms, and lets HR keep them and their closures."""

import re
from collections.abc import Collection

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from meetingrooms import equipment
from meetingrooms.availability import queries
from meetingrooms.bookings.storing import release, sole_writer
from meetingrooms.bookings.visibility import with_organizers
from meetingrooms.checkin.watch import watch_check_ins
from meetingrooms.models import Booking, Closure, Room
from meetingrooms.wording import some_of
from officeportal.company import access
from officeportal.core.errors import Ambiguity, PortalError, validate
from officeportal.core.jobs import schedules
from officeportal.core.notation import FIRST_YEAR, LAST_YEAR, plain


def find_room(reference: str) -> Room:
    """The one room with this ID or, failing that, this name. Of namesakes, those in use come first."""
    wanted = plain(reference)
    matches = queries.rooms_with_code(wanted) or _named(wanted)
    matches = [room for room in matches if room.is_active] or matches
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise PortalError(
            _("More than one room is called “%(reference)s”: %(candidates)s. Give the room ID.")
            % {"reference": reference, "candidates": some_of([room.code for room in matches])},
            details={"candidates": [{"roomId": room.code, "name": room.name} for room in matches]},
            ambiguity=Ambiguity("room", reference, {room.code: str(room) for room in matches}),
        )
    if rooms := list(Room.objects.filter(is_active=True)):
        message = _("Room “%(reference)s” was not found. The rooms are: %(candidates)s.")
    else:
        message = _("Room “%(reference)s” was not found. There are no rooms yet: ask HR to add them.")
    rooms.sort(key=lambda room: wanted.casefold() not in str(room).casefold())
    raise PortalError(message % {"reference": reference, "candidates": some_of(rooms)}, "not_found")


def _bare(name: str) -> str:
    return re.sub(r"会议室|\b(?:meeting |conference )?room\b|\s", "", name.casefold())


def _named(wanted: str) -> list[Room]:
    """People add and drop the word for a room: 长江会议室 is 长江, and “room A301” is A301."""
    rooms = Room.objects.all()
    exact = [room for room in rooms if wanted and room.name.casefold() == wanted.casefold()]
    return exact or [
        room for room in rooms if _bare(wanted) in {_bare(room.code), _bare(room.name), _bare(str(room))} - {""}
    ]


def tidy_room(room: Room) -> None:
    """Puts a room's text in the form in which it is stored."""
    room.code, room.name = plain(room.code), plain(room.name)
    room.equipment = ", ".join(equipment.split(room.equipment))


@sole_writer()
def save_room(actor: User, room: Room) -> None:
    """New hours, seats or a new buffer apply to bookings made or moved from now on."""
    access.require_hr(actor)
    tidy_room(room)
    validate(room)
    if room.hours.minutes <= 0:
        raise PortalError(_("A room must close after it opens."))
    if (
        room.pk
        and not room.is_active
        and (coming := list(Booking.objects.filter(room=room).coming().select_related("room")))
    ):
        raise PortalError(
            _("The room still has bookings: %(bookings)s. Move or cancel them first.") % {"bookings": some_of(coming)},
            "conflict",
        )
    room.save()
    if room.check_in_minutes:
        schedules.add(watch_check_ins.name)
    else:
        Booking.objects.filter(room=room).coming().exclude(check_in_by=None).update(check_in_by=None)


@sole_writer()
def delete_room(actor: User, room: Room) -> None:
    access.require_hr(actor)
    if room.bookings.exists():
        raise PortalError(_("A room that has been booked cannot be deleted. Switch off “in use” instead."), "conflict")
    room.delete()


@sole_writer()
def save_closure(actor: User, closure: Closure, confirmed: Collection[int] | None = None) -> list[Booking]:
    """Cancels the bookings in its way, and gives them. Each must be among `confirmed`, the IDs that a person was shown.

    A program may set `cancels_bookings` instead, for whatever is in the way at this one save.
    """
    access.require_hr(actor)
    validate(closure)
    if not (closure.start.year >= FIRST_YEAR and closure.end.year <= LAST_YEAR):
        raise PortalError(
            _("A closure must lie in the years %(first)d to %(last)d.") % {"first": FIRST_YEAR, "last": LAST_YEAR}
        )
    if closure.end <= closure.start:
        raise PortalError(_("A closure must end after it starts."))
    in_the_way = bookings_during(closure)
    was_stored = Closure.objects.filter(pk=closure.pk, cancels_bookings=True).exists()
    confirms_all = confirmed is None and closure.cancels_bookings and not was_stored
    if not confirms_all and (unconfirmed := [each for each in in_the_way if each.pk not in (confirmed or ())]):
        raise PortalError(
            _("These bookings fall in the closure: %(bookings)s. Move them, or confirm that they are to be cancelled.")
            % {"bookings": some_of(unconfirmed)},
            "conflict",
        )
    closed = gettext_lazy("The room is closed: {reason}") if closure.reason else gettext_lazy("The room is closed.")
    release(actor, in_the_way, format_lazy(closed, reason=closure.reason))
    closure.cancels_bookings = False
    closure.save()
    return in_the_way


def bookings_during(closure: Closure) -> list[Booking]:
    days = timezone.localdate(closure.start), timezone.localdate(closure.end)
    bookings = with_organizers(Booking.objects.coming().filter(date__range=days)).select_related("room")
    return [
        booking
        for booking in (bookings.filter(room=closure.room) if closure.room else bookings)
        if (closed := closure.span_on(booking.date)) and closed.overlaps(booking.span)
    ]


def delete_closure(actor: User, closure: Closure) -> None:
    access.require_hr(actor)
    closure.delete()
