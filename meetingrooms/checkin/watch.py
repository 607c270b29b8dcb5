"""The job that asks people to check in, and releases the rooms of those who do not."""

from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from meetingrooms.bookings.storing import sole_writer, store_cancelled
from meetingrooms.bookings.visibility import with_organizers
from meetingrooms.invitations.notices import announce, ask_for_check_in
from meetingrooms.models import Booking, BookingQuerySet
from officeportal.company import access
from officeportal.core.jobs.models import JobSchedule
from officeportal.core.jobs.registry import job

_MINUTE = timedelta(minutes=1)
# It runs on each minute. A longer gap means that the portal was down, or could not write.
_LONGEST_GAP = timedelta(seconds=75)


def _waiting() -> BookingQuerySet:
    return Booking.objects.open_for_check_in().filter(Q(watched_at=None) | Q(check_in_by__isnull=False))


def _on_the_minute(moment: datetime) -> datetime:
    return moment.replace(second=0, microsecond=0)


def _next_run(now: datetime) -> datetime | None:
    """It rests while no meeting waits, so that an idle portal writes nothing."""
    return _on_the_minute(now) + _MINUTE if _waiting().exists() else None


@job("watch-check-ins", _("Release rooms that nobody checked in to"), next_run=_next_run)
def watch_check_ins() -> None:
    with sole_writer():
        now, actor = timezone.now(), access.operator()
        was_up = JobSchedule.objects.filter(name=watch_check_ins.name, succeeded_at__gte=now - _LONGEST_GAP).exists()
        for booking in with_organizers(_waiting()).select_related("room"):
            if booking.check_in_by is None:
                _watch(booking, _deadline(booking, now), now)
                if booking.check_in_by:
                    ask_for_check_in(actor, booking)
            elif not was_up and booking.starts_at <= now:
                # They may have tried, and are in their meeting by now.
                _watch(booking, None, now)
            elif booking.check_in_by <= now:
                reason = _("Nobody checked in, so the room was released.")
                announce(actor, store_cancelled(actor, [booking], reason, Booking.CancelledAs.NO_SHOW), reason)


def _deadline(booking: Booking, now: datetime) -> datetime | None:
    """None for a meeting that began unwatched: the portal was down, or its room asked for no check-in then."""
    if now > booking.starts_at and now - booking.updated_at > _LONGEST_GAP:
        return None
    # One that was booked or moved after its start has the whole time too.
    since = max(booking.starts_at, _on_the_minute(now) + _MINUTE)
    return since + (booking.room.check_in_minutes or 0) * _MINUTE


def _watch(booking: Booking, deadline: datetime | None, now: datetime) -> None:
    booking.watched_at, booking.check_in_by = now, deadline
    Booking.objects.filter(pk=booking.pk).update(watched_at=now, check_in_by=deadline)
