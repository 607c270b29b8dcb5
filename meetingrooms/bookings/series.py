"""A stored series: which of its meetings a scope takes, where they go on a new date, and how it grows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from typing import Literal
from uuid import UUID

from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _

from meetingrooms.bookings import recurrence
from meetingrooms.bookings.recurrence import MONTHLY, LeftOut
from meetingrooms.bookings.visibility import with_organizers
from meetingrooms.invitations.inviting import invited_to
from meetingrooms.models import Booking
from meetingrooms.wording import places
from officeportal.core.errors import PortalError
from officeportal.core.notation import monday_of

Scope = Literal["this", "following", "series"]


def coming_in_scope(named: Booking, scope: Scope) -> list[Booking]:
    """Meetings that are over stay as they were."""
    if scope == "this" or not named.series:
        return [named] if named.is_coming else []
    bookings = with_organizers(Booking.objects.filter(series=named.series).coming()).select_related("room")
    return list(bookings.filter(date__gte=named.date) if scope == "following" else bookings)


def last_date(booking: Booking) -> date | None:
    """Of its series' live meetings."""
    dates = Booking.objects.live().filter(series=booking.series).values_list("date", flat=True)
    return dates.last() if booking.series else None


def put_on(booking: Booking, day: date, series_date: date) -> None:
    booking.date = day
    booking.moved_from = series_date if booking.series and series_date != day else None


def usual_meeting(meetings: Sequence[Booking]) -> Booking:
    """The one that further meetings are to be like: the latest that is like the one before, and so no exception."""

    def looks(booking: Booking) -> tuple[object, ...]:
        return booking.room_id, booking.span, booking.subject, booking.private, set(invited_to(booking))

    alike = [later for earlier, later in pairwise(meetings) if looks(earlier) == looks(later)]
    return alike[-1] if alike else meetings[0]


def settled_dates(series: Collection[UUID | None], days: Collection[date]) -> dict[date, LeftOut]:
    """Of these dates, those whose meeting in these series was cancelled or changed. Neither is booked again."""
    meetings = Booking.objects.filter(series__in=series).exclude(cancelled_as=Booking.CancelledAs.DROPPED)
    settled = {}
    for each in sorted(meetings.select_related("room"), key=lambda each: not each.cancelled_at):
        if each.cancelled_at:
            settled[each.series_date] = LeftOut("cancelled", _("This meeting was cancelled"))
        else:
            reason = _("This meeting was changed, and stays at %(place)s") % {"place": places([each])[0]}
            settled[each.series_date] = LeftOut("moved", reason)
    return {day: omission for day, omission in settled.items() if day in days}


@dataclass(frozen=True)
class Redating:
    """A series' move to a new date. It works on the dates that the series gives, wherever a meeting was moved."""

    named: Booking
    chosen: date

    def __post_init__(self) -> None:
        if self.named.repeat == "daily":
            raise PortalError(_("A daily series cannot move to another date. Move one meeting, or book a new series."))
        if recurrence.omissions([self.chosen], self.named.repeat, self.chosen):
            raise PortalError(
                _("A series skips days off, so it cannot move to %(date)s. Move this one meeting instead.")
                % {"date": self.chosen}
            )
        if self.chosen.weekday() in set(self.named.weekday_numbers) - {self._origin.weekday()}:
            raise PortalError(
                _("The series already meets on %(weekday)s. Move this one meeting instead.")
                % {"weekday": WEEKDAYS[self.chosen.weekday()]}
            )

    @property
    def _origin(self) -> date:
        """From a meeting that was moved alone, only the new weekday or day of the month is meant for the rest."""
        if not self.named.moved_from:
            return self.named.date
        if self.named.repeat in MONTHLY:
            return self.chosen
        return monday_of(self.chosen) + timedelta(self.named.moved_from.weekday())

    def _new_series_date(self, day: date) -> date:
        origin, repeat = self._origin, self.named.repeat
        if repeat in MONTHLY:
            return recurrence.shifted(day, repeat, origin, self.chosen)
        if len(self.named.weekdays) <= 1:
            return monday_of(day) + (self.chosen - monday_of(origin))
        # Of several weekdays, only the named meeting's changes, unless all move by whole weeks.
        return day + (self.chosen - origin) if origin.weekday() in (day.weekday(), self.chosen.weekday()) else day

    def _new_weekday(self, number: int) -> int:
        return self.chosen.weekday() if len(self.named.weekdays) <= 1 or number == self._origin.weekday() else number

    def apply(self, meetings: list[Booking]) -> dict[Booking, LeftOut]:
        """Changes them in place, and gives those that land on a date which a series skips."""
        targets = {each: self._new_series_date(each.series_date) for each in meetings}
        omitted = recurrence.omissions(list(targets.values()), self.named.repeat, self.chosen)
        own_dates = {each: self.chosen if each == self.named else each.date for each in meetings if each.moved_from}
        taken = {day for each, day in targets.items() if each not in own_dates}
        dropped = {}
        for each, target in targets.items():
            # One that was moved alone keeps its place, unless the series now needs that date.
            if each in own_dates and (own_dates[each] not in taken or target in omitted):
                put_on(each, own_dates[each], target)
            else:
                if target in omitted and target != each.date:
                    dropped[each] = omitted[target]
                put_on(each, target, target)
            each.weekday_numbers = [self._new_weekday(number) for number in each.weekday_numbers]
        return dropped

    def move_cancelled(self, scope: Scope) -> None:
        """So that a week without a meeting stays so."""
        since = self.named.series_date if scope == "following" else timezone.localdate()
        for each in Booking.objects.filter(series=self.named.series, cancelled_at__isnull=False):
            if each.series_date >= since:
                put_on(each, each.date, self._new_series_date(each.series_date))
                Booking.objects.filter(pk=each.pk).update(moved_from=each.moved_from)
