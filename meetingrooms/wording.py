from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date

from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from meetingrooms.models import Booking

_MOST_NAMED = 12
_MOST_DATES = 6


def some_of(things: Sequence[object]) -> str:
    """A list for a message, cut short if it is long."""
    named = pgettext("between the items of a list", ", ").join(map(str, things[:_MOST_NAMED]))
    if len(things) <= _MOST_NAMED:
        return named
    return _("%(named)s and %(count)d more") % {"named": named, "count": len(things) - _MOST_NAMED}


def places(bookings: Iterable[Booking]) -> list[str]:
    """Where and when they are: a line for each room and time, with its dates."""
    dates = defaultdict(list)
    for booking in sorted(bookings, key=lambda each: each.date):
        dates[booking.room, booking.span].append(booking.date)
    return [
        f"{room} {span} · {_dates(days)}" if days[1:] else f"{room} {days[0]} {WEEKDAYS[days[0].weekday()]} {span}"
        for (room, span), days in dates.items()
    ]


def _dates(days: list[date]) -> str:
    if len(days) <= _MOST_DATES:
        return some_of(days)
    return _("%(count)d meetings from %(first)s to %(last)s") % {"count": len(days), "first": days[0], "last": days[-1]}


def title_of(subject: str, *, private: bool) -> str:
    return subject or (_("Private booking") if private else _("Meeting"))
